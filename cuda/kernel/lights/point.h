#pragma once

#include "kernel/lights/light.h"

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

/// A point light, or a spot.
struct PointSource {
    vec3 position, intensity;
    float inverse_range;  // zero for none
    bool is_spot;
    SpotFalloff falloff;
    vec3 axis;
    float inner_angle, outer_angle;
    uint32_t warp;  // among the spot_warps; `none` for a round beam

    /// A spot's cone is narrower than the right angle that every emitter is allowed.
    TT_INLINE LightBounds bounds() const {
        return {position, position, axis, is_spot && warp == none ? greater(0, outer_angle - 1) : pi, false};
    }

    TT_INLINE LightSample sample(const SceneView& scene, const Receiver& receiver, vec3 /*u*/) const {
        const float distance_squared = length_squared(position - receiver.position), distance = sqrtf(distance_squared);
        if (!(distance_squared > 0)) return {};
        const vec3 to_light = (position - receiver.position) / distance;
        float strength = saturate(1 - square(square(distance * inverse_range))) / distance_squared;
        if (is_spot) {
            const vec3 in_cone = warp == none ? to_light : glm::normalize(scene.spot_warps[warp] * to_light);
            strength *= spot_falloff(falloff, inner_angle, outer_angle, -glm::dot(in_cone, axis));
        }
        // A light that lies in a ceiling is not shadowed by it.
        const float clearance = 256 * unit_roundoff * (distance + max_of(magnitudes(position)));
        return {.to_light = to_light, .weight = intensity * strength, .end = position - to_light * clearance};
    }
};

}  // namespace tintype::kernel
