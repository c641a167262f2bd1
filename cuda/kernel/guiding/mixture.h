#pragma once

#include <array>

#include "kernel/sampling/warps.h"

#if defined(__SSE2__) && !defined(__CUDACC__)
#include <xmmintrin.h>
#endif

// The directions that light reaches a small part of the scene from, as a mixture of lobes that allow for parallax:
// Ruppert, Herholz and Lensch, "Robust Fitting of Parallax-Aware Mixtures for Path Guiding" (2020).

namespace tintype::kernel {

inline constexpr int mixture_lobes = 6;

/// The spherical Cauchy distribution (Kato and McCullagh 2020). It is cheaper than von Mises and Fisher's, and its long
/// tails keep a lobe that is a little off from making fireflies.
struct CauchyLobe {
    vec3 axis{0};
    float sharpness = 0;  // the density falls to a quarter where 1 - cos is the inverse of this

    TT_INLINE float falloff(vec3 direction) const {
        return 1 / (1 + 0.5f * sharpness * length_squared(direction - axis));
    }

    TT_INLINE float pdf(vec3 direction) const { return (1 + 2 * sharpness) * square(falloff(direction)) / (4 * pi); }

    TT_INLINE vec3 sample(vec2 u) const {
        const float drop = 2 * u.x / (1 + 2 * sharpness * (1 - u.x));
        return renormalize(frame_about(axis).to_world({safe_sqrt(drop * (2 - drop)) * on_circle(u.y), 1 - drop}));
    }
};

/// A lobe that points at one place from all over its cell.
struct ParallaxLobe {
    vec3 axis;       // from the cell's centre
    float nearness;  // the inverse of the distance to that place
    float sharpness;

    /// Not of unit length.
    TT_INLINE vec3 axis_from(vec3 to_center) const { return axis + nearness * to_center; }

    TT_INLINE CauchyLobe seen_from(vec3 to_center) const {
        const vec3 towards = axis_from(to_center);
        return {towards * (1 / sqrtf(greater(1e-20f, length_squared(towards)))), sharpness};
    }
};

/// What has been learnt of one cell, in the 128 bytes of a GPU's cache line. Radiances are luminances, in units of the
/// image's mean. The 16-bit numbers are shortened floats, except for the odds.
struct alignas(16) GuidingCell {
    struct alignas(16) Summary {
        vec3 center;
        uint16_t radiance;    // that a white surface reflects here
        uint16_t visibility;  // the share of what shadow rays carry that arrives, as a root mean square
    };

    struct alignas(16) Odds {
        uint16_t of_lobe[mixture_lobes];  // in 65,536ths; the rest is left to the surface
        uint16_t diffuse_rms, other_rms;  // of the radiance that a path finds by going on from such a lobe
    };

    struct alignas(16) Lobe {
        vec3 axis;
        uint16_t nearness, sharpness;

        TT_INLINE ParallaxLobe unpacked() const { return {axis, lengthen(nearness), lengthen(sharpness)}; }
    };

    Summary summary;
    Odds odds;
    Lobe lobes[mixture_lobes];
};
static_assert(sizeof(GuidingCell) == 128);

/// A cell's mixture as it is seen from one point.
struct Mixture {
    const GuidingCell& cell;
    vec3 position;

    /// The chance that one of its lobes is sampled, and not the surface's.
    TT_INLINE float share() const { return static_cast<float>(sum_of_odds()) * 0x1p-16f; }

    /// Has no sharpness if the choice falls to the surface. Leaves in `u` what remains of it, uniform in [0, 1) again.
    TT_INLINE CauchyLobe choose(float& u) const {
        Loaded<GuidingCell::Odds> odds = cell.odds;
        const auto pick = static_cast<uint32_t>(u * 0x1p16f);
        int chosen = -1;
        uint32_t start = 0, end = 0x10000 - sum_of_odds(), own = end;
        TT_UNROLL
        for (const uint32_t next : odds.of_lobe) {
            const uint32_t passed = pick >= end ? 1 : 0;  // as a number, since a processor could not predict a branch
            chosen += static_cast<int>(passed);
            start += passed * own;
            end += next;
            own += passed * (next - own);
        }
        u = lesser(below_one, (u * 0x1p16f - static_cast<float>(start)) / static_cast<float>(own));
        return chosen < 0 ? CauchyLobe{} : lobe(chosen);
    }

