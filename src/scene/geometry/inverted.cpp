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

bool is_dark(const Material& material) {
    return !emits(material) && !refracts(material) &&
           std::ranges::all_of(material.lobes, [](const Lobe& lobe) { return is_dark(lobe); });
}

/// Whether `inner` is inside `outer`, and is not much smaller along any axis.
bool hugs(const Bounds& outer, const Bounds& inner) {
    return outer.holds(inner.lower) && outer.holds(inner.upper) &&
           glm::all(glm::greaterThan(inner.upper - inner.lower, 0.6 * (outer.upper - outer.lower)));
}

}  // namespace

bool turn_glass_outwards(Scene& scene) {
    const auto is_solid = [&](const Object& object) { return may_be_solid(scene, object); };
    if (std::ranges::none_of(scene.objects, is_solid)) return false;
    Enclosures enclosures(scene);
    std::vector<size_t> inverted, hosts;
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        const Object& object = scene.objects[i];
        if (!refracts(scene.materials[object.material])) continue;
        const Enclosure enclosure = enclosures.of(object);
        if (!enclosure.is_closed) return false;  // a sheet of water may have bubbles anywhere below it
        if ((enclosure.volume > 0) != object.inside_out) {
            hosts.push_back(i);
        } else if (!object.inside_out && is_solid(object)) {
            inverted.push_back(i);
        }
    }
    if (inverted.empty()) return false;

    const std::vector<Bounds> boxes = bounds_of_objects(scene);
    std::erase_if(inverted, [&](size_t i) {
        return std::ranges::any_of(hosts, [&](size_t host) { return boxes[host].holds(boxes[i].center()); });
    });
    for (const size_t i : inverted) scene.objects[i].inside_out = true;
    return !inverted.empty();
}

void open_outlines(Scene& scene) {
    std::map<MaterialId, std::vector<size_t>> dark;  // objects, by their material
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        const Material& material = scene.materials[scene.objects[i].material];
        if (material.sides == Sides::culled && is_dark(material)) dark[scene.objects[i].material].push_back(i);
    }
    Enclosures enclosures(scene);
    const auto faces_inwards = [&](size_t i) {
        const Enclosure enclosure = enclosures.of(scene.objects[i]);
        return enclosure.is_mostly_closed && (enclosure.volume < 0) != scene.objects[i].inside_out;
    };
    std::erase_if(dark, [&](const auto& entry) { return !std::ranges::all_of(entry.second, faces_inwards); });
    if (dark.empty()) return;

    const std::vector<Bounds> boxes = bounds_of_objects(scene);
    for (const auto& [material, shells] : dark) {
        const Bounds& largest = boxes[std::ranges::max(shells, {}, [&](size_t i) { return boxes[i].radius(); })];
        bool is_around = false, is_lining = false;
        for (size_t i = 0; i < boxes.size(); ++i) {
            if (dark.contains(scene.objects[i].material)) continue;
            is_around |= hugs(largest, boxes[i]);
            is_lining |= hugs(boxes[i], largest);
        }
        scene.materials[material].unlit |= is_around && !is_lining;
    }
}

}  // namespace tintype
