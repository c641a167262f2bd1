#pragma once

#include "kernel/film_pixel.h"
#include "kernel/stages/state.h"

namespace tintype::kernel {

TT_INLINE vec4 average_of(const FilmPixel& pixel) {
    const uint32_t count = pixel.count[0] + pixel.count[1];
    return count == 0 ? vec4(0) : vec4((pixel.sum[0] + pixel.sum[1]) * (1.0 / count));
}

/// Adds a finished batch to the film, each pixel's samples in their own order: the sums do not depend on how the
/// samples were scheduled or cut into batches. A pixel's first sample replaces whatever was there.
struct AccumulateBatch {
    Batch batch;
    const Aligned4* results;
    FilmPixel* film;

    /// Returns how many samples were rejected.
    TT_INLINE uint32_t operator()(uint32_t index) const {
        FilmPixel& stored = film[batch.first_pixel + index];
        FilmPixel pixel = batch.first_sample == 0 ? FilmPixel{} : stored;
        uint32_t rejected = 0;
        for (uint32_t i = 0; i < batch.sample_count; ++i) {
            const Aligned4 result = results[index * batch.sample_count + i];
            const vec4 v = result.value;
            if (!(is_finite(v.x) && is_finite(v.y) && is_finite(v.z) && is_finite(v.w))) {
                ++rejected;
            } else if ((batch.first_sample + i) % 2 == 0) {
                pixel.sum[0] += glm::dvec4(v);
                ++pixel.count[0];
            } else {
                pixel.sum[1] += glm::dvec4(v);
                ++pixel.count[1];
            }
        }
        stored = pixel;
        return rejected;
    }
};

struct ResolveFilm {
    const FilmPixel* film;
    vec4* pixels;

    TT_INLINE void operator()(uint32_t index) const { pixels[index] = average_of(film[index]); }
};

}  // namespace tintype::kernel
