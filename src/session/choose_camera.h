#pragma once

#include <algorithm>
#include <optional>

#include "scene/camera_matrices.h"
#include "scene/scene.h"

namespace tintype {

struct CameraOptions {
    std::optional<std::string> choice;      // a name or an index
    std::optional<size_t> index;            // for a caller that means no name
    std::optional<glm::dvec3> eye, target;  // both or neither
    std::optional<glm::dvec3> up;
    bool up_is_an_axis = false;         // of a turntable, so it may lie along the view
    std::optional<glm::dvec3> up_axis;  // of the scene
    std::optional<bool> mirrored;

    // At most one of these.
    std::optional<double> fov_degrees;  // vertical
    std::optional<Intrinsics> intrinsics;
    std::optional<glm::dmat4> projection_matrix;
    bool panorama = false;

    std::optional<double> aperture_radius;
    std::optional<double> focus_distance;

    int lenses() const {
        return std::ranges::count(std::array{!!fov_degrees, !!intrinsics, !!projection_matrix, panorama}, true);
    }
};

/// The scene's camera that the options choose, else its first. Unset if it has none. Throws Error.
std::optional<Camera> find_scene_camera(const Scene& scene, const CameraOptions& options);

/// The camera to render with, for an image of that size. Throws Error.
Camera choose_camera(const Scene& scene, const CameraOptions& options, glm::ivec2 size);

/// A camera from elsewhere, such as a saved render, with whatever the options say of it. Throws Error.
Camera amend_camera(Camera saved, const Scene& scene, const CameraOptions& options, glm::ivec2 size);

/// Whether `up` fails to say which way up an image seen along `view` is.
bool lies_along(glm::dvec3 up, glm::dvec3 view);

/// Whether the view is Tintype's own choice, made to show the whole scene.
bool is_framed(const Scene& scene, const CameraOptions& options);

}  // namespace tintype
