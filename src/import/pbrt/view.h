#pragma once

#include "import/pbrt/context.h"

namespace tintype::pbrt {

/// Resolution, samples, bounces and filter.
SettingChoices read_hints(const Description& description, Warnings& warnings);

/// What the film's sensitivity, the shutter's time and white balance multiply the picture by. Lights take it on, so
/// that a linear image has pbrt's values.
glm::dvec3 film_gain(const Description& description, Warnings& warnings);

/// Call it once the hints and objects are in the scene.
Camera read_camera(const Entity& entity, const Context& context);

}  // namespace tintype::pbrt
