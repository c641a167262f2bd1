#pragma once

#include <optional>

#include "scene/scene.h"

namespace tintype {

struct CameraOptions {
    std::optional<std::string> choice;      // a name or an index
    std::optional<size_t> index;            // for a caller that means no name
    std::optional<glm::dvec3> eye, target;  // both or neither
    std::optional<glm::dvec3> up;
    bool up_is_an_axis = false;         // of a turntable, so it may lie along the view
    std::optional<glm::dvec3> up_axis;  // of the scene
    std::optional<double> fov_degrees;  // vertical
    std::optional<double> aperture_radius;
    std::optional<double> focus_distance;
};

/// The scene's camera that the options choose, else its first. Unset if it has none. Throws Error.
std::optional<Camera> find_scene_camera(const Scene& scene, const CameraOptions& options);

/// The camera to render with, for an image whose width over height is `aspect`. Throws Error.
Camera choose_camera(const Scene& scene, const CameraOptions& options, double aspect);

/// A saved render's camera, with whatever the options say of it. Throws Error.
Camera amend_camera(Camera saved, const Scene& scene, const CameraOptions& options);

/// Whether `up` fails to say which way up an image seen along `view` is.
bool lies_along(glm::dvec3 up, glm::dvec3 view);

/// Whether the view is Tintype's own choice, made to show the whole scene.
bool is_framed(const Scene& scene, const CameraOptions& options);

}  // namespace tintype
