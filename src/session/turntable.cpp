#include "session/turntable.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

namespace tintype {

Camera turntable_camera(Camera camera, const Turntable& turntable, uint32_t frame) {
    if (frame == 0) return camera;
    const double angle = 2 * std::numbers::pi * frame / turntable.frames;
    const glm::dquat turn = glm::angleAxis(angle, glm::normalize(turntable.axis));
    camera.eye = turntable.pivot + turn * (camera.eye - turntable.pivot);
    camera.target = turntable.pivot + turn * (camera.target - turntable.pivot);
    camera.up = turn * camera.up;
    return camera;
}

Camera frame_turntable(Camera camera, const Turntable& turntable, const Bounds& subject, double aspect) {
    constexpr uint32_t views = 72;
    constexpr double margin = 1.05;
    if (!(subject.radius() > 0)) return camera;

    const glm::dvec2 half = half_extent(camera, aspect) / margin;
    double distance = 0;
    for (uint32_t view = 0; view < views; ++view) {
        const CameraAxes axes = axes_of(turntable_camera(camera, {views, turntable.pivot, turntable.axis}, view));
        for (int corner = 0; corner < 8; ++corner) {
            const glm::dvec3 offset = subject.corner(corner) - turntable.pivot;
            const double depth =
                std::max(std::abs(glm::dot(offset, axes.right)) / half.x, std::abs(glm::dot(offset, axes.up)) / half.y);
            distance = std::max(distance, depth - glm::dot(offset, axes.forward));
        }
    }
    camera.eye = turntable.pivot - axes_of(camera).forward * distance;
    camera.target = turntable.pivot;
    return camera;
}

}  // namespace tintype
