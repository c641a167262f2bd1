#include "scene/camera.h"

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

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

double vertical_fov_degrees(const Camera& camera, glm::ivec2 resolution) {
    if (camera.fov_axis == FovAxis::vertical) return camera.fov_degrees;
    return glm::degrees(2 * std::atan(half_extent(camera, aspect_of(resolution)).y));
}

}  // namespace tintype
