#include "scene/geometry/inverted.h"

#include <algorithm>
#include <glm/vector_relational.hpp>
#include <map>

#include "scene/geometry/enclosure.h"
#include "scene/geometry/solids.h"

namespace tintype {
namespace {

/// Measures each mesh once.
class Enclosures {
public:
    explicit Enclosures(const Scene& scene) : scene_(scene) {}

    Enclosure of(const Object& object) {
        if (object.mesh == unit_sphere) return {1, true, true};
        const auto [entry, is_new] = known_.try_emplace(object.mesh);
        if (is_new) entry->second = enclosure_of(scene_.meshes[object.mesh]);
        return entry->second;
    }

private:
    const Scene& scene_;
    std::map<MeshId, Enclosure> known_;
};

bool is_dark(const Lobe& lobe) {
    const auto is_low = [](const Input& input) { return glm::all(glm::lessThan(input.factor, glm::vec3(0.05f))); };
    const bool is_coat = lobe.model.kind == LobeKind::reflection && lobe.model.fresnel == Fresnel::dielectric;
    const bool has_f0 = lobe.model.kind == LobeKind::reflection && lobe.model.fresnel == Fresnel::schlick;
    return is_low(lobe.weight) || is_coat || is_low(has_f0 ? lobe.f0 : lobe.color);
}

}  // namespace

bool turn_glass_outwards(Scene& scene) {
    Enclosures enclosures(scene);
    std::vector<Object*> inverted;
    std::vector<const Object*> hosts;
    for (Object& object : scene.objects) {
        if (!may_be_solid(scene, object)) continue;
        const Enclosure enclosure = enclosures.of(object);
        if (!enclosure.is_closed) return false;  // a sheet of water may have bubbles anywhere below it
        if (object.inside_out) continue;
        enclosure.volume < 0 ? inverted.push_back(&object) : hosts.push_back(&object);
    }
    if (inverted.empty()) return false;

    const std::vector<Bounds> mesh_bounds = bounds_of_meshes(scene);
    const auto box_of = [&](const Object* object) {
        Bounds box;
        include_object(box, *object, mesh_bounds);
        return box;
    };
    std::vector<Bounds> host_boxes(hosts.size());
    std::ranges::transform(hosts, host_boxes.begin(), box_of);
    std::erase_if(inverted, [&](const Object* object) {
        return std::ranges::any_of(host_boxes, [center = box_of(object).center()](const Bounds& host) {
            return glm::clamp(center, host.lower, host.upper) == center;
        });
    });
    for (Object* object : inverted) object->inside_out = true;
    return !inverted.empty();
}

void open_outlines(Scene& scene) {
    Enclosures enclosures(scene);
    std::map<MaterialId, bool> is_outline;
    for (const Object& object : scene.objects) {
        const Material& material = scene.materials[object.material];
        if (material.sides != Sides::culled || refracts(material) || !std::ranges::all_of(material.lobes, is_dark))
            continue;
        const Enclosure enclosure = enclosures.of(object);
        is_outline.try_emplace(object.material, true).first->second &=
            enclosure.is_mostly_closed && (enclosure.volume < 0) != object.inside_out;
    }
    for (const auto& [material, opens] : is_outline) scene.materials[material].unlit |= opens;
}

}  // namespace tintype
