#pragma once

#include "kernel/film/blur.h"
#include "kernel/film/passes.h"
#include "kernel/film/variance.h"

namespace tintype::kernel {

/// Multiplies each light group by its gain, and makes the colour their sum again. The groups have no halves, so what
/// measures noise is scaled as the pixel is.
struct Relight {
    FilmView film;
    uint32_t groups;
    vec3 gains[max_light_groups];

    TT_INLINE void operator()(uint32_t index) const {
        glm::dvec3 after(0);
        for (uint32_t group = 0; group < groups; ++group) {
            glm::dvec3& sum = film.records<GroupPixel>(sum_of_light_group(group))[index].sums[0];
            sum *= glm::dvec3(gains[group]);
            after += sum;
        }
        ColorPixel& color = film.at<ColorPixel>(index);
        const glm::dvec3 before(color.sum[0] + color.sum[1]);
        glm::dvec3 ratio(1);
        TT_UNROLL
        for (int i = 0; i < 3; ++i) {
            if (before[i] != 0) ratio[i] = after[i] / before[i];
        }
        for (glm::dvec4& half : color.sum) half *= glm::dvec4(ratio, 1);
        if (film.has(FilmSum::variance)) film.at<VariancePixel>(index).squares *= ratio * ratio;
        if (!film.has(FilmSum::blur) || !(luminance(vec3(before)) > 0)) return;
        for (double& half : film.at<BlurPixel>(index).sum) half *= luminance(vec3(after)) / luminance(vec3(before));
    }
};

}  // namespace tintype::kernel
