#pragma once

#include "image/image.h"

namespace tintype {

/// The side of SSIM's window, in pixels.
inline constexpr int ssim_window = 11;

/// Wang et al. 2004, "Image Quality Assessment: From Error Visibility to Structural Similarity": the mean over R, G
/// and B, and over the windows that lie inside two images of one size. Values are taken as they are, with a range of 1.
/// Pixels that are not finite are left out. It is 1 for equal images, and NaN if there is no window.
double ssim(const FloatImage& image, const FloatImage& reference);

}  // namespace tintype
