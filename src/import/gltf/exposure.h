#pragma once

#include <optional>

#include "scene/scene.h"

namespace tintype::gltf {

/// Lights in candela and lux can leave every pixel hundreds of times brighter than a display's white or, in a model
/// that is measured in millimetres, a million times darker. Returns the whole number of stops that brings the well-lit
/// surfaces to about 2, or nothing if they are near enough already.
/// It is an estimate from direct light without shadows, on what lies in the first camera's view if there is one.
std::optional<float> exposure_for_lights(const Scene& scene);

}  // namespace tintype::gltf
