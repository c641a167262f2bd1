#pragma once

#include <glm/vec3.hpp>

#include "core/files.h"
#include "film/accumulation.h"

namespace tintype {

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
};

Picture picture_of(const Accumulation& accumulation);

/// Reads any image that read_image knows. The variance comes from an EXR's halves, or else from the layer and the
/// sample count that pbrt-v4 writes. Throws Error.
Picture read_picture(const fs::path& file);

}  // namespace tintype
