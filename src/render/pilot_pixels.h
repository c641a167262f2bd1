#pragma once

#include <vector>

#include "film/sample_set.h"
#include "kernel/stages/state.h"

// What the pilots of caustics and of guiding share.

namespace tintype {

/// Spreads `count` pixels evenly over the region of an image that is `width` across, for `samples` each. One that comes
/// up again takes new samples. Each `round` has other pixels.
std::vector<kernel::ListedPixel> scatter_pixels(PixelRegion region, uint32_t width, uint32_t count, uint32_t samples,
                                                uint32_t round = 0);

/// Without the brightest hundredth, which glints and fireflies would otherwise decide.
double typical_mean(std::vector<double> values);

}  // namespace tintype
