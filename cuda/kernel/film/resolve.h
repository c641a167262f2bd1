#pragma once

#include "kernel/film/noise.h"
#include "kernel/film/passes.h"
#include "kernel/film/sight.h"
#include "kernel/film/surface.h"
#include "kernel/film/variance.h"

// From the film's sums to the values that FilmLayer describes.

namespace tintype::kernel {

struct ResolveLayer {
    FilmView film;
    FilmLayer layer;
    NoiseScale scale;  // for the noise layer only
    vec4* pixels;
    uint32_t light_group = 0;  // for that layer only
    vec4 backdrop{0};          // which the colour is laid over

    TT_INLINE void operator()(uint32_t index) const { pixels[index] = value_at(index); }

    TT_INLINE vec4 value_at(uint32_t index) const {
        switch (layer) {
            case FilmLayer::color: return over(average_of(film.at<ColorPixel>(index)), backdrop);
            case FilmLayer::variance: return {sample_variance(film.at<VariancePixel>(index)), 1};
            case FilmLayer::samples: return {vec3(static_cast<float>(count_of(film.at<ColorPixel>(index)))), 1};
            case FilmLayer::noise: return {vec3(noise_around({index % film.size.x, index / film.size.x})), 1};
            case FilmLayer::albedo:
            case FilmLayer::normal:
            case FilmLayer::position:
            case FilmLayer::guide: return surface_layer(film.at<SurfacePixel>(index), layer);
            case FilmLayer::seen_albedo:
            case FilmLayer::seen_normal: return film.at<SightPixel>(index).average(layer);
            case FilmLayer::depth: return where_seen(film.records<float>(FilmSum::depth)[index]);
            case FilmLayer::object: return where_seen(film.records<float>(FilmSum::object)[index]);
            case FilmLayer::material: return where_seen(film.records<float>(FilmSum::material)[index]);
            case FilmLayer::uv: return {film.records<vec2>(FilmSum::uv)[index], 0, 1};
            case FilmLayer::world_normal: return {film.records<vec3>(FilmSum::world_normal)[index], 1};
            case FilmLayer::roughness: return {vec3(film.records<float>(FilmSum::roughness)[index]), 1};
            case FilmLayer::motion: return {film.records<vec2>(FilmSum::motion)[index], 0, 1};
            case FilmLayer::cryptomatte: return vec4(0);
            case FilmLayer::light_groups:
                return film.records<GroupPixel>(sum_of_light_group(light_group))[index].average();
            default: return film.records<PassesPixel>(FilmSum::passes)[index].average(LightPass::all_in(layer));
        }
    }

private:
    TT_INLINE static vec4 where_seen(float value) { return {vec3(value), value != 0 ? 1 : 0}; }

    /// One pixel's halves would give a map of speckles.
    TT_INLINE float noise_around(glm::uvec2 center) const {
        const glm::uvec2 low = glm::max(center, 1U) - 1U, high = glm::min(center + 2U, film.size);
        float sum = 0;
        for (uint32_t y = low.y; y < high.y; ++y) {
            for (uint32_t x = low.x; x < high.x; ++x) {
                sum +=
                    relative_variance(seen_at(film, y * film.size.x + x), scale.weights(block_of(film.size, {x, y})));
            }
        }
        return sqrtf(sum / static_cast<float>((high.x - low.x) * (high.y - low.y)));
    }
};

/// Writes the first few components of a layer with no gaps, as an array library wants them.
struct PackLayer {
    ResolveLayer layer;  // without pixels
    uint32_t first_pixel, components;
    bool as_integers;
    uint32_t* words;  // the bits of floats, or else whole numbers

    TT_INLINE void operator()(uint32_t index) const {
        const vec4 value = layer.value_at(first_pixel + index);
        TT_UNROLL
        for (uint32_t i = 0; i < 4; ++i) {
            if (i >= components) break;
            const float number = value[static_cast<int>(i)];
            words[size_t{index} * components + i] = as_integers ? static_cast<uint32_t>(number) : bits_of(number);
        }
    }
};

}  // namespace tintype::kernel
