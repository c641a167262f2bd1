#include "render/compile/glass.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace tintype {
namespace {

using kernel::Sphere;

/// Solids of one kind are interchangeable, and share an entry of the MediumStack. Later kinds outrank earlier ones.
struct SolidKind {
    int smallness;  // in steps of a few percent of the bulk
    float ior;
    MediumId medium;

    auto operator<=>(const SolidKind&) const = default;
};

void rank_solids(GlassData& glass, const Scene& scene, ShapeSurvey& shapes, std::span<kernel::ObjectRecord> objects) {
    std::map<SolidKind, std::vector<uint32_t>> kinds;
    size_t places = 0;  // where a ray may enter a solid; any mesh may overlap itself
    for (uint32_t i = 0; i < objects.size(); ++i) {
        const auto solid = scene.objects[i].visible ? shapes.solid_of(scene, scene.objects[i]) : std::nullopt;
        if (!solid) continue;
        kinds[{static_cast<int>(std::lround(-16 * std::log2(solid->bulk))), solid->ior, solid->medium}].push_back(i);
        places += scene.objects[i].mesh == unit_sphere ? 1 : 2;
    }
    if (places < 2 && scene.media.empty()) return;  // there is nothing for a solid to be inside

    for (const auto& [kind, members] : kinds) {
        const size_t entry = glass.first_solid + glass.solids.size();
        if (entry > UINT16_MAX) return;
        glass.solids.push_back({kind.ior, kind.medium});
        for (const uint32_t i : members) {
            objects[i].bounds_media = true;
            objects[i].inside = static_cast<uint16_t>(entry);
        }
    }
}

/// Those of point lights, and the centres of emissive objects other than glass. They are in the order of x.
std::vector<glm::vec3> lamp_positions(const Scene& scene, const ObjectCompiler& compiler) {
    std::vector<glm::vec3> lamps;
    lamps.reserve(scene.point_lights.size());
    for (const PointLight& light : scene.point_lights) lamps.emplace_back(light.position - compiler.origin());
    for (uint32_t i = 0; i < scene.objects.size(); ++i) {
        const Object& object = scene.objects[i];
        if (object.visible && emits(scene.materials[object.material]) && !compiler.traits_of(i).is_rough_glass)
            lamps.push_back(compiler.bounds_of(i).center);
    }
    std::ranges::sort(lamps, {}, [](glm::vec3 lamp) { return lamp.x; });
    return lamps;
}

/// By the bounding box of its mesh.
bool surrounds_any(const ObjectCompiler& compiler, uint32_t object, const kernel::ObjectRecord& record,
                   std::span<const glm::vec3> lamps) {
    const Sphere ball = compiler.bounds_of(object);
    const StoredMesh* mesh = compiler.mesh_of(object);
    const Bounds box = mesh != nullptr ? mesh->bounds : Bounds{glm::dvec3(-1), glm::dvec3(1)};
    const auto x_of = [](glm::vec3 lamp) { return lamp.x; };
    return std::any_of(std::ranges::lower_bound(lamps, ball.center.x - ball.radius, {}, x_of),
                       std::ranges::upper_bound(lamps, ball.center.x + ball.radius, {}, x_of),
                       [&](glm::vec3 lamp) { return box.holds(record.to_local * (lamp - record.translation)); });
}

}  // namespace

Sphere enclose(std::span<const Sphere> spheres) {
    Bounds box;
    for (const Sphere& sphere : spheres) {
        box.include(sphere.center - sphere.radius);
        box.include(sphere.center + sphere.radius);
    }
    Sphere all{box.center(), 0};
    for (const Sphere& sphere : spheres)
        all.radius = std::max(all.radius, glm::distance(all.center, sphere.center) + sphere.radius);
    return all;
}

GlassData compile_glass(const Scene& scene, const ObjectCompiler& compiler, ShapeSurvey& shapes,
                        std::span<kernel::ObjectRecord> objects) {
    GlassData glass{.first_solid = static_cast<uint32_t>(scene.media.size()) + 2};
    rank_solids(glass, scene, shapes, objects);

    const std::vector<glm::vec3> lamps = lamp_positions(scene, compiler);
    std::vector<Sphere> flat;
    for (uint32_t i = 0; i < objects.size(); ++i) {
        const MaterialTraits& traits = compiler.traits_of(i);
        objects[i].is_bulb = traits.is_rough_glass && surrounds_any(compiler, i, objects[i], lamps);
        // However rough a solid is, light passes straight through those of its faces that another one hides.
        const bool is_ranked = objects[i].bounds_media && objects[i].inside >= glass.first_solid;
        if (!scene.objects[i].visible || !(traits.casts_caustics || objects[i].is_bulb || is_ranked)) continue;
        Sphere bounds = compiler.bounds_of(i);
        bounds.radius *= 1.001f;
        if (!(bounds.radius > 0)) continue;
        glass.casters.push_back({bounds, i, i + 1});
        glass.has_polished |= traits.is_polished;
        objects[i].is_flat_glass = traits.is_smooth_glass && shapes.is_flat(scene, scene.objects[i]);
        if (objects[i].is_flat_glass) flat.push_back(bounds);
    }
    glass.flat_glass = enclose(flat);
    return glass;
}

}  // namespace tintype
