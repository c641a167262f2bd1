#pragma once

#include "kernel/film/noise.h"
#include "kernel/film/surface.h"
#include "kernel/film/variance.h"

// From the film's sums to the values that FilmLayer describes.

namespace tintype::kernel {

struct ResolveLayer {
    FilmView film;
    FilmLayer layer;
    NoiseScale scale;  // for the noise layer only
    vec4* pixels;

    TT_INLINE void operator()(uint32_t index) const { pixels[index] = value_at(index); }

private:
    TT_INLINE vec4 value_at(uint32_t index) const {
        switch (layer) {
            case FilmLayer::color: return average_of(film.at<ColorPixel>(index));
            case FilmLayer::variance: return {sample_variance(film.at<VariancePixel>(index)), 1};
            case FilmLayer::samples: return {vec3(static_cast<float>(count_of(film.at<ColorPixel>(index)))), 1};
            case FilmLayer::noise: return {vec3(noise_around({index % film.size.x, index / film.size.x})), 1};
            default: return surface_layer(film.at<SurfacePixel>(index), layer);
        }
    }

    /// One pixel's halves would give a map of speckles.
    TT_INLINE float noise_around(glm::uvec2 center) const {
        const glm::uvec2 low = glm::max(center, 1U) - 1U, high = glm::min(center + 2U, film.size);
        float sum = 0;
        for (uint32_t y = low.y; y < high.y; ++y) {
            for (uint32_t x = low.x; x < high.x; ++x) {
                sum += relative_variance(film.at<ColorPixel>(y * film.size.x + x),
                                         scale.weights(block_of(film.size, {x, y})));
            }
        }
        return sqrtf(sum / static_cast<float>((high.x - low.x) * (high.y - low.y)));
    }
};

}  // namespace tintype::kernel
