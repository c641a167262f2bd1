#pragma once

#include "image/image.h"

// The mean FLIP error, from 0 for none to 1, seen at 67 pixels per degree. The two images have one size and are in
// linear Rec. 709. Alpha is ignored and pixels that are not finite are left out; if that is all of them, it is NaN.

namespace tintype {

/// Andersson et al. 2020, "FLIP: A Difference Evaluator for Alternating Images". The images hold a display's light,
/// which is clamped to [0, 1].
double ldr_flip(const FloatImage& image, const FloatImage& reference);

/// Andersson et al. 2021, "Visualizing Errors in Rendered High Dynamic Range Images": each pixel's largest error over
/// a range of exposures. The reference sets that range, unless it is black, in which case the image does.
double hdr_flip(const FloatImage& image, const FloatImage& reference);

}  // namespace tintype
