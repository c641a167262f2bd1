#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/lights/light_sample.h"
#include "kernel/sampling/warps.h"

// Emissive triangles and spheres. `from` is the point being lit.

namespace tintype::kernel {

/// The mean radiance of a surface that may be partly cut out.
TT_INLINE vec3 eval_emitter(const SceneView& scene, const TexturePoint& point) {
    const MaterialRecord& material = scene.materials[point.object->material];
    return glm::max(eval_textured(scene, material.emission, point), vec3(0)) * eval_opacity(scene, material, point);
}

/// Turns a density of 1 / `area` at a point of a surface into one per steradian.
TT_INLINE float pdf_of_area(float area, vec3 from, vec3 position, vec3 normal) {
    const vec3 offset = position - from;
    const float distance_squared = length_squared(offset);
    return distance_squared / area * (sqrtf(distance_squared) / fabsf(glm::dot(offset, normal)));
}

/// `normal` is the front's. Rounding in a long ray grows with its length, so the shadow ray's clearance does too.
TT_INLINE LightSample connect_to_emitter(const LightRecord& light, vec3 from, vec3 position, vec3 normal,
                                         float clearance, vec3 radiance, float pdf) {
    const float distance = glm::distance(position, from);
    const bool sees_back = glm::dot(position - from, normal) > 0;
    if (!(pdf > 0 && is_finite(pdf) && distance > 0) || (sees_back && !light.both_sides)) return {};
    clearance += 16 * unit_roundoff * distance;
    return {.to_light = (position - from) * (1 / distance),
            .weight = radiance * (1 / pdf),
            .pdf = pdf,
            .end = position + normal * (sees_back ? -clearance : clearance)};
}

/// Fills in what follows from a triangle's corners.
TT_INLINE void measure_triangle_light(LightRecord& light, const ObjectRecord& object) {
    const vec3 across = accurate_cross(light.b - light.a, light.c - light.a),
               centroid = (light.a + light.b + light.c) / 3.0f;
    light.normal = normalize_or(across, vec3(0)) * object.facing;
    light.area = fabsf(glm::dot(across, light.normal)) / 2;
    // An instance is intersected in its own space, where rounding mixes the axes.
    light.clearance = triangle_clearance(light.a, light.b, light.c, object.instanced ? vec3(4) : light.normal);
    // From three radii away, no part is more than twice as far as another.
    light.nearby_squared = 9 * max_of({length_squared(light.a - centroid), length_squared(light.b - centroid),
                                       length_squared(light.c - centroid)});
}

/// The triangle as it is to be sampled by solid angle. That is zero where sampling by area serves as well, and where
/// the triangle looks so small, or fills so nearly half the sky, that precision would be lost.
TT_INLINE SphericalTriangle project_if_worthwhile(const LightRecord& light, vec3 from) {
    const vec3 a = light.a - from, b = light.b - from, c = light.c - from;
    if (length_squared(a + b + c) > 9 * light.nearby_squared) return {};
    const SphericalTriangle seen = project_triangle(a, b, c);
    return seen.solid_angle > 0.02f && seen.solid_angle < 6 ? seen : SphericalTriangle{};
}

TT_INLINE float pdf_triangle_light(const LightRecord& light, vec3 from, vec3 position) {
    const float solid_angle = project_if_worthwhile(light, from).solid_angle;
    return solid_angle > 0 ? 1 / solid_angle : pdf_of_area(light.area, from, position, light.normal);
}

TT_INLINE LightSample sample_triangle_light(const SceneView& scene, const LightRecord& light, vec3 from, vec2 u) {
    if (!light.both_sides && glm::dot(from - light.a, light.normal) < 0) return {};
    const SphericalTriangle seen = project_if_worthwhile(light, from);
    vec2 weights = sample_triangle(u);
    if (seen.solid_angle > 0) {
        const vec3 first = light.b - light.a, second = light.c - light.a;
        const vec3 direction = sample_spherical_triangle(seen, u), moment = glm::cross(light.a - from, direction);
        weights = vec2(glm::dot(second, moment), -glm::dot(first, moment)) /
                  glm::dot(direction, accurate_cross(first, second));
        weights = vec2(saturate(weights.x), saturate(weights.y));
    }
    const vec3 position = interpolate(light.a, light.b, light.c, weights);
    const float pdf =
        seen.solid_angle > 0 ? 1 / seen.solid_angle : pdf_of_area(light.area, from, position, light.normal);
    const vec3 radiance = light.varies
                              ? eval_emitter(scene, texture_point_on_triangle(scene, scene.objects[light.object],
                                                                              light.triangle, weights))
                              : light.power;
    return connect_to_emitter(light, from, position, light.normal, light.clearance, radiance, pdf);
}

/// The height of the cone that a sphere fills (see sample_cone), or 0 from inside it or on its surface.
TT_INLINE float sphere_cone_height(const LightRecord& light, vec3 from) {
    const float sin2 = square(light.b.x) / length_squared(light.a - from);
    return sin2 < 0.999f ? sin2 / (1 + sqrtf(1 - sin2)) : 0;
}

TT_INLINE float pdf_sphere_light(const LightRecord& light, vec3 from, vec3 position, vec3 normal) {
    const float height = sphere_cone_height(light, from);
    return height > 0 ? pdf_cone(height) : pdf_of_area(4 * pi * square(light.b.x), from, position, normal);
}

TT_INLINE LightSample sample_sphere_light(const SceneView& scene, const LightRecord& light, vec3 from, vec2 u) {
    const float radius = light.b.x, height = sphere_cone_height(light, from);
    const vec3 direction = sample_cone(height > 0 ? height : 2, u);
    vec3 outward = direction;
    if (height > 0) {
        // From the direction in the cone to the point that it meets, by the sine rule. Lengths are in radii.
        const float distance = glm::distance(light.a, from), ratio = distance / radius;
        const float sin2 = direction.x * direction.x + direction.y * direction.y;
        const float half_chord = safe_sqrt(1 - sin2 * ratio * ratio);
        const vec2 across = vec2(direction) * (ratio * direction.z - half_chord);
        const float depth = sin2 * ratio + direction.z * half_chord;
        outward = glm::normalize(frame_about((light.a - from) * (1 / distance)).to_world({across, -depth}));
    }
    const ObjectRecord& object = scene.objects[light.object];
    const vec3 position = light.a + radius * outward;
    const vec3 radiance = light.varies ? eval_emitter(scene, texture_point_on_sphere(object, outward)) : light.power;
    return connect_to_emitter(light, from, position, outward * object.facing,
                              sphere_clearance(light.a, radius, outward), radiance,
                              pdf_sphere_light(light, from, position, outward));
}

}  // namespace tintype::kernel
