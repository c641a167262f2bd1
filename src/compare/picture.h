#pragma once

#include <glm/vec3.hpp>
#include <optional>

#include "core/files.h"
#include "film/accumulation.h"
#include "image/tone_map.h"

namespace tintype {

/// The precision of a picture with 8 bits a channel.
inline constexpr float byte_precision = 0x1p-7f;

/// An image, with whatever is known of its noise.
struct Picture {
    FloatImage image;            // linear and premultiplied
    Raster<glm::vec3> variance;  // of each pixel's value; empty if it is not known
    double samples = 0;          // a pixel, on average; 0 if it is not known
    float precision = 1e-5f;     // relative differences below this are put down to rounding
    bool linear = true;          // false if the file held integers, which were taken to be sRGB

    // Known only of Tintype's own renders. Two that took the same samples share their noise.
    SampleSet held;
    Raster<glm::vec3> imbalance;  // the even half less the odd, scaled so that its square estimates the variance

    // Only of a render over a backdrop's colour, which is not tone mapped: `image` without it, and that colour.
    FloatImage foreground;
    Backing backing;

    std::optional<Look> look;  // that a render was saved with
    bool resized = false;      // averaged down since it was read
    bool developed = false;    // put through a look since it was read
};

Picture picture_of(const Accumulation& accumulation);

/// Reads any image that read_image knows. The variance comes from an EXR's halves, or else from the layer and the
/// sample count that pbrt-v4 writes. Throws Error.
Picture read_picture(const fs::path& file);

}  // namespace tintype
