#pragma once

#include "kernel/film/color.h"

namespace tintype::kernel {

/// The variance of one sample is `squares` / `freedom`.
struct VariancePixel {
    static constexpr FilmSum kind = FilmSum::variance;
    glm::dvec3 squares;  // of the samples' deviations from their mean
    uint32_t freedom;    // one less than the pixel's count, unless the layer was started later
};

/// Held to the range of a float, which the square of a finite sample can leave.
TT_INLINE vec3 sample_variance(const VariancePixel& pixel) {
    return pixel.freedom == 0 ? vec3(0) : vec3(glm::min(pixel.squares * (1.0 / pixel.freedom), glm::dvec3(3e38)));
}

/// Welford's update, which reads the colour as it was before the batch. Each of its terms is an unbiased estimate by
/// itself, so it may start at any sample.
struct AccumulateVariance {
    FilmView film;
    BatchSamples samples;

    TT_INLINE void operator()(uint32_t index) const {
        const uint32_t at = samples.batch.at(index).pixel;
        const ColorPixel before = samples.are_first ? ColorPixel{} : film.at<ColorPixel>(at);
        VariancePixel pixel = samples.are_first ? VariancePixel{} : film.at<VariancePixel>(at);
        glm::dvec3 sum(before.sum[0] + before.sum[1]);
        double count = count_of(before);
        const PixelSamples results = samples.of(index);
        for (uint32_t i = 0; i < results.count; ++i) {
            const vec4 result = results[i];
            if (!is_kept(result)) continue;
            const glm::dvec3 sample(result), deviation = sample * count - sum;
            if (count > 0) {
                pixel.squares += deviation * deviation * (1 / (count * (count + 1)));
                ++pixel.freedom;
            }
            sum += sample;
            ++count;
        }
        film.at<VariancePixel>(at) = pixel;
    }
};

/// When two films are merged, the gap between their means is one more deviation: Chan, Golub and LeVeque (1979).
inline void add_gap_between_means(const FilmView& sum, const FilmView& more, uint32_t pixel) {
    const ColorPixel &a = sum.at<ColorPixel>(pixel), &b = more.at<ColorPixel>(pixel);
    const double m = count_of(a), n = count_of(b);
    if (m == 0 || n == 0) return;
    const glm::dvec3 gap((a.sum[0] + a.sum[1]) / m - (b.sum[0] + b.sum[1]) / n);
    sum.at<VariancePixel>(pixel).squares += gap * gap * (m * n / (m + n));
    ++sum.at<VariancePixel>(pixel).freedom;
}

}  // namespace tintype::kernel
