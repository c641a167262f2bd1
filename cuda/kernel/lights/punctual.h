#pragma once

#include "kernel/lights/light_sample.h"
#include "kernel/records.h"
#include "kernel/sampling/warps.h"

// Point, spot and sun lights.

namespace tintype::kernel {

/// `cosine` is of the angle from the axis.
TT_INLINE float spot_falloff(SpotFalloff falloff, float inner_angle, float outer_angle, float cosine) {
    const float inner = cosf(inner_angle), outer = cosf(outer_angle);
    if (cosine >= inner) return 1;
    if (cosine <= outer) return 0;
    if (falloff == SpotFalloff::angle_linear)
        return saturate((outer_angle - acosf(cosine)) / (outer_angle - inner_angle));
    const float x = (cosine - outer) / (inner - outer);
    return falloff == SpotFalloff::cosine_squared ? x * x : x * x * (3 - 2 * x);
}

TT_INLINE LightSample sample_point_light(const LightRecord& light, vec3 from) {
    const float distance_squared = length_squared(light.a - from), distance = sqrtf(distance_squared);
    if (!(distance_squared > 0)) return {};
    const vec3 to_light = (light.a - from) / distance;
    float strength = saturate(1 - square(square(distance * light.c.z))) / distance_squared;
    if (light.kind == LightRecord::Kind::spot) {
        strength *= spot_falloff(light.falloff, light.c.x, light.c.y, -glm::dot(to_light, light.b));
    }
    // A light that lies in a ceiling is not shadowed by it.
    const float clearance = 256 * unit_roundoff * (distance + max_of(magnitudes(light.a)));
    return {.to_light = to_light, .weight = light.power * strength, .end = light.a - to_light * clearance};
}

TT_INLINE LightSample sample_sun(const LightRecord& light, vec2 u) {
    const float height = light.b.x;
    if (height == 0) return {.to_light = light.a, .weight = light.power, .distant = true};
    return {.to_light = glm::normalize(frame_about(light.a).to_world(sample_cone(height, u))),
            .weight = light.power / pdf_cone(height),
            .pdf = pdf_cone(height),
            .distant = true};
}

TT_INLINE Emission eval_sun(const LightRecord& light, vec3 direction) {
    const float height = light.b.x;
    if (!(length_squared(direction - light.a) < 2 * height)) return {};
    return {light.power, pdf_cone(height)};
}

}  // namespace tintype::kernel
