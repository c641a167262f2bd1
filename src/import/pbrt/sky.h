#pragma once

#include <span>

#include "scene/scene.h"

namespace tintype::pbrt {

/// One infinite light: `radiance`, times an image if there is one. The image is a square in Clarberg's equal-area
/// octahedral mapping (2008), with +z at its centre, and is not filtered.
struct Sky {
    glm::vec3 radiance{1};
    FloatImage image;
    glm::dmat3 to_world{1};  // invertible
};

/// The luminance that an equal-area image casts on a surface facing +z.
double illuminance_of(const FloatImage& image);

/// Their sum. A sun as small as one texel keeps its energy.
Environment to_environment(std::span<const Sky> skies);

}  // namespace tintype::pbrt
