#include "cli/open_scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/choose_camera.h"
#include "cli/messages.h"
#include "import/import.h"

namespace tintype::cli {
namespace {

Scene load(const Options& options, Warnings& warnings) {
    Scene scene = options.scene ? load_scene(*options.scene, options.import, warnings) : builtin_scene();
    if (scene.objects.empty()) {
        warnings.add(
            {options.scene.value_or("").string(), "the scene has no surfaces, so only its environment is seen", ""});
    }
    if (options.environment) replace_environment(scene, *options.environment, warnings);
    return scene;
}

glm::ivec2 choose_resolution(const Scene& scene, const Options& options) {
    if (options.resolution) return *options.resolution;
    if (scene.hints.resolution) return *scene.hints.resolution;
    glm::ivec2 size = RenderSettings{}.resolution;
    if (const std::optional<Camera> camera = find_scene_camera(scene, options.camera); camera && camera->aspect) {
        size.x = static_cast<int>(std::clamp<double>(std::round(size.y * *camera->aspect), 1, max_image_side));
    }
    return size;
}

RenderSettings choose_settings(const Scene& scene, const Options& options) {
    const glm::ivec2 resolution = choose_resolution(scene, options);
    return {.camera = choose_camera(scene, options.camera, static_cast<double>(resolution.x) / resolution.y),
            .resolution = resolution,
            .max_bounces = options.max_bounces.value_or(scene.hints.max_bounces),
            .seed = options.seed,
            .sampler = options.sampler,
            .filter = options.filter.value_or(scene.hints.filter.value_or(RenderSettings{}.filter)),
            .transparent = options.transparent,
            .repair_normals = options.repair_normals.value_or(scene.repair_normals)};
}

Look choose_look(const RenderHints& hints, const Options& options) {
    return {.exposure = options.exposure.value_or(hints.exposure.value_or(Look{}.exposure)),
            .tone_map = options.tone_map.value_or(hints.tone_map.value_or(Look{}.tone_map))};
}

}  // namespace

OpenedScene open_scene(const Options& options) {
    Warnings warnings;
    OpenedScene opened{.scene = load(options, warnings),
                       .name = options.scene ? options.scene->filename().string() : "built-in scene"};
    opened.warnings = warnings.lines();
    opened.settings = choose_settings(opened.scene, options);
    opened.look = choose_look(opened.scene.hints, options);
    return opened;
}

void report_warnings(const OpenedScene& opened, const Options& options) {
    for (const std::string& warning : opened.warnings) print_warning(warning);
    enforce_strict(opened, options);
}

void enforce_strict(const OpenedScene& opened, const Options& options) {
    const size_t count = opened.warnings.size();
    if (!options.strict || count == 0) return;
    throw Error({opened.name, fmt::format("it has {} warning{}", count, count == 1 ? "" : "s"),
                 "mend the scene or leave out --strict"});
}

}  // namespace tintype::cli
