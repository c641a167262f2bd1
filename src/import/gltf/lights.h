#pragma once

#include "core/warnings.h"
#include "import/gltf/json.h"
#include "scene/scene.h"

namespace tintype::gltf {

/// Adds a KHR_lights_punctual light. Its candela or lux are kept as they are, so pixels are in nits.
void add_light(const Json& source, const glm::dmat4& to_world, Scene& scene, Warnings& warnings);

}  // namespace tintype::gltf
