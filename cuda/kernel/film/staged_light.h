#pragma once

#include "kernel/film/color.h"

namespace tintype::kernel {

/// The parts of a staged picture that are ratios of lights, and so do not follow the gain of any one group. Each is a
/// plane of a batch, and a sum for each pixel.
struct StagedLight {
    /// Where the floor caught the pixel's paths, in x and y, and in z how many it caught.
    static constexpr uint32_t place = 0;

    /// The light of the wall that is seen through tinted glass. It counts among that of the backdrop's group.
    static constexpr uint32_t wall = 1;

    /// Over an alpha, the group's light that the subject keeps from the floor, as a share of the open floor's. Over any
    /// other backdrop, what the subject changes of that backdrop, which counts among the group's light.
    TT_INLINE static constexpr uint32_t shadow_of(uint32_t group) { return 2 + group; }
};

/// It leaves out the samples that the colour does.
struct AccumulateStagedLight {
    Aligned4* sums;  // a pixel's are adjacent
    uint32_t parts;
    BatchSamples samples;

    TT_INLINE void operator()(uint32_t index) const {
        const PixelSamples whole = samples.of(index);
        for (uint32_t part = 0; part < parts; ++part) {
            const PixelSamples own = samples.of(index, samples.planes.staged + size_t{part} * samples.planes.slots);
            vec4 more(0);
            for (uint32_t i = 0; i < whole.count; ++i) {
                if (is_kept(whole[i])) more += own[i];
            }
            Aligned4& sum = sums[size_t{samples.batch.at(index).pixel} * parts + part];
            sum = {samples.are_first ? more : sum.value + more};
        }
    }
};

}  // namespace tintype::kernel
