#include "session/choose_camera.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "core/error.h"
#include "core/text.h"
#include "scene/geometry/measure.h"

namespace tintype {
namespace {

Error no_such_camera(const Scene& scene, const std::string& choice) {
    std::vector<std::string> choices;
    for (const Camera& camera : scene.cameras) {
        if (constexpr size_t most_listed = 20; choices.size() == most_listed) {
            choices.emplace_back("or another that `tintype info` lists");
            break;
        }
        const std::string index = std::to_string(choices.size());
        choices.push_back(camera.name.empty() ? index : fmt::format("{} (\"{}\")", index, camera.name));
    }
    return Error({"--camera", fmt::format("the scene has no camera \"{}\"", choice),
                  choices.empty() ? "it has none at all, so use --eye and --target" : "use one of " + join(choices)});
}

void set_lens(Camera& camera, const CameraOptions& options, glm::ivec2 size) {
    if (options.fov_degrees) {
        camera.projection = Projection::perspective;
        camera.fov_axis = FovAxis::vertical;
        camera.fov_degrees = *options.fov_degrees;
    } else if (options.intrinsics) {
        naming("--intrinsics", [&] { set_intrinsics(camera, *options.intrinsics, size); });
    } else if (options.projection_matrix) {
        naming("--projection-matrix",
               [&] { set_projection_matrix(camera, *options.projection_matrix, aspect_of(size)); });
    } else if (options.panorama) {
        camera = {.name = camera.name,
                  .eye = camera.eye,
                  .target = camera.target,
                  .up = camera.up,
                  .mirrored = camera.mirrored,
                  .projection = Projection::panorama};
    }
    if (camera.projection == Projection::perspective) camera.near_clip = std::max(camera.near_clip, 0.0);
}

/// Keeps the handedness and field of view of the scene's camera, so that a pbrt scene does not turn into its mirror
/// image when only the viewpoint is changed.
Camera placed_camera(const std::optional<Camera>& own, const CameraOptions& options) {
    Camera camera{.eye = *options.eye, .target = *options.target};
    camera.up = options.up_axis.value_or(camera.up);
    if (own) camera.mirrored = own->mirrored;
    if (own && own->projection == Projection::perspective) {
        camera.fov_axis = own->fov_axis;
        camera.fov_degrees = own->fov_degrees;
    }
    return camera;
}

/// The default three-quarter view, turned to stand on the chosen up axis.
Camera framing_camera(const Scene& scene, const CameraOptions& options, glm::ivec2 size) {
    const double aspect = aspect_of(size);
    Camera camera = default_camera(scene, aspect);
    const std::optional<glm::dvec3> up = options.up_axis ? options.up_axis : options.up;
    if (!up && options.lenses() == 0) return camera;
    if (up) {
        const glm::dmat3 upright = turn_upright(*up);
        const glm::dvec3 from = camera.eye - camera.target;
        camera.eye = camera.target + from.x * upright[0] + from.y * upright[1] + from.z * upright[2];
        camera.up = *up;
    }
    set_lens(camera, options, size);
    return frame(camera, overview_bounds(scene), aspect);
}

Camera adjusted(Camera camera, const CameraOptions& options, glm::ivec2 size) {
    set_lens(camera, options, size);
    camera.mirrored = options.mirrored.value_or(camera.mirrored);
    if (options.up) camera.up = *options.up;
    if (options.aperture_radius) camera.aperture_radius = *options.aperture_radius;
    if (options.focus_distance) camera.focus_distance = options.focus_distance;
    return camera;
}

}  // namespace

std::optional<Camera> find_scene_camera(const Scene& scene, const CameraOptions& options) {
    if (options.index) {
        if (*options.index < scene.cameras.size()) return scene.cameras[*options.index];
        throw Error({"",
                     fmt::format("there is no camera {} among the scene's {}", *options.index, scene.cameras.size()),
                     "count them from 0"});
    }
    if (!options.choice) return scene.cameras.empty() ? std::nullopt : std::optional(scene.cameras.front());
    const auto named = std::ranges::find(scene.cameras, *options.choice, &Camera::name);
    if (named != scene.cameras.end()) return *named;
    const std::optional<int64_t> index = parse_integer(*options.choice);
    if (index && *index >= 0 && *index < std::ssize(scene.cameras)) return scene.cameras[*index];
    throw no_such_camera(scene, *options.choice);
}

Camera choose_camera(const Scene& scene, const CameraOptions& options, glm::ivec2 size) {
    const std::optional<Camera> own = find_scene_camera(scene, options);
    if (options.eye) return adjusted(placed_camera(own, options), options, size);
    return adjusted(own ? *own : framing_camera(scene, options, size), options, size);
}

Camera amend_camera(Camera saved, const Scene& scene, const CameraOptions& options, glm::ivec2 size) {
    if (options.choice) return adjusted(*find_scene_camera(scene, options), options, size);
    saved.eye = options.eye.value_or(saved.eye);
    saved.target = options.target.value_or(saved.target);
    return adjusted(saved, options, size);
}

bool lies_along(glm::dvec3 up, glm::dvec3 view) {
    return glm::length(glm::cross(glm::normalize(view), glm::normalize(up))) < 1e-9;
}

bool is_framed(const Scene& scene, const CameraOptions& options) { return !options.eye && scene.cameras.empty(); }

}  // namespace tintype
