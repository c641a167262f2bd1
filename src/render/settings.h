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

/// Everything besides the scene that decides the value of a sample, and which pixels take one.
struct RenderSettings {
    Camera camera;
    glm::ivec2 resolution{1280, 720};
    std::optional<uint32_t> max_bounces;  // 0 is emission alone, 1 is direct light; unset leaves it to roulette
    uint64_t seed = 0;
    SamplerKind sampler = SamplerKind::sobol;
    PixelFilter filter = PixelFilter::gaussian;
    bool transparent = false;    // the camera sees no environment, and alpha is coverage
    bool repair_normals = true;  // see Scene::repair_normals
    bool adaptive = false;       // noisy pixels take more samples than others, which is slightly biased

    bool operator==(const RenderSettings&) const = default;
};

/// What a film gathers besides colour and counts. None of it changes the colour, or costs anything while it is off.
struct FilmLayers {
    bool surface = false;   // albedo, normal, position and depth: 80 bytes a pixel and a second camera ray a sample
    bool variance = false;  // 32 bytes a pixel
    uint32_t surface_samples = max_samples_per_pixel;  // a pixel's surface layers take no more, and cost no more time

    bool operator==(const FilmLayers&) const = default;
};

/// The pixels from `low` up to but not including `high`, counted from the top left.
struct PixelRegion {
    glm::ivec2 low{0}, high{0};

    bool operator==(const PixelRegion&) const = default;
};

}  // namespace tintype
