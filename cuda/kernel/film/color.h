#pragma once

#include "kernel/film/layers.h"

namespace tintype::kernel {

/// Even and odd samples are summed apart. The halves are independent, so their difference measures the noise.
struct ColorPixel {
    static constexpr FilmSum kind = FilmSum::color;
    glm::dvec4 sum[2];  // premultiplied RGBA
    uint32_t count[2];  // leaves out samples that were not finite
};

TT_INLINE uint32_t count_of(const ColorPixel& pixel) { return pixel.count[0] + pixel.count[1]; }

TT_INLINE vec4 average_of(const ColorPixel& pixel) {
    const uint32_t count = count_of(pixel);
    return count == 0 ? vec4(0) : vec4((pixel.sum[0] + pixel.sum[1]) * (1.0 / count));
}

/// Both are premultiplied.
TT_INLINE vec4 over(vec4 front, vec4 back) { return front + (1 - front.w) * back; }

TT_INLINE bool is_kept(vec4 sample) {
    return is_finite(sample.x) && is_finite(sample.y) && is_finite(sample.z) && is_finite(sample.w);
}

struct AccumulateColor {
    FilmView film;
    BatchSamples samples;

    TT_INLINE void operator()(uint32_t index) const {
        const ListedPixel listed = samples.batch.at(index);
        ColorPixel pixel = samples.are_first ? ColorPixel{} : film.at<ColorPixel>(listed.pixel);
        const PixelSamples results = samples.of(index);
        for (uint32_t i = 0; i < results.count; ++i) {
            const vec4 result = results[i];
            if (!is_kept(result)) {
                increment_shared(samples.rejected);
            } else if ((listed.first_sample + i) % 2 == 0) {
                pixel.sum[0] += glm::dvec4(result);
                ++pixel.count[0];
            } else {
                pixel.sum[1] += glm::dvec4(result);
                ++pixel.count[1];
            }
        }
        film.at<ColorPixel>(listed.pixel) = pixel;
    }
};

}  // namespace tintype::kernel
