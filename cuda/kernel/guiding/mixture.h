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
};

/// The half circle from a lobe's axis to its opposite that one number chooses. Another chooses the direction on it.
/// With no sharpness it stands for the cosine about a normal, and is in that normal's frame.
struct Meridian {
    vec3 axis, across;
    float sharpness;

    Meridian() = default;
    TT_INLINE Meridian(const CauchyLobe& lobe, float u)
        : axis(lobe.sharpness > 0 ? lobe.axis : vec3(0, 0, 1)),
          across(frame_about(axis).to_world({on_circle(u), 0})),
          sharpness(lobe.sharpness) {}

    TT_INLINE vec3 sample(float u) const {
        const float drop = 2 * u / (1 + 2 * sharpness * (1 - u));
        return safe_sqrt(drop * (2 - drop)) * across + (1 - drop) * axis;
    }

    TT_INLINE vec3 sample_cosine(float u) const { return {sqrtf(u) * vec2(across), sqrtf(1 - u)}; }
};

/// A lobe that points at one place from all over its cell.
struct ParallaxLobe {
    vec3 axis;       // from the cell's centre
    float nearness;  // the inverse of the distance to that place
    float sharpness;

    /// Not of unit length.
    TT_INLINE vec3 axis_from(vec3 to_center) const { return axis + nearness * to_center; }

    TT_INLINE CauchyLobe seen_from(vec3 to_center) const {
        vec3 towards = axis_from(to_center);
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

    // What a Mixture reads.
    TT_INLINE vec3 center() const {
        Loaded<Summary> own = summary;
        return own.center;
    }
    TT_INLINE uint32_t odds_of(int index) const {
        Loaded<Odds> own = odds;
        return own.of_lobe[index];
    }
    TT_INLINE ParallaxLobe lobe(int index) const {
        Loaded<Lobe> own = lobes[index];
        return own.unpacked();
    }
};
static_assert(sizeof(GuidingCell) == 128);

/// A cell's mixture as it is seen from one point.
template <class Cell>
struct Mixture {
    const Cell& cell;
    vec3 position;

    /// The chance that one of its lobes is sampled, and not the surface's.
    TT_INLINE float share() const { return static_cast<float>(sum_of_odds()) * 0x1p-16f; }

    TT_INLINE Meridian choose_meridian(float u) const {
        const int pick = static_cast<int>(u * 0x1p16f);
        int chosen = -1, start = 0, end = 0x10000 - sum_of_odds(), own = end;
        TT_UNROLL
        for (int i = 0; i < mixture_lobes; ++i) {
            const int next = cell.odds_of(i);
            if (pick >= end) {
                chosen = i;
                start = end;
                own = next;
            }
            end += next;
        }
        const float rest = lesser(below_one, (u * 0x1p16f - static_cast<float>(start)) / static_cast<float>(own));
        return {chosen < 0 ? CauchyLobe{} : lobe(chosen), rest};
    }

    /// For two directions at once, since finding the lobes is most of the work. Both integrate to `share`.
    TT_INLINE vec2 pdf(vec3 first, vec3 second) const {
        vec2 sum(0);
        TT_UNROLL
        for (int i = 0; i < mixture_lobes; ++i) {
            CauchyLobe seen = lobe(i);
            sum += static_cast<float>(static_cast<int>(cell.odds_of(i))) * vec2(seen.pdf(first), seen.pdf(second));
        }
        return sum * 0x1p-16f;
    }

private:
    TT_INLINE int sum_of_odds() const {
        int sum = 0;
        TT_UNROLL
        for (int i = 0; i < mixture_lobes; ++i) sum += cell.odds_of(i);
        return sum;
    }

    TT_INLINE CauchyLobe lobe(int index) const { return cell.lobe(index).seen_from(cell.center() - position); }
};

template <class Cell>
Mixture(const Cell&, vec3) -> Mixture<Cell>;

}  // namespace tintype::kernel
