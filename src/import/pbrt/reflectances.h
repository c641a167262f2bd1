#pragma once

#include "scene/scene.h"

namespace tintype::pbrt {

/// In pbrt a surface reflects no more than it receives, whatever its texture holds. Clamps each reflectance whose
/// texture could exceed 1, and returns whether there were any. Call it once the images are decoded.
bool clamp_reflectances(Scene& scene);

}  // namespace tintype::pbrt
