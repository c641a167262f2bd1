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

TT_INLINE float range_fade(float distance, float inverse_range) {
    return saturate(1 - square(square(distance * inverse_range)));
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
        const float strength = range_fade(distance, inverse_range) / distance_squared * share_towards(scene, -to_light);
        return {.to_light = to_light, .weight = intensity * strength, .end = position - to_light * clearance(distance)};
    }

    TT_INLINE EmittedRay emit(const SceneView& scene, Sphere target, const EmissionNumbers& u) const {
        Cone cone = cone_around(target, position);
        const float beam = 2 * square(sinf(outer_angle / 2));
        if (is_spot && warp == none && beam < cone.height) cone = {axis, beam};
        const vec3 direction = cone.sample(u.aim);
        return {.origin = position + direction * clearance(glm::distance(position, target.center)),
                .direction = direction,
                .power = intensity * (share_towards(scene, direction) * cone.solid_angle()),
                .radiance = far_away,
                .irradiance = luminance(intensity) / spread_to(target, position),
                .inverse_range = inverse_range};
    }

    TT_INLINE float share_towards(const SceneView& scene, vec3 direction) const {
        if (!is_spot) return 1;
        const vec3 in_cone = warp == none ? direction : glm::normalize(scene.spot_warps[warp] * direction);
        return spot_falloff(falloff, inner_angle, outer_angle, glm::dot(in_cone, axis));
    }

    /// Rays stop this far short, so that a light that lies in a ceiling is not shadowed by it.
    TT_INLINE float clearance(float distance) const {
        return 256 * unit_roundoff * (distance + max_of(magnitudes(position)));
    }
};

}  // namespace tintype::kernel