    /// For two directions at once, since finding the lobes is most of the work. Both integrate to `share`.
    TT_INLINE vec2 pdf(vec3 first, vec3 second) const {
        Loaded<GuidingCell::Odds> odds = cell.odds;
#if defined(__SSE2__) && !defined(__CUDACC__)
        static_assert(mixture_lobes == 6);
        const auto of = [&](int lobe) { return static_cast<float>(odds.of_lobe[lobe]); };
        return (pdf_of_four({0, 1, 2, 3}, Four{of(0), of(1), of(2), of(3)}, first, second) +
                pdf_of_four({4, 5, 4, 5}, Four{of(4), of(5), 0, 0}, first, second)) *
               (0x1p-16f / (4 * pi));
#else
        vec2 sum(0);
        TT_UNROLL
        for (int i = 0; i < mixture_lobes; ++i) {
            const CauchyLobe seen = lobe(i);
            sum += static_cast<float>(odds.of_lobe[i]) * vec2(seen.pdf(first), seen.pdf(second));
        }
        return sum * 0x1p-16f;
#endif
    }

private:
    TT_INLINE uint32_t sum_of_odds() const {
        Loaded<GuidingCell::Odds> odds = cell.odds;
        uint32_t sum = 0;
        TT_UNROLL
        for (const uint16_t own : odds.of_lobe) sum += own;
        return sum;
    }

#if defined(__SSE2__) && !defined(__CUDACC__)
    /// The densities of four lobes, one in each lane of a vector register, times their odds and 4 pi.
    vec2 pdf_of_four(std::array<int, 4> which, Four odds, vec3 first, vec3 second) const {
        using Bits [[gnu::vector_size(16)]] = uint32_t;
        const auto row = [&](int i) { return std::bit_cast<Four>(cell.lobes[which[i]]); };
        const auto low = [](Four a, Four b) { return __builtin_shufflevector(a, b, 0, 4, 1, 5); };
        const auto high = [](Four a, Four b) { return __builtin_shufflevector(a, b, 2, 6, 3, 7); };
        const Four xy02 = low(row(0), row(2)), xy13 = low(row(1), row(3));
        const Four zw02 = high(row(0), row(2)), zw13 = high(row(1), row(3));
        const auto packed = std::bit_cast<Bits>(high(zw02, zw13));
        const auto nearness = std::bit_cast<Four>(packed << 16), sharpness = std::bit_cast<Four>(packed >> 16 << 16);

        const vec3 to_center = cell.summary.center - position;
        const Four x = low(xy02, xy13) + nearness * to_center.x, y = high(xy02, xy13) + nearness * to_center.y,
                   z = low(zw02, zw13) + nearness * to_center.z;
        const Four squared = x * x + y * y + z * z, least = Four{} + 1e-20f;
        const Four scale = 1 / _mm_sqrt_ps(squared > least ? squared : least);
        const auto towards = [&](vec3 direction) {
            const Four dx = direction.x - x * scale, dy = direction.y - y * scale, dz = direction.z - z * scale;
            const Four spread = 1 + 0.5f * sharpness * (dx * dx + dy * dy + dz * dz);
            const Four each = odds * (1 + 2 * sharpness) / (spread * spread);
            return (each[0] + each[2]) + (each[1] + each[3]);
        };
        return {towards(first), towards(second)};
    }
#endif

    TT_INLINE CauchyLobe lobe(int index) const {
        Loaded<GuidingCell::Summary> summary = cell.summary;
        Loaded<GuidingCell::Lobe> packed = cell.lobes[index];
        return packed.unpacked().seen_from(summary.center - position);
    }
};

}  // namespace tintype::kernel
