#pragma once

#include <span>

#include "scene/scene.h"

namespace tintype::pbrt {

/// One infinite light: `radiance`, times an image if there is one. The image is a square in Clarberg's equal-area
/// octahedral mapping (2008), with +z at its centre, and is not filtered.
struct Sky {
    glm::vec3 radiance{1};
    FloatImage image;
    glm::dmat3 to_world{1};           // invertible
    bool is_equirectangular = false;  // instead, as in pbrt-v3: +z at the top, and longitude from +x towards +y
};

/// The luminance that an equal-area image casts on a surface facing +z.
double illuminance_of(const FloatImage& image);

/// Their sum, in which at most one image is equirectangular, and is then the only one. A sun as small as one texel
/// keeps its energy.
Environment to_environment(std::span<const Sky> skies);

}  // namespace tintype::pbrt
