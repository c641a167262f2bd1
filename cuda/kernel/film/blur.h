#pragma once

#include "kernel/caustics/photon_map.h"
#include "kernel/film/noise.h"

// The estimate of the photons' blur, which docs/noise.md defines.

namespace tintype::kernel {

/// Those of a pixel's even and odd samples whose photons have the wide radius.
struct BlurPixel {
    static constexpr FilmSum kind = FilmSum::blur;
    double sum[2];  // of their luminances
    uint32_t count[2];
};

struct AccumulateBlur {
    FilmView film;
    BatchSamples samples;

    TT_INLINE void operator()(uint32_t index) const {
        const ListedPixel listed = samples.batch.at(index);
        BlurPixel pixel = samples.are_first ? BlurPixel{} : film.at<BlurPixel>(listed.pixel);
        const PixelSamples results = samples.of(index);
        for (uint32_t i = 0; i < results.count; ++i) {
            const vec4 result = results[i];
            const uint32_t sample = listed.first_sample + i;
            if (!is_kept(result) || !PhotonRadii::is_wide(sample)) continue;
            pixel.sum[sample % 2] += luminance(result);
            ++pixel.count[sample % 2];
        }
        film.at<BlurPixel>(listed.pixel) = pixel;
    }
};

/// The luminance that blur adds to one half of a pixel, with that half's noise. Where light varies smoothly, that is
/// 5/6 of the gap between the wide samples and the others, and at an edge it is more, so the gap itself stands for it.
/// The gap counts for less if the two kinds of sample are unequal in number.
TT_INLINE double blur_in_half(const ColorPixel& all, const BlurPixel& wide, int half) {
    const double count = all.count[half], sum = luminance(vec3(all.sum[half]));
    return count == 0 ? 0 : 4 * (count * wide.sum[half] - wide.count[half] * sum) / (count * count);
}

/// Sums the squared relative blur of each block's pixels. The noise of the two halves is independent, so their product
/// holds none of it on average.
struct MeasureBlur {
    FilmView film;
    NoiseScale scale;
    float* sums;

    TT_INLINE void operator()(uint32_t block) const {
        const double level = luminance(scale.levels[block].color), weight = 1 / (level * level + scale.floor);
        double sum = 0;
        for_each_in_block(film.size, block, [&](uint32_t index) {
            const ColorPixel& all = film.at<ColorPixel>(index);
            const BlurPixel& wide = film.at<BlurPixel>(index);
            // A glint that few samples have found would otherwise decide the figure, and by chance.
            sum += glm::clamp(weight * blur_in_half(all, wide, 0) * blur_in_half(all, wide, 1), -4.0, 4.0);
        });
        sums[block] = static_cast<float>(sum);
    }
};

}  // namespace tintype::kernel
