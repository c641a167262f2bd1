#pragma once

#include <glm/glm.hpp>
#include <optional>

#include "scene/camera.h"

// Cameras as other programs write them. What takes a matrix throws Error, with no `where`, if it is not of its kind.

namespace tintype {

/// OpenCV's, in pixels, where the centre of the top left pixel is (0, 0).
struct Intrinsics {
    glm::dvec2 focal, principal;
};

/// From the matrix K, which may have no skew.
Intrinsics intrinsics_in(const glm::dmat3& matrix);

/// Makes it a perspective camera for images of that size.
void set_intrinsics(Camera& camera, const Intrinsics& intrinsics, glm::ivec2 size);

/// Of a perspective camera.
Intrinsics intrinsics_of(const Camera& camera, glm::ivec2 size);

/// Places it by a matrix into OpenCV's camera space, where +x is right, +y down and +z forward.
void set_world_to_camera(Camera& camera, const glm::dmat4& world_to_camera);
glm::dmat4 world_to_camera_of(const Camera& camera);

/// The same in OpenGL's, where +y is up and the camera looks along -z. A `projection` may turn those axes round, as
/// that of a left-handed engine does.
void set_view_matrix(Camera& camera, const glm::dmat4& view, const std::optional<glm::dmat4>& projection = {});
glm::dmat4 view_matrix_of(const Camera& camera);

/// Takes the lens and the near plane from an OpenGL projection, for images whose width over height is `aspect`. If that
/// is unset, the camera prefers the shape in which pixels are square.
void set_projection_matrix(Camera& camera, const glm::dmat4& projection, std::optional<double> aspect);

/// OpenEXR's standard attributes. Its camera space has +y up and +z forward, and its image runs from (0, 0) at the top
/// left to (1, 1).
struct ExrCamera {
    glm::dmat4 world_to_camera;
    std::optional<glm::dmat4> world_to_ndc;  // a panorama has none
};
ExrCamera exr_camera_of(const Camera& camera, double aspect);

}  // namespace tintype
