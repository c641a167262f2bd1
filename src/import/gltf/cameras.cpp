#include "import/gltf/cameras.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "import/gltf/limits.h"

namespace tintype::gltf {
namespace {

void read_perspective(const Json& lens, Camera& camera) {
    const Json yfov = lens["yfov"];
    camera.fov_degrees = glm::degrees(yfov.number());
    if (camera.fov_degrees < 1e-6 || camera.fov_degrees >= 180) {
        yfov.fail(fmt::format("a field of view of {} is out of range", yfov.number()), "use radians between 0 and pi");
    }
    if (const double aspect = lens["aspectRatio"].number(0); aspect > 0) camera.aspect = aspect;
}

void read_orthographic(const Json& lens, Camera& camera) {
    const double half_width = std::abs(lens["xmag"].number()), half_height = std::abs(lens["ymag"].number());
    if (std::min(half_width, half_height) < 1 / max_magnitude || std::max(half_width, half_height) > max_magnitude) {
        lens.fail(fmt::format("a view of {} by {} is out of range", 2 * half_width, 2 * half_height),
                  "set xmag and ymag to half its width and height");
    }
    camera.projection = Projection::orthographic;
    camera.orthographic_extent = 2 * half_height;
    camera.aspect = half_width / half_height;
}

}  // namespace

std::optional<Camera> read_camera(const Json& source, const glm::dmat4& to_world, const Bounds& subject) {
    const glm::dvec3 eye = to_world[3], up = to_world[1], back = to_world[2];
    if (!(glm::length(glm::cross(up, back)) > 0)) return std::nullopt;
    const glm::dvec3 forward = -glm::normalize(back);

    // In the midst of the subject its middle may be behind, or too near to turn about.
    const double nearest = subject.radius() > 0 ? subject.radius() / 4 : 1;
    const double depth = std::max({glm::dot(subject.center() - eye, forward), nearest, 1e-6 * glm::length(eye)});
    Camera camera{.name = std::string(source["name"].text("")),
                  .eye = eye,
                  .target = eye + forward * depth,
                  .up = glm::normalize(up)};

    const std::string_view type = source["type"].text();
    if (type == "perspective") {
        read_perspective(source[type], camera);
    } else if (type == "orthographic") {
        read_orthographic(source[type], camera);
    } else {
        source["type"].fail(fmt::format("there is no camera type \"{}\"", type), "use perspective or orthographic");
    }
    if (camera.aspect && !(*camera.aspect >= 1e-6 && *camera.aspect <= 1e6)) {
        source[type].fail(fmt::format("an aspect ratio of {} is out of range", *camera.aspect),
                          "correct the view's shape");
    }
    camera.near_clip = std::clamp(source[type]["znear"].number(0), 0.0, max_magnitude);
    return camera;
}

}  // namespace tintype::gltf
