#pragma once

#include "kernel/film/layers.h"

namespace tintype::kernel {

/// Sums over camera rays. They have a count of their own, since they may start later or stop sooner than the colour.
struct SurfacePixel {
    static constexpr FilmSum kind = FilmSum::surface;
    glm::dvec3 albedo, normal, position;
    uint32_t count;
    uint32_t hits;  // those of `count` that met a surface
};

TT_INLINE vec4 surface_layer(const SurfacePixel& pixel, FilmLayer layer) {
    if (pixel.hits == 0) return vec4(0);
    const float coverage = static_cast<float>(pixel.hits) / static_cast<float>(pixel.count);
    if (layer == FilmLayer::albedo) return {vec3(pixel.albedo * (1.0 / pixel.count)), coverage};
    if (layer == FilmLayer::position) return {vec3(pixel.position / static_cast<double>(pixel.hits)), coverage};
    const auto depth = static_cast<float>(pixel.position.z / pixel.hits);
    const double length = glm::length(pixel.normal);
    return {length > 0 ? vec3(pixel.normal / length) : vec3(0), layer == FilmLayer::guide ? depth : coverage};
}

struct AccumulateSurface {
    FilmView film;
    BatchSamples samples;

    TT_INLINE void operator()(uint32_t index) const {
        SurfacePixel& stored = film.at<SurfacePixel>(samples.batch.at(index).pixel);
        if (!samples.are_first && stored.count >= samples.most_surfaces) return;
        SurfacePixel pixel = samples.are_first ? SurfacePixel{} : stored;
        for (uint32_t i = 0; i < samples.batch.sample_count && pixel.count < samples.most_surfaces; ++i) {
            const FirstSurface& surface = samples.surfaces[index * samples.batch.sample_count + i];
            ++pixel.count;
            if (!surface.found()) continue;
            pixel.albedo += glm::dvec3(surface.albedo);
            pixel.normal += glm::dvec3(surface.normal);
            pixel.position += glm::dvec3(surface.position);
            ++pixel.hits;
        }
        stored = pixel;
    }
};

}  // namespace tintype::kernel
