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
    return distance_squared / area * sqrtf(distance_squared) / fabsf(glm::dot(offset, normal));
}

/// `normal` is the front's. Rounding in a long ray grows with its length, so the shadow ray's clearance does too.
TT_INLINE LightSample connect_to_emitter(const LightRecord& light, vec3 from, vec3 position, vec3 normal,
                                         float clearance, vec3 radiance, float pdf) {
    const float distance = glm::distance(position, from);
    const bool sees_back = glm::dot(position - from, normal) > 0;
    if (!(pdf > 0 && is_finite(pdf) && distance > 0) || (sees_back && !light.both_sides)) return {};
    clearance += 16 * unit_roundoff * distance;
    return {.to_light = (position - from) / distance,
            .weight = radiance / pdf,
            .pdf = pdf,
            .end = position + normal * (sees_back ? -clearance : clearance)};
}

/// A large triangle is sampled by solid angle. A small one is as well served by area, and one that fills almost half
/// the sky would lose precision. Returns 0 for those.
TT_INLINE float worthwhile_solid_angle(const SphericalTriangle& seen) {
    return seen.solid_angle > 0.02f && seen.solid_angle < 6 ? seen.solid_angle : 0;
}

TT_INLINE float pdf_triangle_light(const LightRecord& light, vec3 from, vec3 position, vec3 normal) {
    const float solid_angle = worthwhile_solid_angle(project_triangle(light.a - from, light.b - from, light.c - from));
    if (solid_angle > 0) return 1 / solid_angle;
    return pdf_of_area(fabsf(glm::dot(accurate_cross(light.b - light.a, light.c - light.a), normal)) / 2, from,
                       position, normal);
}

TT_INLINE LightSample sample_triangle_light(const SceneView& scene, const LightRecord& light, vec3 from, vec2 u) {
    const ObjectRecord& object = scene.objects[light.object];
    const vec3 first = light.b - light.a, second = light.c - light.a, across = accurate_cross(first, second);
    const vec3 normal = normalize_or(across, vec3(0)) * object.facing;
    const SphericalTriangle seen = project_triangle(light.a - from, light.b - from, light.c - from);
    const float solid_angle = worthwhile_solid_angle(seen);

    vec2 weights = sample_triangle(u);
    if (solid_angle > 0) {
        const vec3 direction = sample_spherical_triangle(seen, u), moment = glm::cross(light.a - from, direction);
        weights = vec2(glm::dot(second, moment), -glm::dot(first, moment)) / glm::dot(direction, across);
        weights = vec2(saturate(weights.x), saturate(weights.y));
    }
    const vec3 position = interpolate(light.a, light.b, light.c, weights);
    const float pdf =
        solid_angle > 0 ? 1 / solid_angle : pdf_of_area(fabsf(glm::dot(across, normal)) / 2, from, position, normal);
    // An instance is intersected in its own space, where rounding mixes the axes.
    const float clearance = triangle_clearance(light.a, light.b, light.c, object.instanced ? vec3(4) : normal);
    const vec3 radiance = light.varies
                              ? eval_emitter(scene, texture_point_on_triangle(scene, object, light.triangle, weights))
                              : light.power;
    return connect_to_emitter(light, from, position, normal, clearance, radiance, pdf);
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
    vec3 outward = sample_cone(2, u);
    if (height > 0) {
        // From the direction in the cone to the point that it meets, by the sine rule.
        const vec3 direction = sample_cone(height, u);
        const float ratio = glm::distance(light.a, from) / radius,
                    sin2 = direction.x * direction.x + direction.y * direction.y;
        const float along = ratio * direction.z - safe_sqrt(1 - sin2 * ratio * ratio);  // in radii
        const vec2 across = vec2(direction) * along;
        const float depth = sin2 * ratio + direction.z * safe_sqrt(1 - sin2 * ratio * ratio);
        outward = glm::normalize(frame_about(glm::normalize(light.a - from)).to_world({across, -depth}));
    }
    const ObjectRecord& object = scene.objects[light.object];
    const vec3 position = light.a + radius * outward;
    const vec3 radiance = light.varies ? eval_emitter(scene, texture_point_on_sphere(object, outward)) : light.power;
    return connect_to_emitter(light, from, position, outward * object.facing,
                              sphere_clearance(light.a, radius, outward), radiance,
                              pdf_sphere_light(light, from, position, outward));
}

}  // namespace tintype::kernel
