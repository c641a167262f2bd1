#pragma once

#include "kernel/film/layers.h"

namespace tintype::kernel {

/// A denoiser's guides: the surface that the camera sees once its ray has gone through glass and off mirrors.
struct SightPixel {
    static constexpr FilmSum kind = FilmSum::sight;
    glm::dvec3 albedo, normal;
    uint32_t count;

    TT_INLINE vec4 average(FilmLayer layer) const {
        return {count == 0 ? vec3(0) : vec3((layer == FilmLayer::seen_albedo ? albedo : normal) * (1.0 / count)), 1};
    }
};

struct AccumulateSight {
    FilmView film;
    BatchSamples samples;

    TT_INLINE void operator()(uint32_t index) const {
        SightPixel& stored = film.at<SightPixel>(samples.batch.at(index).pixel);
        SightPixel pixel = samples.are_first ? SightPixel{} : stored;
        for (uint32_t i = 0; i < samples.batch.sample_count && pixel.count < samples.most_surfaces; ++i) {
            const FirstSurface& surface = samples.surfaces[index * samples.batch.sample_count + i];
            ++pixel.count;
            if (!surface.found()) continue;
            pixel.albedo += glm::dvec3(surface.seen_albedo);
            pixel.normal += glm::dvec3(surface.seen_normal);
        }
        stored = pixel;
    }
};

}  // namespace tintype::kernel
