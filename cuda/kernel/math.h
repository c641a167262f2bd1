#pragma once

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "kernel/models.h"
#include "kernel/portable.h"

namespace tintype::kernel {

using glm::vec2;
using glm::vec3;
using glm::vec4;

inline constexpr float pi = 3.14159265358979f;
inline constexpr float unit_roundoff = 0x1p-24f;  // the largest relative error of one float operation
inline constexpr float below_one = 1 - unit_roundoff;
inline constexpr float far_away = 1e30f;  // a finite stand-in for an infinite distance

/// A vec4 that a GPU loads or stores in one instruction.
struct alignas(16) Aligned4 {
    vec4 value;
};

#ifdef __CUDACC__
using Four = vec4;
#else
using Four [[gnu::vector_size(16)]] = float;  // one vector register
#endif

/// Blends the corners of a square, given by rows. Equal corners give exactly their value.
TT_INLINE vec4 bilinear(Aligned4 first, Aligned4 second, Aligned4 third, Aligned4 fourth, vec2 blend) {
#ifdef __CUDACC__
    const Four a = first.value, b = second.value, c = third.value, d = fourth.value;
#else
    const auto a = std::bit_cast<Four>(first), b = std::bit_cast<Four>(second), c = std::bit_cast<Four>(third),
               d = std::bit_cast<Four>(fourth);
#endif
    const Four above = a + (b - a) * blend.x, value = above + (c + (d - c) * blend.x - above) * blend.y;
    return {value[0], value[1], value[2], value[3]};
}

// Unlike fminf and fmaxf these are one instruction on the host too. They return `a` if `b` is NaN.
TT_INLINE float lesser(float a, float b) { return TT_GPU_OR_CPU(fminf(a, b), b < a ? b : a); }

TT_INLINE float greater(float a, float b) { return TT_GPU_OR_CPU(fmaxf(a, b), b > a ? b : a); }

TT_INLINE float square(float x) { return x * x; }
TT_INLINE float saturate(float x) { return lesser(1, greater(0, x)); }
TT_INLINE float safe_sqrt(float x) { return sqrtf(greater(0, x)); }
TT_INLINE float tangent_squared(float cosine) { return greater(0, 1 / greater(1e-12f, cosine * cosine) - 1); }
TT_INLINE float length_squared(vec3 v) { return glm::dot(v, v); }
TT_INLINE float min_of(vec3 v) { return lesser(v.x, lesser(v.y, v.z)); }
TT_INLINE float max_of(vec3 v) { return greater(v.x, greater(v.y, v.z)); }
TT_INLINE float mean_of(vec3 v) { return (v.x + v.y + v.z) * (1.0f / 3); }
TT_INLINE float luminance(vec3 color) { return glm::dot(color, vec3(0.2126f, 0.7152f, 0.0722f)); }
TT_INLINE bool is_black(vec3 color) { return color.x == 0 && color.y == 0 && color.z == 0; }
TT_INLINE bool is_finite(float x) { return (bits_of(x) & 0x7f800000U) != 0x7f800000U; }
TT_INLINE vec3 magnitudes(vec3 v) { return {fabsf(v.x), fabsf(v.y), fabsf(v.z)}; }

/// `v` at unit length whatever its scale, or `fallback` if it has no direction.
TT_INLINE vec3 normalize_or(vec3 v, vec3 fallback) {
    float size_squared = length_squared(v);
    if (!(size_squared > 1e-30f && size_squared < 1e30f)) [[unlikely]] {
        const float largest = max_of(magnitudes(v));
        if (!(largest > 1e-36f && largest < 1e36f)) return fallback;
        v *= 1 / largest;
        size_squared = length_squared(v);
    }
    return v * (1 / sqrtf(size_squared));
}

/// For a vector that only rounding keeps from unit length: one step of Newton's method.
TT_INLINE vec3 renormalize(vec3 v) { return v * (1.5f - 0.5f * length_squared(v)); }

/// Accurate in every component, even for the edges of a sliver.
TT_INLINE vec3 accurate_cross(vec3 a, vec3 b) {
    return {difference_of_products(a.y, b.z, a.z, b.y), difference_of_products(a.z, b.x, a.x, b.z),
            difference_of_products(a.x, b.y, a.y, b.x)};
}

/// Both vectors point away from the surface.
TT_INLINE vec3 mirror(vec3 direction, vec3 normal) { return 2 * glm::dot(direction, normal) * normal - direction; }

/// A right-handed orthonormal basis whose +z is `normal`.
struct Frame {
    vec3 tangent, normal;

    TT_INLINE vec3 to_local(vec3 v) const {
        return {glm::dot(v, tangent), glm::dot(v, glm::cross(normal, tangent)), glm::dot(v, normal)};
    }
    TT_INLINE vec3 to_world(vec3 v) const { return v.x * tangent + v.y * glm::cross(normal, tangent) + v.z * normal; }
};

/// Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
TT_INLINE Frame frame_about(vec3 normal) {
    const float sign = copysignf(1, normal.z), a = -1 / (sign + normal.z);
    return {{1 + sign * normal.x * normal.x * a, sign * normal.x * normal.y * a, -sign * normal.x}, normal};
}

/// The frame about `normal` whose tangent is nearest to the unit vector `hint`.
TT_INLINE Frame frame_about(vec3 normal, vec3 hint) {
    const vec3 across = hint - normal * glm::dot(hint, normal);
    return length_squared(across) > 1e-4f ? Frame{glm::normalize(across), normal} : frame_about(normal);
}

/// A 32-bit mixer with full avalanche (Wellons's "lowbias32" constants).
TT_INLINE uint32_t hash(uint32_t x) {
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return x ^ x >> 16;
}

TT_INLINE uint32_t hash(uint32_t state, vec3 v) {
    return hash(hash(hash(state ^ bits_of(v.x)) ^ bits_of(v.y)) ^ bits_of(v.z));
}

/// A float rounded to its upper 16 bits, and back.
TT_INLINE uint16_t shorten(float x) { return static_cast<uint16_t>((bits_of(x) + 0x8000) >> 16); }
TT_INLINE float lengthen(uint16_t upper) { return float_from(static_cast<uint32_t>(upper) << 16); }

/// In [0, 1). cuRAND's own conversion can return exactly 1.
TT_INLINE float unit_float(uint32_t bits) { return static_cast<float>(static_cast<int32_t>(bits >> 8)) * 0x1p-24f; }

}  // namespace tintype::kernel
