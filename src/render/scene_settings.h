#pragma once

#include <optional>

#include "render/settings.h"
#include "scene/scene.h"

// How a scene is rendered when nobody says otherwise: as its hints ask, or else by the defaults.

namespace tintype {

/// `camera` is the scene's own, if one of them is to be used; it may have a shape that it prefers.
glm::ivec2 resolution_of(const Scene& scene, const std::optional<Camera>& camera);

RenderSettings settings_of(const Scene& scene, const Camera& camera, glm::ivec2 resolution);

Look look_of(const Scene& scene);

}  // namespace tintype
