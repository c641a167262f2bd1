#pragma once

#include "compare/picture.h"

// How two pictures differ on a display. These figures take many times longer than compare's, and the viewer does
// without them. The pictures have one size: see match_sizes.

namespace tintype {

/// The look that was saved in the reference, else that in the image, else the default without dither.
Look saved_look(const Picture& image, const Picture& reference);

/// Replaces each that is linear with what Tintype would read back from an 8-bit picture of it. Its variance is lost,
/// and pixels that are not finite stay so. One that was a file of integers is left as it is.
void develop_linear(Picture& image, Picture& reference, const Look& look);

struct Appearance {
    double flip = 0;
    bool is_hdr_flip = false;
    double psnr = 0;  // decibels; infinite if the pictures are the same
    double ssim = 0;  // NaN if they are smaller than its window
};

/// Two linear pictures get HDR-FLIP. For every other figure, those that are linear are developed with `look`.
Appearance measure_appearance(const Picture& image, const Picture& reference, const Look& look);

}  // namespace tintype
