#pragma once

#include "kernel/film_pixel.h"
#include "kernel/stages/state.h"

// From a batch's results to the film. Each stage is called once for each of the batch's pixels, and takes its samples
// in their own order, so the sums do not depend on how the samples were scheduled or cut into batches.

namespace tintype::kernel {

/// A film in memory that its stages can read. A layer that is not gathered is null.
struct FilmView {
    glm::uvec2 size;
    const FilmPixel* color;
    const SurfacePixel* surface;
    const VariancePixel* variance;
};

TT_INLINE uint32_t count_of(const FilmPixel& pixel) { return pixel.count[0] + pixel.count[1]; }

TT_INLINE vec4 average_of(const FilmPixel& pixel) {
    const uint32_t count = count_of(pixel);
    return count == 0 ? vec4(0) : vec4((pixel.sum[0] + pixel.sum[1]) * (1.0 / count));
}

TT_INLINE bool is_kept(vec4 sample) {
    return is_finite(sample.x) && is_finite(sample.y) && is_finite(sample.z) && is_finite(sample.w);
}

struct AccumulateBatch {
    Batch batch;
    const Aligned4* results;
    FilmPixel* film;
    bool replace = false;  // these are the pixels' first samples: a restart does not clear the film

    /// Returns how many samples were rejected.
    TT_INLINE uint32_t operator()(uint32_t index) const {
        const ListedPixel listed = batch.at(index);
        FilmPixel pixel = replace ? FilmPixel{} : film[listed.pixel];
        uint32_t rejected = 0;
        for (uint32_t i = 0; i < batch.sample_count; ++i) {
            const Aligned4 result = results[index * batch.sample_count + i];
            if (!is_kept(result.value)) {
                ++rejected;
            } else if ((listed.first_sample + i) % 2 == 0) {
                pixel.sum[0] += glm::dvec4(result.value);
                ++pixel.count[0];
            } else {
                pixel.sum[1] += glm::dvec4(result.value);
                ++pixel.count[1];
            }
        }
        film[listed.pixel] = pixel;
        return rejected;
    }
};

/// Where a batch's first surfaces are to be summed.
struct SurfaceTarget {
    SurfacePixel* film;
    uint32_t most_samples;  // that a pixel takes
    bool replace;           // as in AccumulateBatch
};

/// Welford's update, which has to run before AccumulateBatch. Each of its terms is an unbiased estimate by itself, so
/// it may start at any sample.
struct AccumulateVariance {
    AccumulateBatch color;
    VariancePixel* variance;

    TT_INLINE void operator()(uint32_t index) const {
        const uint32_t at = color.batch.at(index).pixel;
        const FilmPixel before = color.replace ? FilmPixel{} : color.film[at];
        VariancePixel pixel = color.replace ? VariancePixel{} : variance[at];
        glm::dvec3 sum(before.sum[0] + before.sum[1]);
        double count = count_of(before);
        for (uint32_t i = 0; i < color.batch.sample_count; ++i) {
            const Aligned4 result = color.results[index * color.batch.sample_count + i];
            if (!is_kept(result.value)) continue;
            const glm::dvec3 sample(result.value), deviation = sample * count - sum;
            if (count > 0) {
                pixel.squares += deviation * deviation * (1 / (count * (count + 1)));
                ++pixel.freedom;
            }
            sum += sample;
            ++count;
        }
        variance[at] = pixel;
    }
};

}  // namespace tintype::kernel
