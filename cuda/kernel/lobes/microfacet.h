#pragma once

#include "kernel/sampling/warps.h"

// Directions are in the shading frame: +z is the mean normal, and the viewer is above it.

namespace tintype::kernel {

struct Microfacets {
    /// Narrower than this is a perfect polish.
    static constexpr float least_alpha = 1e-3f;

    Distribution distribution;
    Masking masking;
    vec2 alpha;  // along x and y; both zero, or both at least `least_alpha`

    TT_INLINE bool specular() const { return alpha.x == 0; }
};

/// D: the density of normals, per steradian and unit of the mean surface's area.
TT_INLINE float normal_density(const Microfacets& facets, vec3 normal) {
    if (normal.z <= 0) return 0;
    const float tilt = square(normal.x / facets.alpha.x) + square(normal.y / facets.alpha.y), cos2 = square(normal.z);
    const float area = pi * facets.alpha.x * facets.alpha.y;
    if (facets.distribution == Distribution::ggx) return 1 / (area * square(tilt + cos2));
    return tilt > 80 * cos2 ? 0 : expf(-tilt / cos2) / (area * cos2 * cos2);
}

/// Smith's Lambda: hidden over visible facet area, from either side. Heitz, "Understanding the Masking-Shadowing
/// Function in Microfacet-Based BRDFs" (2014).
TT_INLINE float smith_lambda(const Microfacets& facets, vec3 direction) {
    const float slope2 = (square(facets.alpha.x * direction.x) + square(facets.alpha.y * direction.y)) /
                         greater(1e-16f, square(direction.z));
    if (facets.distribution == Distribution::ggx) return (sqrtf(1 + slope2) - 1) / 2;
    if (slope2 < 0.08f) return 0;
    const float a = 1 / sqrtf(slope2);
    return greater(0, (expf(-a * a) / (a * sqrtf(pi)) - erfcf(a)) / 2);
}

/// G2 / G1: the chance that a facet which the viewer sees is also seen from `to_light`.
TT_INLINE float unshadowed(const Microfacets& facets, vec3 to_viewer, vec3 to_light) {
    const float light = smith_lambda(facets, to_light);
    if (facets.masking == Masking::separable) return 1 / (1 + light);
    const float viewer = smith_lambda(facets, to_viewer);
    return (1 + viewer) / (1 + viewer + light);
}

/// The density of `sample_visible_normal`, per steradian of the normal.
TT_INLINE float pdf_visible_normal(const Microfacets& facets, vec3 to_viewer, vec3 normal) {
    return normal_density(facets, normal) * greater(0, glm::dot(to_viewer, normal)) /
           (to_viewer.z * (1 + smith_lambda(facets, to_viewer)));
}

/// A slope with density proportional to (cosine - sine * slope) * exp(-slope^2). Its distribution is nearly linear in
/// the slope's erf, so Newton's method needs few steps there: Jakob, "An Improved Visible Normal Sampling Routine for
/// the Beckmann Distribution" (2014).
TT_OUTLINE float sample_beckmann_slope(float cosine, float sine, float u) {
    const auto cumulative = [&](float erf, float slope) {
        return cosine * (1 + erf) + sine / sqrtf(pi) * expf(-slope * slope);
    };
    const float steepest = cosine > 3.8f * sine ? 3.8f : cosine / sine;
    float low = -below_one, high = lesser(below_one, erff(steepest));
    const float total = cumulative(high, steepest), goal = u * total;
    float erf = low + (high - low) * glm::mix(u, 1 - sqrtf(1 - u), sine * sine), slope = 0;
    for (int step = 0; step < 24; ++step) {
        if (!(erf > low && erf < high)) erf = (low + high) / 2;
        slope = inverse_erf(erf);
        const float excess = cumulative(erf, slope) - goal;
        if (fabsf(excess) < 1e-5f * total) break;
        (excess > 0 ? high : low) = erf;
        erf -= excess / (cosine - sine * slope);
    }
    return slope;
}

/// Stretches the surface to unit roughness, samples there and stretches back (Heitz and d'Eon 2014). GGX is then a
/// hemisphere, sampled by Dupuy and Benyoub's spherical cap (2023).
TT_INLINE vec3 sample_visible_normal(const Microfacets& facets, vec3 to_viewer, vec2 u) {
    const vec3 view = glm::normalize(vec3(facets.alpha * vec2(to_viewer), to_viewer.z));
    vec3 normal;
    if (facets.distribution == Distribution::ggx) {
        normal = sample_cone(1 + view.z, u) + view;
    } else {
        const float sine = glm::length(vec2(view));
        const vec2 along = sine > 0 ? vec2(view) / sine : vec2(1, 0);
        const vec2 slope(sample_beckmann_slope(view.z, sine, u.x), inverse_erf(2 * u.y - below_one));
        normal = vec3(-slope.x * along - slope.y * vec2(-along.y, along.x), 1);
    }
    return glm::normalize(vec3(facets.alpha * vec2(normal), greater(1e-9f, normal.z)));
}

}  // namespace tintype::kernel
