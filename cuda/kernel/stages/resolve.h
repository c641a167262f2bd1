#pragma once

#include "kernel/stages/noise.h"

// From the film's sums to the values that FilmLayer describes.

namespace tintype::kernel {

TT_INLINE bool has_layer(const FilmView& film, FilmLayer layer) {
    switch (layer) {
        case FilmLayer::color:
        case FilmLayer::samples:
        case FilmLayer::noise: return true;
        case FilmLayer::variance: return film.variance != nullptr;
        default: return film.surface != nullptr;
    }
}

TT_INLINE vec4 surface_layer(const SurfacePixel& pixel, FilmLayer layer) {
    if (pixel.hits == 0) return vec4(0);
    const float coverage = static_cast<float>(pixel.hits) / static_cast<float>(pixel.count);
    if (layer == FilmLayer::albedo) return {vec3(pixel.albedo * (1.0 / pixel.count)), coverage};
    const vec3 position(pixel.position * (1.0 / pixel.hits));
    if (layer == FilmLayer::position) return {position, coverage};
    if (layer == FilmLayer::depth) return {vec3(position.z), coverage};
    return {normalize_or(vec3(pixel.normal), vec3(0)), layer == FilmLayer::guide ? position.z : coverage};
}

/// Held to the range of a float, which the square of a finite sample can leave.
TT_INLINE vec3 sample_variance(const VariancePixel& pixel) {
    return pixel.freedom == 0 ? vec3(0) : vec3(glm::min(pixel.squares * (1.0 / pixel.freedom), glm::dvec3(3e38)));
}

struct ResolveLayer {
    FilmView film;
    FilmLayer layer;
    NoiseScale scale;  // for the noise layer only
    vec4* pixels;

    TT_INLINE void operator()(uint32_t index) const { pixels[index] = value_at(index); }

private:
    TT_INLINE vec4 value_at(uint32_t index) const {
        switch (layer) {
            case FilmLayer::color: return average_of(film.color[index]);
            case FilmLayer::variance: return {sample_variance(film.variance[index]), 1};
            case FilmLayer::samples: return {vec3(static_cast<float>(count_of(film.color[index]))), 1};
            case FilmLayer::noise: return {vec3(noise_around({index % film.size.x, index / film.size.x})), 1};
            default: return surface_layer(film.surface[index], layer);
        }
    }

    /// One pixel's halves would give a map of speckles.
    TT_INLINE float noise_around(glm::uvec2 center) const {
        const glm::uvec2 low = glm::max(center, 1U) - 1U, high = glm::min(center + 2U, film.size);
        float sum = 0;
        for (uint32_t y = low.y; y < high.y; ++y) {
            for (uint32_t x = low.x; x < high.x; ++x) {
                sum += relative_variance(film.color[y * film.size.x + x], scale.weights(block_of(film.size, {x, y})));
            }
        }
        return sqrtf(sum / static_cast<float>((high.x - low.x) * (high.y - low.y)));
    }
};

}  // namespace tintype::kernel
