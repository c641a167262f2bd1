#include "viewer/navigation/camera_rig.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <vector>

namespace tintype::viewer {
namespace {

constexpr double radians_per_height = std::numbers::pi;
constexpr double steepest_elevation = 0.495 * std::numbers::pi;
constexpr double dolly_range = 1e6;  // in scene radii, and its inverse

double depth_of(const Camera& camera, glm::dvec3 point) {
    return glm::dot(point - camera.eye, axes_of(camera).forward);
}

void translate(Camera& camera, glm::dvec3 offset) {
    camera.eye += offset;
    camera.target += offset;
}

void turn_about_pivot(CameraRig& rig, const glm::dquat& turn) {
    Camera& camera = rig.camera;
    camera.up = turn * axes_of(camera).up;
    camera.eye = rig.pivot + turn * (camera.eye - rig.pivot);
    camera.target = rig.pivot + turn * (camera.target - rig.pivot);
}

/// `factor`, cut short where it would take `size` out of range.
double limit_factor(double factor, double size, double scene_radius) {
    return std::clamp(factor, std::min(1.0, scene_radius / dolly_range / size),
                      std::max(1.0, scene_radius * dolly_range / size));
}

}  // namespace

CameraRig rig_for(const Camera& camera, const Bounds& scene) {
    const double to_target = glm::distance(camera.eye, camera.target);
    const double radius = scene.radius() > 0 ? scene.radius() : to_target;
    const double to_center = depth_of(camera, scene.center());
    const double depth = to_center > 0.01 * radius ? to_center : to_target;
    return {.camera = camera,
            .pivot = camera.eye + axes_of(camera).forward * depth,
            .upward = upward_of(camera),
            .scene_radius = radius};
}

double pivot_depth(const CameraRig& rig) { return depth_of(rig.camera, rig.pivot); }

double focus_depth(const Camera& camera) {
    return camera.focus_distance.value_or(glm::distance(camera.eye, camera.target));
}

bool same_view(Camera a, const Camera& b) {
    a.name = b.name;
    if (a.aperture_radius == 0) a.focus_distance = b.focus_distance;
    return a == b;
}

void orbit(CameraRig& rig, glm::dvec2 drag) {
    const Camera& camera = rig.camera;
    const CameraAxes axes = axes_of(camera);
    const double elevation = std::asin(std::clamp(-glm::dot(axes.forward, rig.upward), -1.0, 1.0));
    const double raised = std::clamp(elevation + drag.y * radians_per_height, std::min(elevation, -steepest_elevation),
                                     std::max(elevation, steepest_elevation));
    const glm::dvec3 level = glm::cross(axes.forward, rig.upward);
    const glm::dvec3 hinge = glm::length(level) > 1e-6 ? glm::normalize(level) : glm::cross(axes.forward, axes.up);
    const double yaw = (camera.mirrored ? drag.x : -drag.x) * radians_per_height;
    turn_about_pivot(rig, glm::angleAxis(yaw, rig.upward) * glm::angleAxis(elevation - raised, hinge));
}

void pan(CameraRig& rig, glm::dvec2 drag, double aspect) {
    const CameraAxes axes = axes_of(rig.camera);
    const double depth = rig.camera.projection == Projection::orthographic ? 1 : pivot_depth(rig);
    const double height = 2 * half_extent(rig.camera, aspect).y * depth;
    const glm::dvec3 offset = (axes.up * drag.y - axes.right * drag.x) * height;
    translate(rig.camera, offset);
    rig.pivot += offset;
}

void dolly(CameraRig& rig, double factor) {
    Camera& camera = rig.camera;
    const glm::dvec3 forward = axes_of(camera).forward;
    const double depth = pivot_depth(rig);
    if (camera.projection == Projection::orthographic) {
        factor = limit_factor(factor, camera.orthographic_extent, rig.scene_radius);
        camera.orthographic_extent *= factor;
        translate(camera, (rig.pivot - camera.eye - forward * depth) * (1 - factor));
        return;
    }
    factor = limit_factor(factor, depth, rig.scene_radius);
    const double focus = focus_depth(camera) - depth * (1 - factor);
    camera.eye += (rig.pivot - camera.eye) * (1 - factor);
    camera.target = camera.eye + forward * (depth * factor);
    camera.focus_distance = focus > 0 ? focus : depth * factor;
    camera.near_clip *= std::min(factor, 1.0);  // or it would swallow the pivot
}

void fly(CameraRig& rig, glm::dvec3 step) {
    const CameraAxes axes = axes_of(rig.camera);
    const glm::dvec3 offset = (axes.right * step.x + rig.upward * step.y + axes.forward * step.z) * pivot_depth(rig);
    translate(rig.camera, offset);
    rig.pivot += offset;
}

void set_upward(CameraRig& rig, glm::dvec3 upward) {
    turn_about_pivot(rig, glm::dquat(rig.upward, upward));
    rig.upward = upward;
}

void settle_pivot(CameraRig& rig, std::optional<glm::dvec3> middle, std::span<const glm::dvec3> seen) {
    double depth = middle ? depth_of(rig.camera, *middle) : pivot_depth(rig);
    std::vector<double> depths;
    for (const glm::dvec3 point : seen) depths.push_back(depth_of(rig.camera, point));
    std::ranges::sort(depths);
    // Twice the lower quartile leaves room for a floor in front of the subject.
    if (!depths.empty()) depth = std::min(depth, 2 * depths[depths.size() / 4]);
    // A target at about that depth was probably put on the subject.
    const double to_target = glm::distance(rig.camera.eye, rig.camera.target);
    if (to_target > 0.45 * depth && to_target < 1.5 * depth) depth = to_target;
    set_pivot(rig, rig.camera.eye + axes_of(rig.camera).forward * depth);
}

void set_pivot(CameraRig& rig, glm::dvec3 point) {
    if (depth_of(rig.camera, point) > 0) rig.pivot = point;
}

void set_pivot_and_focus(CameraRig& rig, glm::dvec3 point) {
    if (!(depth_of(rig.camera, point) > 0)) return;
    rig.pivot = point;
    rig.camera.focus_distance = pivot_depth(rig);
}

}  // namespace tintype::viewer
