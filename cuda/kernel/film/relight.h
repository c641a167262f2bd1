#pragma once

#include "kernel/film/blur.h"
#include "kernel/film/passes.h"
#include "kernel/film/staged_light.h"
#include "kernel/film/variance.h"
#include "kernel/staging/backdrop.h"

namespace tintype::kernel {

/// Multiplies each light group by its gain, and makes the colour their sum again. The groups have no halves, so what
/// measures noise is scaled as the pixel is.
struct Relight {
    /// What it takes to follow the ratios of a stage too.
    struct Stage {
        Aligned4* sums = nullptr;  // as AccumulateStagedLight leaves them; null if there are no ratios to follow
        bool has_alpha;
        uint32_t backdrop_group;
        OpenFloorLight before, after;
    };

    FilmView film;
    uint32_t groups;
    vec3 gains[max_light_groups];
    Stage stage;

    TT_INLINE void operator()(uint32_t index) const {
        for (uint32_t group = 0; group < groups; ++group) light_of(group, index) *= glm::dvec3(gains[group]);
        if (stage.sums != nullptr) restage(index);
        glm::dvec3 after(0);
        for (uint32_t group = 0; group < groups; ++group) after += light_of(group, index);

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

private:
    TT_INLINE glm::dvec3& light_of(uint32_t group, uint32_t index) const {
        return film.records<GroupPixel>(sum_of_light_group(group))[index].sums[0];
    }

    /// The open floor's light is taken to be the same all over the part of the floor that a pixel sees.
    TT_INLINE void restage(uint32_t index) const {
        Aligned4* sums = stage.sums + size_t{index} * StagedLight::shadow_of(groups);
        const vec3 backdrop_gain = gains[stage.backdrop_group];
        vec4& wall = sums[StagedLight::wall].value;
        const float brighter = stage.after.white / stage.before.white;
        light_of(stage.backdrop_group, index) += glm::dvec3(vec3(wall) * (brighter - backdrop_gain));
        wall *= brighter;

        const vec4 caught = sums[StagedLight::place].value;
        if (!(caught.z > 0)) return;
        const vec3 before = stage.before.at(vec2(caught) / caught.z), after = stage.after.at(vec2(caught) / caught.z);
        const vec3 scale =
            stage.has_alpha ? vec3(luminance(before) / luminance(after)) : backdrop_gain * before / after;
        double more_alpha = 0;
        for (uint32_t group = 0; group < groups; ++group) {
            vec4& shadow = sums[StagedLight::shadow_of(group)].value;
            const vec3 gained = vec3(shadow) * gains[group], scaled = gained * scale;
            if (stage.has_alpha) more_alpha += luminance(scaled - vec3(shadow));
            if (!stage.has_alpha) light_of(group, index) += glm::dvec3(scaled - gained);
            shadow = vec4(scaled, 0);
        }
        ColorPixel& color = film.at<ColorPixel>(index);
        for (int half = 0; half < 2; ++half) color.sum[half].w += more_alpha * color.count[half] / count_of(color);
    }
};

}  // namespace tintype::kernel
