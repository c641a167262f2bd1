#include "render/compile/emitters.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/parallel.h"
#include "render/compile/light_tree.h"
#include "render/compile/objects.h"

namespace tintype {
namespace {

using namespace kernel;

bool is_textured(const MaterialRecord& material) {
    return material.emission.texture != none || material.opacity.texture != none;
}

float strength_of(const MaterialRecord& material) { return std::max(luminance(material.emission.factor), FLT_MIN); }

/// Averages the radiance over the points that `point_at` gives for a few pairs of numbers.
EmissiveSurface probe_surface(const SceneView& scene, uint32_t object, const auto& point_at) {
    const MaterialRecord& material = scene.materials[scene.objects[object].material];
    EmissiveSurface surface{vec3(0), object, material.emits_both_sides, is_textured(material)};
    const uint32_t probes = surface.varies ? 32 : 1;
    for (uint32_t i = 0; i < probes; ++i) {
        const vec2 u = vec2(static_cast<float>(i) / probes, unit_float(reverse_bits(i))) + 0.5f / probes;
        surface.radiance += eval_emitter(scene, point_at(u));
    }
    surface.radiance /= probes;
    return surface;
}

/// For an instance it is in the mesh's space. It has not been measured.
TriangleLight triangle_light(const SceneView& scene, uint32_t object, uint32_t triangle) {
    const ObjectRecord& record = scene.objects[object];
    const auto point_at = [&](vec2 u) {
        return texture_point_on_triangle(scene, record, triangle, sample_triangle(u));
    };
    return {triangle_at(scene, record, scene.triangles[record.first_triangle + triangle]),
            probe_surface(scene, object, point_at), triangle};
}

/// The cloud's transform must keep it round.
SphereLight bead_light(const SceneView& scene, uint32_t object, uint32_t bead) {
    const ObjectRecord& cloud = scene.objects[object];
    const Sphere own = bead_of(scene, cloud, bead);
    const vec3 center = cloud.to_world * own.center;
    const bool both_sides = scene.materials[cloud.material].emits_both_sides;
    return {{center + cloud.translation, own.radius * glm::length(cloud.to_world[0])},
            {eval_emitter(scene, texture_point_on_bead(scene, cloud, bead)), object, both_sides, false},
            cloud.inside_out ? -1.0f : 1.0f,
            32 * unit_roundoff * (glm::length(center) + glm::length(cloud.translation))};
}

double power_of(double radiance, double area, bool both_sides) { return radiance * pi * area * (both_sides ? 2 : 1); }

/// A few probes can miss a small bright patch, so no triangle of a textured emitter is ruled out.
void weigh_triangles(std::span<double> powers, const std::function<TriangleLight(size_t)>& light_at) {
    double mean = 0;
    for (size_t i = 0; i < powers.size(); ++i)
        mean += luminance(light_at(i).surface.radiance) / static_cast<double>(powers.size());
    const auto weigh = [&](size_t i) {
        const TriangleLight light = light_at(i);
        powers[i] =
            power_of(std::fmax(luminance(light.surface.radiance), 0.02 * mean), light.area, light.surface.both_sides);
    };
    for_each_index(powers.size(), weigh, 1024);
}

/// How much the instance's transform enlarges the triangles, judged from a few of them.
double growth_of_area(std::span<const SharedTriangle> triangles, const ObjectRecord& instance) {
    double own = 0, in_world = 0;
    for (size_t i = 0; i < triangles.size(); i += 1 + triangles.size() / 32) {
        own += triangles[i].light.area;
        in_world += triangles[i].light.placed_by(instance).area;
    }
    return own > 0 && in_world > 0 ? in_world / own : length_squared(instance.to_world[0]);
}

/// The bounds of `root`, in the world.
LightBounds bound_instance(const LightNode& root, const ObjectRecord& instance) {
    const glm::mat3& axes = instance.to_world;
    const bool keeps_angles = is_similarity(axes);
    const float stretch = keeps_angles ? glm::length(axes[0])
                                       : std::hypot(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    constexpr float rounding = 1e-3f;  // radians
    return bounds_of_ball({axes * root.center + instance.translation, root.radius * stretch},
                          normalize_or(axes * root.axis, vec3(0, 0, 1)),
                          keeps_angles ? std::acos(root.cos_spread) + rounding : pi, root.both_sides);
}

}  // namespace

void add_emissive_object(LightList& list, const SceneView& scene, uint32_t object, uint32_t triangles) {
    const ObjectRecord& record = scene.objects[object];
    if (record.is(ObjectFlags::sphere)) {
        const auto point_at = [&](vec2 u) { return texture_point_on_sphere(record, sample_cone(2, u)); };
        const SphereLight light{record.sphere(), probe_surface(scene, object, point_at), record.facing};
        return list.add(light, power_of(luminance(light.surface.radiance), light.area(), light.surface.both_sides));
    }
    const size_t first = list.records.size();
    list.records.resize(first + triangles);
    list.powers.resize(first + triangles);
    if (record.is(ObjectFlags::beads)) {
        const auto make = [&](size_t i) {
            const SphereLight light = bead_light(scene, object, i);
            list.records[first + i] = LightRecord::of(light);
            list.powers[first + i] =
                power_of(luminance(light.surface.radiance), light.area(), light.surface.both_sides);
        };
        return for_each_index(triangles, make, 256);
    }
    const auto make = [&](size_t i) {
        TriangleLight light = triangle_light(scene, object, i);
        light.measure(record);
        list.records[first + i] = LightRecord::of(record.is(ObjectFlags::instance) ? light.placed_by(record) : light);
    };
    for_each_index(triangles, make, 256);
    weigh_triangles(std::span(list.powers).subspan(first),
                    [&](size_t i) { return list.records[first + i].as<TriangleLight>(); });
}

SharedEmitters::Key SharedEmitters::key_of(uint32_t object) const {
    const ObjectRecord& record = scene_.objects[object];
    const MaterialRecord& material = scene_.materials[record.material];
    return {record.first_triangle, record.inside_out, material.emits_both_sides, material.emission.texture,
            material.opacity.texture};
}

size_t SharedEmitters::cost_of(uint32_t object, uint32_t triangles) const {
    return emitters_.contains(key_of(object)) ? 0 : triangles;
}

SharedEmitters::Emitter SharedEmitters::store(uint32_t object, uint32_t triangles) {
    const auto first = static_cast<uint32_t>(lights_.shared_triangles.size());
    lights_.shared_triangles.resize(first + triangles);
    const std::span own = std::span(lights_.shared_triangles).subspan(first);
    const ObjectRecord unplaced{.facing = scene_.objects[object].inside_out ? -1.0f : 1.0f};
    const auto make = [&](size_t i) {
        TriangleLight& light = own[i].light = triangle_light(scene_, object, i);
        light.measure(unplaced);
        if (!light.surface.varies) light.surface.radiance = vec3(1);  // instances of any colour share it
    };
    for_each_index(triangles, make, 256);

    std::vector<double> powers(triangles);
    weigh_triangles(powers, [&](size_t i) { return own[i].light; });
    const LightTree tree = build_light_tree(powers, 0, [&](uint32_t i) { return own[i].light.bounds(); });
    for (size_t i = 0; i < triangles; ++i) own[i].bit_trail = tree.bit_trails[i];
    const uint32_t root = tree.nodes.empty() ? none : static_cast<uint32_t>(lights_.shared_trees.size());
    lights_.shared_trees.insert(lights_.shared_trees.end(), tree.nodes.begin(), tree.nodes.end());
    return {first, root, strength_of(scene_.materials[scene_.objects[object].material])};
}

void SharedEmitters::add_instance(LightList& list, uint32_t object, uint32_t triangles) {
    const auto [entry, is_new] = emitters_.try_emplace(key_of(object));
    if (is_new) entry->second = store(object, triangles);
    const Emitter emitter = entry->second;
    if (emitter.root == none) return list.add(InstanceLight{}, 0);

    const ObjectRecord& record = scene_.objects[object];
    const LightNode& root = lights_.shared_trees[emitter.root];
    const MaterialRecord& material = scene_.materials[record.material];
    const double radiance = is_textured(material) ? double{strength_of(material)} / emitter.strength
                                                  : luminance(eval_emitter(scene_, {.object = &record}));
    const auto own = std::span(lights_.shared_triangles).subspan(emitter.first_triangle, triangles);
    list.add(InstanceLight{bound_instance(root, record), object, emitter.first_triangle, emitter.root, triangles},
             radiance * root.power * growth_of_area(own, record));
}

}  // namespace tintype
