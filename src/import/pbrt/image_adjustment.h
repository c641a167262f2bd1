#pragma once

#include <cfloat>
#include <span>
#include <string>

#include "scene/scene.h"

namespace tintype::pbrt {

/// What only a copy of an image can give a texture. The steps apply in this order.
struct ImageAdjustment {
    TextureId source = none, target = none;  // image textures, which may be the same
    std::string where;
    float gamma = 1;
    glm::vec3 scale{1};
    bool invert = false;
    float ceiling = FLT_MAX;
};

/// Gives each target its copy; those that would be equal share one. A source may be an earlier target. Call it once
/// the images are decoded. Throws Error, before making any, if the copies would be too large.
void apply_adjustments(std::span<const ImageAdjustment> adjustments, Scene& scene);

}  // namespace tintype::pbrt
