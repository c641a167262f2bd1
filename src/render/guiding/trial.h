#pragma once

#include <span>
#include <vector>

#include "kernel/stages/state.h"

namespace tintype {

/// What a batch of pilot paths says of the way in which it was traced.
struct Trial {
    /// Of each pixel. So many show most of what stratification gains.
    static constexpr uint32_t samples = 16;

    struct Pixel {
        uint32_t number;
        float variance;  // relative to its own colour
        float work;      // in vertices, if the paths were for training
    };

    double mean = 0;            // luminance, of the image
    double variance = 0;        // of one sample, relative to the brightness of its part of the image
    double doubt = 0;           // the standard error of that, over itself
    double work = 0;            // for each sample, in closest-hit rays and their shading
    std::vector<Pixel> pixels;  // that were measured

    double cost() const { return variance * work; }
};

/// The cost of unguided paths over that of guided ones.
struct Gain {
    double factor = 0;
    double doubt = 0;    // the standard error of its logarithm
    uint32_t paths = 0;  // that it was measured on
};

/// Weighs each by how sure it is. One that found no light or no noise says nothing.
Gain pooled(const Gain& a, const Gain& b);

/// `results` are those of `pixels`, in an image of that size. `tally` is that of a batch of so many `paths`, which may
/// have had more pixels.
Trial measure_trial(std::span<const kernel::ListedPixel> pixels, std::span<const kernel::Aligned4> results,
                    glm::uvec2 size, const kernel::Tally& tally, uint32_t paths);

}  // namespace tintype
