#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace tintype {

/// What can be read from a film, as four floats a pixel. The meanings are those of pbrt-v4's `gbuffer` film, whose
/// camera space has +x to the image's right, +y up and +z forward. A single number is repeated in x, y and z.
enum class FilmLayer : uint8_t {
    color,  // linear and premultiplied

    // Of the first surface that the camera sees, and zero where there is none; w is the share of samples that met one.
    albedo,    // from 0 to 1, averaged over all samples as the colour is
    normal,    // the shading normal in camera space: unit length, on the camera's side
    position,  // in camera space, averaged over the samples that met a surface
    depth,     // that position's z
    guide,     // the normal, with the depth in w instead: what an edge-aware filter needs

    // w is 1.
    variance,  // of one sample, by channel. Over the count, it overstates the Sobol sampler's error
    samples,   // how many the pixel has
    noise,     // the relative standard error that noise_percent averages (0.01 is 1%), over 3x3 pixels
};

}  // namespace tintype

namespace tintype::kernel {

/// Even and odd samples are summed apart. The halves are independent, so their difference measures the noise.
struct FilmPixel {
    glm::dvec4 sum[2];  // premultiplied RGBA
    uint32_t count[2];  // leaves out samples that were not finite
};

/// Sums over camera rays. They have a count of their own, since they may start later or stop sooner than the colour.
struct SurfacePixel {
    glm::dvec3 albedo, normal, position;
    uint32_t count;
    uint32_t hits;  // those of `count` that met a surface
};

/// The variance of one sample is `squares` / `freedom`.
struct VariancePixel {
    glm::dvec3 squares;  // of the samples' deviations from their mean
    uint32_t freedom;    // one less than the pixel's count, unless the layer was started later
};

}  // namespace tintype::kernel
