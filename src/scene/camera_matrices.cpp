#include "scene/camera_matrices.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include "core/error.h"

namespace tintype {
namespace {

constexpr const char* by_rows = "give it row by row, for column vectors; it may have to be transposed";

glm::dmat4 flipping(glm::dvec3 signs) { return glm::scale(glm::dmat4(1), signs); }

void require_finite(const glm::dmat4& matrix, const std::string& name) {
    for (int i = 0; i < 16; ++i) {
        if (std::abs(matrix[i / 4][i % 4]) < 1e30) continue;
        throw Error({"", "the " + name + " has a number that is too large or not finite", ""});
    }
}

void set_lens(Camera& camera, Projection projection, glm::dvec2 half, glm::dvec2 shift, double aspect) {
    constexpr double rounding = 1e-6;  // of a matrix of floats
    const double pixel_aspect = half.x / half.y / aspect;
    if (!(std::min(half.x, half.y) > 1e-12 && std::max(half.x, half.y) < 1e12 && glm::length(shift) < 1e6))
        throw Error({"", "the camera's field of view is too narrow, too wide or too far off its axis", ""});
    camera.projection = projection;
    camera.fov_axis = FovAxis::vertical;
    if (projection == Projection::perspective) {
        camera.fov_degrees = glm::degrees(2 * std::atan(half.y));
    } else {
        camera.orthographic_extent = 2 * half.y;
    }
    camera.shift = shift + 0.0;  // with no negative zero
    camera.pixel_aspect = std::abs(pixel_aspect - 1) < rounding ? 1 : pixel_aspect;
}

bool is_perspective(const glm::dmat4& projection) { return projection[2][3] != 0; }

/// 1 if it looks along +z, and -1 if along -z.
double forward_sign(const glm::dmat4& projection) {
    return std::copysign(1.0, is_perspective(projection) ? projection[2][3] : projection[2][2]);
}

void check_projection(const glm::dmat4& projection) {
    require_finite(projection, "projection matrix");
    const glm::dvec4 last = glm::abs(glm::row(projection, 3));
    const glm::dvec4 expected = is_perspective(projection) ? glm::dvec4(0, 0, 1, 0) : glm::dvec4(0, 0, 0, 1);
    if (glm::distance(last, expected) > 1e-6)
        throw Error({"", "the projection matrix ends with neither 0,0,-1,0 nor 0,0,0,1", by_rows});
    const int unused_column = is_perspective(projection) ? 3 : 2;
    const double slant =
        glm::length(glm::dvec4(projection[1][0], projection[0][1], glm::dvec2(projection[unused_column])));
    if (projection[0][0] == 0 || projection[1][1] == 0 || slant > 1e-6 * std::abs(projection[1][1]))
        throw Error(
            {"", "the projection matrix skews or turns the image", "give the projection alone, without the view"});
}

/// The nearer of the distances at which the depth is -1 and 1, so reversed depth serves too.
double near_distance(const glm::dmat4& projection) {
    const double slope = projection[2][2] * forward_sign(projection), offset = projection[3][2];
    if (!is_perspective(projection)) return slope == 0 ? 0 : (-1 - offset) / slope;
    double nearest = 0;
    for (const double depth : {-1.0, 1.0}) {
        const double distance = offset / (depth - slope);
        if (distance > 0 && std::isfinite(distance) && (nearest == 0 || distance < nearest)) nearest = distance;
    }
    return nearest;
}

}  // namespace

Intrinsics intrinsics_in(const glm::dmat3& matrix) {
    require_finite(matrix, "matrix of intrinsics");
    if (glm::distance(glm::row(matrix, 2), {0, 0, 1}) > 1e-6)
        throw Error({"", "the matrix of intrinsics does not end with 0,0,1", by_rows});
    if (std::hypot(matrix[1][0], matrix[0][1]) > 1e-6 * std::abs(matrix[0][0]))
        throw Error({"", "the matrix of intrinsics has a skew, which cannot be rendered", "make it 0"});
    return {{matrix[0][0], matrix[1][1]}, matrix[2]};
}

void set_intrinsics(Camera& camera, const Intrinsics& intrinsics, glm::ivec2 size) {
    if (!(intrinsics.focal.x > 0 && intrinsics.focal.y > 0))
        throw Error({"", "the camera's focal lengths are not both above 0", "give them in pixels"});
    const glm::dvec2 pixels(size);
    set_lens(camera, Projection::perspective, 0.5 * pixels / intrinsics.focal,
             (intrinsics.principal + 0.5) / pixels - 0.5, aspect_of(size));
    camera.resolution = size;
}

Intrinsics intrinsics_of(const Camera& camera, glm::ivec2 size) {
    const glm::dvec2 pixels(size);
    return {0.5 * pixels / half_extent(camera, aspect_of(size)), (camera.shift + 0.5) * pixels - 0.5};
}

void set_world_to_camera(Camera& camera, const glm::dmat4& world_to_camera) {
    constexpr double tolerance = 0.02;  // enough for a rotation that was typed with two decimals
    require_finite(world_to_camera, "camera's matrix");
    if (glm::distance(glm::row(world_to_camera, 3), {0, 0, 0, 1}) > 1e-5)
        throw Error({"", "the camera's matrix does not end with 0,0,0,1", by_rows});
    const glm::dmat3 turn(world_to_camera), gram = turn * glm::transpose(turn);
    for (int i = 0; i < 3; ++i) {
        if (glm::distance(gram[i] / gram[2][2], glm::dmat3(1)[i]) < tolerance) continue;
        throw Error(
            {"", "the camera's matrix is not a rotation and a translation", "leave out any projection or shear"});
    }
    camera.eye = -(glm::inverse(turn) * glm::dvec3(world_to_camera[3])) + 0.0;
    camera.target = camera.eye + glm::normalize(glm::row(turn, 2));
    camera.up = 0.0 - glm::normalize(glm::row(turn, 1));
    camera.mirrored = glm::determinant(turn) < 0;
}

glm::dmat4 world_to_camera_of(const Camera& camera) {
    const CameraAxes axes = axes_of(camera);
    return glm::translate(glm::dmat4(glm::transpose(glm::dmat3(axes.right, -axes.up, axes.forward))), -camera.eye);
}

void set_view_matrix(Camera& camera, const glm::dmat4& view, const std::optional<glm::dmat4>& projection) {
    glm::dvec3 signs(1, -1, -1);
    if (projection) {
        check_projection(*projection);
        signs = {glm::sign((*projection)[0][0]), -glm::sign((*projection)[1][1]), forward_sign(*projection)};
    }
    set_world_to_camera(camera, flipping(signs) * view);
}

glm::dmat4 view_matrix_of(const Camera& camera) { return flipping({1, -1, -1}) * world_to_camera_of(camera); }

void set_projection_matrix(Camera& camera, const glm::dmat4& projection, std::optional<double> aspect) {
    check_projection(projection);
    const bool perspective = is_perspective(projection);
    const glm::dvec2 half = 1.0 / glm::abs(glm::dvec2(projection[0][0], projection[1][1]));
    const glm::dvec2 axis = perspective ? glm::dvec2(projection[2]) / projection[2][3] : glm::dvec2(projection[3]);
    if (!aspect) camera.aspect = aspect = half.x / half.y;
    set_lens(camera, perspective ? Projection::perspective : Projection::orthographic, half,
             axis * glm::dvec2(0.5, -0.5), *aspect);
    camera.near_clip = near_distance(projection);
}

ExrCamera exr_camera_of(const Camera& camera, double aspect) {
    ExrCamera matrices{flipping({1, -1, 1}) * world_to_camera_of(camera)};
    if (camera.projection == Projection::panorama) return matrices;
    const glm::dvec2 scale = 0.5 / half_extent(camera, aspect), middle = camera.shift + 0.5;
    const bool perspective = camera.projection == Projection::perspective;
    // Without a near plane the matrix would have no inverse.
    const double near = perspective && camera.near_clip <= 0 ? 1 : camera.near_clip;
    const glm::dvec4 w = perspective ? glm::dvec4(0, 0, 1, 0) : glm::dvec4(0, 0, 0, 1);
    const glm::dmat4 rows(glm::dvec4(scale.x, 0, 0, 0) + middle.x * w, glm::dvec4(0, -scale.y, 0, 0) + middle.y * w,
                          glm::dvec4(0, 0, 1, -near), w);
    matrices.world_to_ndc = glm::transpose(rows) * matrices.world_to_camera;
    return matrices;
}

}  // namespace tintype
