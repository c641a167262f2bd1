#include "render/scene_settings.h"

#include <algorithm>
#include <cmath>

namespace tintype {

glm::ivec2 resolution_of(const Scene& scene, const std::optional<Camera>& camera) {
    if (scene.hints.resolution) return *scene.hints.resolution;
    glm::ivec2 size = RenderSettings{}.resolution;
    if (camera && camera->aspect) {
        size.x = static_cast<int>(std::clamp<double>(std::round(size.y * *camera->aspect), 1, max_image_side));
    }
    return size;
}

RenderSettings settings_of(const Scene& scene, const Camera& camera, glm::ivec2 resolution) {
    const RenderSettings usual;
    const RenderHints& hints = scene.hints;
    return {.camera = camera,
            .resolution = resolution,
            .max_bounces = hints.max_bounces,
            .seed = hints.seed.value_or(usual.seed),
            .sampler = hints.sampler.value_or(usual.sampler),
            .filter = hints.filter.value_or(usual.filter),
            .transparent = hints.transparent.value_or(usual.transparent),
            .repair_normals = scene.repair_normals};
}

Look look_of(const Scene& scene) {
    const Look usual;
    return {.exposure = scene.hints.exposure.value_or(usual.exposure),
            .tone_map = scene.hints.tone_map.value_or(usual.tone_map)};
}

}  // namespace tintype
