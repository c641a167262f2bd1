#pragma once

#include <optional>

#include "cli/options.h"
#include "scene/scene.h"
#include "viewer/viewer.h"

namespace tintype::cli {

/// The scene's camera that the options choose, else its first. Unset if it has none. Throws Error.
std::optional<Camera> find_scene_camera(const Scene& scene, const CameraOptions& options);

/// The camera to render with, for an image whose width over height is `aspect`. Throws Error.
Camera choose_camera(const Scene& scene, const CameraOptions& options, double aspect);

/// A saved render's camera, with whatever the options say of it. Throws Error.
Camera amend_camera(Camera saved, const Scene& scene, const CameraOptions& options);

/// Throws an Error that names the options, if they have left the opened scene's camera without a view. Adds a warning
/// if they have left it without an up.
void check_camera(OpenedScene& opened, const Options& options);

/// Whether `up` fails to say which way up an image seen along `view` is.
bool lies_along(glm::dvec3 up, glm::dvec3 view);

/// Whether the view is Tintype's own choice, made to show the whole scene.
bool is_framed(const Scene& scene, const CameraOptions& options);

}  // namespace tintype::cli
