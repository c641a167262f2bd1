#pragma once

#include "kernel/lights/light.h"

// What emissive triangles and spheres share. `from` is the point being lit.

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

struct EmissiveSurface {
    vec3 radiance;
    uint32_t object;
    bool both_sides;
    bool varies;  // its emission or opacity is textured, so `radiance` is only an average

    /// `normal` is the front's. Rounding in a long ray grows with its length, so the shadow ray's clearance does too.
    TT_INLINE LightSample connect(vec3 from, vec3 position, vec3 normal, float clearance, vec3 emitted,
                                  float pdf) const {
        const float distance = glm::distance(position, from);
        const bool sees_back = glm::dot(position - from, normal) > 0;
        if (!(pdf > 0 && is_finite(pdf) && distance > 0) || (sees_back && !both_sides)) return {};
        clearance += 16 * unit_roundoff * distance;
        return {.to_light = (position - from) * (1 / distance),
                .weight = emitted * (1 / pdf),
                .pdf = pdf,
                .end = position + normal * (sees_back ? -clearance : clearance)};
    }

    /// From a point that was chosen evenly on a surface of that area.
    TT_INLINE EmittedRay emit(Sphere target, vec2 u, vec3 position, vec3 normal, float clearance, vec3 emitted,
                              float area) const {
        const Cone cone = cone_around(target, position);
        const vec3 direction = cone.sample(u);
        const float cosine = glm::dot(direction, normal);
        if (cosine < 0 && !both_sides) return {};
        return {.origin = position + normal * copysignf(4 * clearance, cosine),
                .direction = direction,
                .power = emitted * (area * fabsf(cosine) * cone.solid_angle()),
                .radiance = luminance(emitted),
                .irradiance = luminance(emitted) * area / spread_to(target, position)};
    }
};

}  // namespace tintype::kernel
