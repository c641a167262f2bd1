#include "render/camera_setup.h"

#include <fmt/core.h>

#include <algorithm>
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

/// Shares of the samples that meet a surface. With no such sample, both are 1.
struct LitShares {
    double lit;           // that find light
    double in_lit_tiles;  // that are in a part of the image where any sample finds light
};

LitShares look_at_light(const ResidentScene& scene, Wavefront& wavefront, kernel::LaunchParams params, uint32_t samples,
                        uint32_t bounces) {
    constexpr uint32_t side = 8;
    params.resolution = {side, side};
    params.filter = PixelFilter::box;
    params.transparent = true;
    params.max_bounces = bounces;
    params.batch = {0, side * side, 0, samples};
    wavefront.trace_paths(scene, params, {});
    const std::vector<kernel::Aligned4> results = wavefront.radiance().download();

    double covered = 0, lit = 0, in_lit_tiles = 0;
    for (size_t first = 0; first < results.size(); first += samples) {
        const std::span tile = std::span(results).subspan(first, samples);
        const auto own =
            static_cast<double>(std::ranges::count_if(tile, [](auto sample) { return sample.value.w > 0; }));
        const auto bright = std::ranges::count_if(tile, [](auto sample) { return !kernel::is_black(sample.value); });
        covered += own;
        lit += static_cast<double>(bright);
        if (bright > 0) in_lit_tiles += own;
    }
    return covered > 0 ? LitShares{lit / covered, in_lit_tiles / covered} : LitShares{1, 1};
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
    const kernel::Ray ray = kernel::camera_ray(camera, {0.5013f, 0.4971f}, {0, 0});  // off any plane of symmetry
    const float outside = kernel::intersect_sphere(scene.bounds(), ray.origin, ray.direction).y;
    if (!(outside > 0)) return {};
    return media_on_arrival(scene, wavefront, {}, ray.origin + outside * ray.direction, ray.origin);
}

float choose_lighting_reach(const ResidentScene& scene, Wavefront& wavefront, kernel::LaunchParams params) {
    if (!scene.has_borrowed_light()) return kernel::far_away;
    // Most views are shown to be lit by a few short paths.
    const auto is_lit = [&](uint32_t samples, uint32_t bounces) {
        return look_at_light(scene, wavefront, params, samples, bounces).in_lit_tiles >= 0.5;
    };
    if (is_lit(8, 2) || is_lit(256, 16)) return kernel::far_away;

    params.lighting_reach = scene.bounds().radius;
    for (int halvings = 0; halvings < 12; ++halvings) {
        params.lighting_reach /= 2;
        if (look_at_light(scene, wavefront, params, 16, 4).lit >= 0.75) return params.lighting_reach;
    }
    return kernel::far_away;  // it is black by its own colour
}

}  // namespace tintype
