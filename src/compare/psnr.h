#pragma once

#include "image/image.h"

namespace tintype {

/// The peak signal-to-noise ratio in decibels, over the R, G and B of two images of one size. Values are taken as they
/// are, with a peak of 1. Pixels that are not finite are left out. Infinite for equal images; NaN if no pixel is left.
double psnr(const FloatImage& image, const FloatImage& reference);

}  // namespace tintype
