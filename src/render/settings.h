#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>

#include "kernel/models.h"
#include "scene/camera.h"

namespace tintype {

inline constexpr int max_image_side = 32768;
inline constexpr uint64_t max_image_pixels = uint64_t{1} << 28;
inline constexpr uint32_t max_samples_per_pixel = 0x7fffffff;

/// Everything besides the scene that decides the value of a sample.
struct RenderSettings {
    Camera camera;
    glm::ivec2 resolution{1280, 720};
    std::optional<uint32_t> max_bounces;  // 0 is emission alone, 1 is direct light; unset leaves it to roulette
    uint64_t seed = 0;
    SamplerKind sampler = SamplerKind::sobol;
    PixelFilter filter = PixelFilter::gaussian;
    bool transparent = false;    // the camera sees no environment, and alpha is coverage
    bool repair_normals = true;  // see Scene::repair_normals

    bool operator==(const RenderSettings&) const = default;
};

}  // namespace tintype
