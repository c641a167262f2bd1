#include "render/camera_setup.h"

#include <fmt/core.h>

#include <vector>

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
                                      .aperture_radius = static_cast<float>(camera.aperture_radius),
                                      .focus_distance = camera.aperture_radius > 0 ? static_cast<float>(focus) : 1,
                                      .near_clip = static_cast<float>(camera.near_clip),
                                      .orthographic = camera.projection == Projection::orthographic};
    const kernel::Ray corner = kernel::camera_ray(record, {0, 0}, {1, 0});
    if (!(glm::length(corner.origin) < farthest && std::abs(glm::length(corner.direction) - 1) < 1e-3f)) {
        throw Error({"", "the camera has no view: " + why_no_view(camera, origin),
                     "check its position, target, field of view and focus"});
    }
    return record;
}

kernel::MediumStack media_around(const kernel::CameraRecord& camera, const ResidentScene& scene, Wavefront& wavefront) {
    constexpr int max_crossings = 1024;
    kernel::Ray ray = kernel::camera_ray(camera, {0.5013f, 0.4971f}, {0, 0});  // off any plane of symmetry
    ray.from_camera = false;
    std::vector<kernel::Probe> crossings;
    for (kernel::Probe found = wavefront.probe(scene, ray); found.object != none && crossings.size() < max_crossings;
         found = wavefront.probe(scene, ray)) {
        crossings.push_back(found);
        ray.origin = found.beyond;
    }
    kernel::MediumStack media;
    for (; !crossings.empty(); crossings.pop_back()) {
        const kernel::Probe& crossing = crossings.back();
        media = kernel::media_after(media, crossing.record, !crossing.from_front, crossing.from_front);
    }
    return media;
}

}  // namespace tintype
