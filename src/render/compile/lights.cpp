#include "render/compile/lights.h"

#include <algorithm>

#include "kernel/lights/area.h"
#include "render/compile/cumulative.h"
#include "render/compile/light_tree.h"
#include "render/parallel.h"
#include "scene/measure.h"

namespace tintype {
namespace {

using namespace kernel;
using Kind = LightRecord::Kind;

float cone_height(float half_angle) { return 2 * square(std::sin(half_angle / 2)); }

/// The lights so far, each with the luminous power that decides its chance.
struct LightList {
    std::vector<LightRecord> records;
    std::vector<double> powers;

    void add(const LightRecord& record, double power) {
        records.push_back(record);
        powers.push_back(power);
    }
};

void add_sun(LightList& list, const SunLight& sun) {
    // A disk too small for a float direction to resolve has no size.
    const float angle = sun.angular_radius < 1e-4f ? 0 : std::min(sun.angular_radius, pi / 2);
    list.add({.kind = Kind::sun,
              .a = glm::normalize(sun.to_sun),
              .b = {cone_height(angle), 0, 0},
              .power = angle == 0 ? sun.irradiance : sun.irradiance / (pi * square(std::sin(angle)))},
             luminance(sun.irradiance));
}

void add_point_light(LightList& list, const PointLight& light, glm::dvec3 origin) {
    const SpotCone cone = light.cone.value_or(SpotCone{.inner_angle = pi, .outer_angle = pi});
    list.add({.kind = light.cone ? Kind::spot : Kind::point,
              .falloff = cone.falloff,
              .a = light.position - origin,
              .b = glm::normalize(cone.direction),
              .c = {cone.inner_angle, cone.outer_angle, light.range ? 1 / *light.range : 0},
              .power = light.intensity},
             luminance(light.intensity) * pi * (cone_height(cone.inner_angle) + cone_height(cone.outer_angle)));
}

LightRecord make_area_light(const SceneView& scene, uint32_t object_index, const Primitive& primitive) {
    const ObjectRecord& object = scene.objects[object_index];
    const MaterialRecord& material = scene.materials[object.material];
    const auto place = [&](vec3 p) { return object.instanced ? object.to_world * p + object.translation : p; };
    LightRecord light{.kind = (primitive.flags & Primitive::sphere) != 0 ? Kind::sphere : Kind::triangle,
                      .both_sides = material.emits_both_sides,
                      .varies = material.emission.texture != none || material.opacity.texture != none,
                      .object = object_index,
                      .triangle = primitive.index,
                      .a = place(primitive.a),
                      .b = place(primitive.b),
                      .c = place(primitive.c),
                      .power = vec3(0)};
    const uint32_t probes = light.varies ? 32 : 1;
    for (uint32_t i = 0; i < probes; ++i) {
        const vec2 u = vec2(static_cast<float>(i) / probes, unit_float(reverse_bits(i))) + 0.5f / probes;
        light.power +=
            eval_emitter(scene, light.kind == Kind::sphere
                                    ? texture_point_on_sphere(object, sample_cone(2, u))
                                    : texture_point_on_triangle(scene, object, light.triangle, sample_triangle(u)));
    }
    light.power /= probes;
    return light;
}

double area_of(const LightRecord& light) {
    if (light.kind == Kind::sphere) return 4 * pi * square(light.b.x);
    return glm::length(glm::dvec3(accurate_cross(light.b - light.a, light.c - light.a))) / 2;
}

void add_emissive_object(LightList& list, const SceneView& scene, uint32_t object, Range primitives) {
    const size_t first = list.records.size();
    list.records.resize(first + primitives.count);
    list.powers.resize(first + primitives.count);
    const std::span<LightRecord> lights = std::span(list.records).subspan(first);
    for_each_index(
        lights.size(),
        [&](size_t i) { lights[i] = make_area_light(scene, object, scene.primitives[primitives.first + i]); }, 256);
    // A few probes can miss a small bright patch, so no part of a textured emitter is ruled out.
    double mean = 0;
    for (const LightRecord& light : lights) mean += luminance(light.power) / static_cast<double>(lights.size());
    const auto weigh = [&](size_t i) {
        const double radiance = std::fmax(luminance(lights[i].power), 0.02 * mean);
        list.powers[first + i] = radiance * pi * area_of(lights[i]) * (lights[i].both_sides ? 2 : 1);
    };
    for_each_index(lights.size(), weigh, 1024);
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
    LightData lights{.sun_count = static_cast<uint32_t>(scene.suns.size()), .environment = std::move(environment)};
    LightList list;
    for (const SunLight& sun : scene.suns) add_sun(list, sun);
    if (scene.environment) {
        lights.environment_to_world = scene.environment->to_world;
        lights.environment_strength = scene.environment->strength;
        lights.environment_light = static_cast<uint32_t>(list.records.size());
        list.add({.kind = Kind::environment}, lights.environment.sampled_power * scene.environment->strength);
    }
    lights.distant_count = static_cast<uint32_t>(list.records.size());

    for (const PointLight& light : scene.point_lights) add_point_light(list, light, data.origin);
    size_t count = list.records.size();
    for (uint32_t i = 0; i < scene.objects.size(); ++i) {
        const uint32_t own = data.geometry.object_primitives[i].count;
        if (!scene.objects[i].visible || !emits(scene.materials[scene.objects[i].material])) continue;
        if (count + own > max_sampled_lights) continue;
        data.geometry.objects[i].first_light = static_cast<uint32_t>(count);
        count += own;
    }
    list.records.reserve(count);
    const BorrowedView view(data);
    for (uint32_t i = 0; i < scene.objects.size(); ++i) {
        if (data.geometry.objects[i].first_light != none)
            add_emissive_object(list, *view, i, data.geometry.object_primitives[i]);
    }

    lights.tree = build_light_tree(list.records, list.powers, lights.distant_count, data.geometry.objects);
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
