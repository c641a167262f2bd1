#include "render/camera_setup.h"

#include <fmt/core.h>

#include "core/error.h"

namespace tintype {
namespace {

constexpr float farthest = 1e15f;

std::string why_no_view(const Camera& camera, glm::dvec3 origin) {
    if (!(glm::distance(camera.eye, camera.target) > 0)) return "it is on its target";
    if (const double distance = glm::distance(camera.eye, origin); !(distance < farthest)) {
        return fmt::format("it is {:.3g} units from the scene, and the limit is {:g}", distance, farthest);
    }
    return camera.aperture_radius > 0 ? "its lens is too wide for its focus"
                                      : "its view is too wide or starts too far away";
}

}  // namespace

kernel::CameraRecord compile_camera(const Camera& camera, glm::ivec2 resolution, glm::dvec3 origin) {
    const CameraAxes axes = axes_of(camera);
    const double focus = camera.focus_distance.value_or(glm::distance(camera.eye, camera.target));
    const kernel::CameraRecord record{.eye = camera.eye - origin,
                                      .right = axes.right,
                                      .up = axes.up,
                                      .forward = axes.forward,
                                      .half_extent = half_extent(camera, aspect_of(resolution)),
                                      .shift = camera.shift,
                                      .aperture_radius = static_cast<float>(camera.aperture_radius),
                                      .focus_distance = camera.aperture_radius > 0 ? static_cast<float>(focus) : 1,
                                      .near_clip = static_cast<float>(camera.near_clip),
                                      .projection = camera.projection};
    const kernel::Ray corner = kernel::camera_ray(record, {0, 0}, {1, 0});
    if (!(glm::length(corner.origin) < farthest && std::abs(glm::length(corner.direction) - 1) < 1e-3f)) {
        throw Error({"", "the camera has no view: " + why_no_view(camera, origin),
                     "check its position, target, field of view and focus"});
    }
    return record;
}

kernel::Ray line_of_sight(const kernel::CameraRecord& camera) {
    return kernel::camera_ray(camera, {0.5013f, 0.4971f}, {0, 0});
}

kernel::MediumStack media_on_arrival(const ResidentScene& scene, Wavefront& wavefront, kernel::MediumStack media,
                                     glm::vec3 from, glm::vec3 to) {
    constexpr int max_crossings = 1024;
    kernel::Ray ray{
        .origin = from, .reach = glm::distance(from, to), .direction = kernel::normalize_or(to - from, {0, 1, 0})};
    for (int i = 0; i < max_crossings && ray.reach > 0; ++i) {
        const kernel::Probe found = wavefront.probe(scene, ray, media);
        if (found.object == none) break;
        media = found.media;
        kernel::move_shadow_ray(ray, found.beyond);
    }
    return media;
}

kernel::MediumStack media_around(const kernel::CameraRecord& camera, const ResidentScene& scene, Wavefront& wavefront) {
    const kernel::Ray ray = line_of_sight(camera);
    const float outside = kernel::intersect_sphere(scene.bounds(), ray.origin, ray.direction).y;
    if (!(outside > 0)) return {};
    return media_on_arrival(scene, wavefront, {}, ray.origin + outside * ray.direction, ray.origin);
}

}  // namespace tintype
