#pragma once

#include "kernel/sampling/warps.h"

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
    TT_INLINE float share() const {
        Loaded<GuidingCell::Odds> odds = cell.odds;
        uint32_t sum = 0;
        TT_UNROLL
        for (const uint16_t own : odds.of_lobe) sum += own;
        return static_cast<float>(sum) * 0x1p-16f;
    }

    /// Has no sharpness if the choice falls to the surface. Leaves in `u` what remains of it, uniform in [0, 1) again.
    TT_INLINE CauchyLobe choose(float& u) const {
        Loaded<GuidingCell::Odds> odds = cell.odds;
        int chosen = -1;
        float start = 0, chance = 1 - share(), end = chance;
        TT_UNROLL
        for (int i = 0; i < mixture_lobes; ++i) {
            const float own = static_cast<float>(odds.of_lobe[i]) * 0x1p-16f;
            if (u >= end) {
                chosen = i;
                start = end;
                chance = own;
            }
            end += own;
        }
        u = lesser(below_one, (u - start) / chance);
        return chosen < 0 ? CauchyLobe{} : lobe(chosen);
    }

    /// For two directions at once, since finding the lobes is most of the work. Both integrate to `share`.
    TT_INLINE vec2 pdf(vec3 first, vec3 second) const {
        Loaded<GuidingCell::Odds> odds = cell.odds;
        vec2 sum(0);
        TT_UNROLL
        for (int i = 0; i < mixture_lobes; ++i) {
            const CauchyLobe seen = lobe(i);
            sum += static_cast<float>(odds.of_lobe[i]) * vec2(seen.pdf(first), seen.pdf(second));
        }
        return sum * 0x1p-16f;
    }

private:
    TT_INLINE CauchyLobe lobe(int index) const {
        Loaded<GuidingCell::Summary> summary = cell.summary;
        Loaded<GuidingCell::Lobe> packed = cell.lobes[index];
        return packed.unpacked().seen_from(summary.center - position);
    }
};

}  // namespace tintype::kernel
