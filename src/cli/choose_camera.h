#pragma once

#include <optional>

#include "cli/options.h"
#include "scene/scene.h"

namespace tintype::cli {

/// The scene's camera that the options choose, else its first. Unset if it has none. Throws Error.
std::optional<Camera> find_scene_camera(const Scene& scene, const CameraOptions& options);

/// The camera to render with, for an image whose width over height is `aspect`. Throws Error.
Camera choose_camera(const Scene& scene, const CameraOptions& options, double aspect);

}  // namespace tintype::cli
