#include "scene/camera.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "scene/settings.h"

namespace tintype {

CameraAxes axes_of(const Camera& camera) {
    const glm::dvec3 forward = glm::normalize(camera.target - camera.eye);
    glm::dvec3 right = glm::cross(forward, camera.up);
    if (!(glm::length(right) > 1e-9 * glm::length(camera.up))) {
        right = glm::cross(forward, std::abs(forward.z) < 0.9 ? glm::dvec3(0, 0, -1) : glm::dvec3(0, 1, 0));
    }
    right = glm::normalize(right);
    return {.right = camera.mirrored ? -right : right, .up = glm::cross(right, forward), .forward = forward};
}

glm::dmat3 turn_upright(glm::dvec3 up) {
    const CameraAxes from_above = axes_of({.eye = up, .target = glm::dvec3(0)});
    return {from_above.right, -from_above.forward, -from_above.up};
}

glm::dvec2 half_extent(const Camera& camera, double aspect) {
    if (camera.projection == Projection::panorama) return {std::numbers::pi, std::numbers::pi / 2};
    aspect *= camera.pixel_aspect;
    const glm::dvec2 shape(aspect, 1);
    double measured = 1;
    switch (camera.fov_axis) {
        case FovAxis::vertical: break;
        case FovAxis::horizontal: measured = aspect; break;
        case FovAxis::shorter: measured = std::fmin(aspect, 1); break;
        case FovAxis::longer: measured = std::fmax(aspect, 1); break;
        case FovAxis::diagonal: measured = glm::length(shape); break;
    }
    const double half = camera.projection == Projection::perspective ? std::tan(glm::radians(camera.fov_degrees) / 2)
                                                                     : camera.orthographic_extent / 2;
    return shape * (half / measured);
}

std::optional<glm::dvec2> project(const Camera& camera, double aspect, glm::dvec4 point) {
    const CameraAxes axes = axes_of(camera);
    const glm::dvec3 offset = glm::dvec3(point) - point.w * camera.eye;
    glm::dvec2 seen(glm::dot(offset, axes.right), -glm::dot(offset, axes.up));
    const double ahead = glm::dot(offset, axes.forward);
    if (camera.projection == Projection::panorama) {
        seen = {std::atan2(seen.x, ahead), std::atan2(seen.y, std::hypot(seen.x, ahead))};
    } else {
        const double divisor = camera.projection == Projection::perspective ? ahead : point.w;
        if (!(divisor > 0)) return std::nullopt;
        seen /= divisor;
    }
    return 0.5 + camera.shift + 0.5 * seen / half_extent(camera, aspect);
}

std::optional<glm::ivec2> preferred_resolution(const Camera& camera, int rows) {
    if (camera.resolution) return camera.resolution;
    const std::optional<double> aspect = camera.projection == Projection::panorama ? 2 : camera.aspect;
    if (!aspect) return std::nullopt;
    return glm::ivec2(std::clamp<double>(std::round(rows * *aspect), 1, max_image_side), rows);
}

double vertical_fov_degrees(const Camera& camera, glm::ivec2 resolution) {
    if (camera.fov_axis == FovAxis::vertical) return camera.fov_degrees;
    return glm::degrees(2 * std::atan(half_extent(camera, aspect_of(resolution)).y));
}

glm::dvec3 upward_of(const Camera& camera) {
    const CameraAxes axes = axes_of(camera);
    const glm::dvec3 stated = glm::length(camera.up) > 0 ? glm::normalize(camera.up) : axes.up;
    glm::dvec3 best = axes.up;
    double best_score = 0;
    for (int i = 0; i < 6; ++i) {
        glm::dvec3 axis(0);
        axis[i / 2] = i % 2 == 0 ? 1 : -1;
        const bool level = std::abs(glm::dot(axis, axes.right)) < 0.1 && glm::dot(axis, axes.up) > -1e-9;
        const double score = glm::dot(axis, stated) + (axis.y > 0 ? 0.45 : 0);
        if (level && score > best_score) {
            best = axis;
            best_score = score;
        }
    }
    return best;
}

}  // namespace tintype
