#include "render/compile/lights.h"

#include <algorithm>
#include <numeric>

#include "render/compile/caustic_lights.h"
#include "render/compile/cumulative.h"
#include "render/compile/emitters.h"
#include "render/compile/light_tree.h"
#include "render/compile/objects.h"
#include "scene/geometry/measure.h"

namespace tintype {
namespace {

using namespace kernel;

float cone_height(float half_angle) { return 2 * square(std::sin(half_angle / 2)); }

void add_sun(LightList& list, const SunLight& sun) {
    // A disk too small for a float direction to resolve has no size.
    const float angle = sun.angular_radius < 1e-4f ? 0 : std::min(sun.angular_radius, pi / 2);
    // The irradiance is less than that total by the mean cosine over the disk.
    const float height = cone_height(angle);
    list.add(Sun{glm::normalize(sun.to_sun), height, sun.irradiance / (1 - height / 2)}, luminance(sun.irradiance));
}

void add_point_light(LightList& list, std::vector<glm::mat3>& warps, const PointLight& light, glm::dvec3 origin) {
    const SpotCone cone = light.cone.value_or(SpotCone{.inner_angle = pi, .outer_angle = pi});
    list.add(PointSource{.position = light.position - origin,
                         .intensity = light.intensity,
                         .inverse_range = light.range ? 1 / *light.range : 0,
                         .is_spot = light.cone.has_value(),
                         .falloff = cone.falloff,
                         .axis = glm::normalize(cone.direction),
                         .inner_angle = cone.inner_angle,
                         .outer_angle = cone.outer_angle,
                         .warp = cone.warp ? add(warps, *cone.warp) : none},
             luminance(light.intensity) * pi * (cone_height(cone.inner_angle) + cone_height(cone.outer_angle)));
}

/// Tells each emissive object where its lights are.
void add_emitters(LightList& list, SharedEmitters& shared, const Scene& scene, const SceneView& view,
                  GeometryData& geometry) {
    const auto is_cloud = [&](uint32_t i) { return geometry.objects[i].is(ObjectFlags::beads); };
    const auto is_instance = [&](uint32_t i) { return geometry.objects[i].is(ObjectFlags::instance) && !is_cloud(i); };
    const auto count_of = [&](uint32_t i) -> uint32_t {
        if (geometry.objects[i].is(ObjectFlags::sphere)) return 1;
        const MeshId mesh = scene.objects[i].mesh;
        if (is_cloud(i)) return geometry.meshes[mesh].vertex_count;
        return (mesh == unit_sphere ? geometry.meshes.back() : geometry.meshes[mesh]).triangle_count;
    };
    std::vector<uint32_t> emitters;
    size_t of_instances = 0, of_others = 0;
    for (uint32_t i = 0; i < scene.objects.size(); ++i) {
        if (!scene.objects[i].visible || !emits(scene.materials[scene.objects[i].material])) continue;
        if (is_cloud(i) && !is_similarity(glm::dmat3(scene.objects[i].to_world))) continue;  // only paths find those
        emitters.push_back(i);
        (is_instance(i) ? of_instances : of_others) += count_of(i);
    }
    const bool shares = of_instances > max_unshared_lights;
    size_t count = list.records.size();
    list.records.reserve(std::min(count + of_others + (shares ? emitters.size() : of_instances), max_sampled_lights));

    for (const uint32_t i : emitters) {
        const uint32_t triangles = count_of(i);
        const bool as_one = shares && is_instance(i);
        const size_t cost = as_one ? 1 + shared.cost_of(i, triangles) : triangles;
        if (count + cost > max_sampled_lights) continue;
        count += cost;
        geometry.objects[i].first_light = static_cast<uint32_t>(list.records.size());
        as_one ? shared.add_instance(list, i, triangles) : add_emissive_object(list, view, i, triangles);
    }
}

/// The weights of the distant lights and, last, of the tree. How much distant light enters a scene is only a guess,
/// so neither kind may starve the other; and however faint, a sun without size can be found in no other way.
std::vector<double> group_weights(std::span<const double> irradiances, double local_power, double scene_radius) {
    const double irradiance = std::accumulate(irradiances.begin(), irradiances.end(), 0.0);
    const double distant_power =
        local_power > 0 ? std::clamp(irradiance * pi * scene_radius * scene_radius, local_power / 3, local_power * 3)
                        : 1;
    std::vector<double> weights;
    weights.reserve(irradiances.size() + 1);
    for (const double own : irradiances)
        weights.push_back(own > 0 ? distant_power * std::fmax(own / irradiance, 1e-5) : 0);
    weights.push_back(local_power);
    return weights;
}

}  // namespace

LightData compile_lights(const Scene& scene, SceneData& data, EnvironmentData environment) {
    LightData lights{.environment = std::move(environment)};
    LightList list;
    for (const SunLight& sun : scene.suns) add_sun(list, sun);
    if (scene.environment) {
        lights.environment_to_world = scene.environment->to_world;
        lights.environment_strength = scene.environment->strength;
        list.add(EnvironmentLight{}, lights.environment.levels.sampled_power * scene.environment->strength);
    }
    lights.distant_count = static_cast<uint32_t>(list.records.size());

    for (const PointLight& light : scene.point_lights) add_point_light(list, lights.spot_warps, light, data.origin);
    const BorrowedView view(data);
    SharedEmitters shared(*view, lights);
    add_emitters(list, shared, scene, *view, data.geometry);

    list_caustic_lights(lights, list, *view, data.geometry.objects);

    LightTree tree = build_light_tree(list.powers, lights.distant_count, [&](uint32_t i) { return list.bounds_of(i); });
    for (size_t i = 0; i < list.records.size(); ++i) list.records[i].bit_trail = tree.bit_trails[i];
    lights.tree = std::move(tree.nodes);
    const std::vector<double> weights = group_weights(std::span(list.powers).first(lights.distant_count),
                                                      lights.tree.empty() ? 0 : lights.tree[0].power, data.radius);
    std::vector<float> chances(weights.size() + 1);
    if (accumulate_weights(weights, chances) > 0) {
        for (size_t i = 0; i < lights.distant_count; ++i) list.records[i].chance = chances[i + 1] - chances[i];
        lights.tree_chance = 1 - chances[lights.distant_count];
        lights.distant_chances = std::move(chances);
    }
    lights.lights = std::move(list.records);

    return lights;
}

}  // namespace tintype
