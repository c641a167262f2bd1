#pragma once

#include "kernel/elementary.h"

// Maps from uniform numbers in [0, 1) to other distributions. Directions are about +z; densities are per steradian.

namespace tintype::kernel {

TT_INLINE vec2 on_circle(float u) { return cosine_and_sine(2 * pi * u - pi); }

TT_INLINE vec2 sample_disk(vec2 u) { return sqrtf(u.x) * on_circle(u.y); }

/// Malley's method: lifting a uniform disk point onto the hemisphere gives a density of cos / pi.
TT_INLINE vec3 sample_cosine(vec2 u) { return {sample_disk(u), sqrtf(1 - u.x)}; }
TT_INLINE float pdf_cosine(vec3 direction) { return greater(0, direction.z) / pi; }

/// `height` is 1 - cos of the cone's half angle, which keeps its precision in a narrow cone. 2 is the whole sphere.
TT_INLINE vec3 sample_cone(float height, vec2 u) {
    const float drop = u.x * height;
    return {safe_sqrt(drop * (2 - drop)) * on_circle(u.y), 1 - drop};
}
TT_INLINE float pdf_cone(float height) { return 1 / (2 * pi * height); }

/// The weights of a triangle's second and third corners. Heitz, "A Low-Distortion Map Between Triangle and Square".
TT_INLINE vec2 sample_triangle(vec2 u) { return u - lesser(u.x, u.y) / 2; }

/// A triangle as seen from the origin.
struct SphericalTriangle {
    vec3 a, b, c;  // unit length
    float volume;  // of the parallelepiped that they span
    float solid_angle;
};

/// Van Oosterom and Strackee, "The Solid Angle of a Plane Triangle" (1983).
TT_INLINE SphericalTriangle project_triangle(vec3 a, vec3 b, vec3 c) {
    a = glm::normalize(a);
    b = glm::normalize(b);
    c = glm::normalize(c);
    const float volume = fabsf(glm::dot(a, glm::cross(b - a, c - a)));
    return {a, b, c, volume, 2 * angle_of(volume, 1 + glm::dot(a, b) + glm::dot(a, c) + glm::dot(b, c))};
}

/// Uniform in solid angle: `u.x` cuts off a share of it along the edge from a to c, and `u.y` goes from b to the cut.
/// Arvo's method (1995), in the form of Peters, "BRDF Importance Sampling for Polygonal Lights" (2021).
TT_INLINE vec3 sample_spherical_triangle(const SphericalTriangle& t, vec2 u) {
    const vec2 half = cosine_and_sine(u.x * t.solid_angle / 2);
    const vec3 bisector =
        (t.volume * half.x - glm::dot(t.a + t.b, t.c) * half.y) * t.a + (1 + glm::dot(t.a, t.b)) * half.y * t.c;
    const vec3 cut = mirror(t.a, glm::normalize(bisector));
    const float height = length_squared(cut - t.b) / 2, drop = u.y * height;
    const float along = safe_sqrt(drop * (2 - drop) / (height * (2 - height)));
    return (1 - drop - along * (1 - height)) * t.b + along * cut;
}

/// In (-1, 1), with density 1 - |x|.
TT_INLINE float sample_tent(float u) { return u < 0.5f ? sqrtf(2 * u) - 1 : 1 - sqrtf(2 - 2 * u); }

/// Henyey-Greenstein. `cosine` is between the directions of travel before and after; `g` is in (-1, 1).
TT_INLINE float pdf_phase(float g, float cosine) {
    const float spread = square(1 - fabsf(g)) + 2 * fabsf(g) * greater(0, 1 - copysignf(1, g) * cosine);
    return (1 - g * g) / (4 * pi * spread * sqrtf(spread));
}

TT_INLINE vec3 sample_phase(float g, vec2 u) {
    // The usual inverse, rearranged so that it does not divide by g.
    const float x = 2 * u.x - 1, d = 1 + g * x;
    const float cosine = (x + g) / d + g * (1 - g * g) * (1 - x * x) / (2 * d * d);
    return {safe_sqrt(1 - cosine * cosine) * on_circle(u.y), cosine};
}

/// An offset from a pixel's centre, in pixels. Sampling the filter leaves every sample a weight of 1 in one pixel.
TT_INLINE vec2 sample_filter(PixelFilter filter, vec2 u) {
    if (filter == PixelFilter::box) return u - 0.5f;
    if (filter == PixelFilter::tent) return {sample_tent(u.x), sample_tent(u.y)};
    constexpr float sigma = 0.5f, within_three_sigma = 0.988891f;
    return sigma * safe_sqrt(-2 * logf(1 - u.x * within_three_sigma)) * on_circle(u.y);
}

struct DiscreteSample {
    uint32_t index;
    float rest;  // what is left of the random number: uniform in [0, 1) again
};

/// `cumulative` has `count` + 1 entries that rise from 0 to 1. An entry of zero probability is never chosen.
TT_INLINE DiscreteSample sample_discrete(const float* cumulative, uint32_t count, float u) {
    uint32_t first = 0, last = count;
    while (last - first > 1) {
        const uint32_t middle = (first + last) / 2;
        if (cumulative[middle] <= u) {
            first = middle;
        } else {
            last = middle;
        }
    }
    return {first, lesser(below_one, (u - cumulative[first]) / (cumulative[last] - cumulative[first]))};
}

/// Veach's power heuristic, for a sample drawn with density `own` > 0.
TT_INLINE float mis_weight(float own, float other) { return 1 / (1 + square(other / own)); }

}  // namespace tintype::kernel
