#pragma once

#include "kernel/records.h"

// What a denoiser that knows no alpha needs done before and after it.

namespace tintype::kernel {

/// Gives the denoised colour its alpha back, and takes away the faint haze that it has where there is nothing.
struct RestoreCoverage {
    const vec4 *noisy, *denoised;
    vec4* result;

    TT_INLINE void operator()(uint32_t index) const {
        constexpr float least_alpha = 1e-5f;  // above the rounding of a floor without a shadow
        const vec4 before = noisy[index];
        result[index] =
            vec3(before) == vec3(0) && before.w < least_alpha ? before : vec4(vec3(denoised[index]), before.w);
    }
};

/// Makes a grey picture of how much of the backdrop shows.
struct PaintClearness {
    vec4* pixels;

    TT_INLINE void operator()(uint32_t index) const { pixels[index] = {vec3(greater(1 - pixels[index].w, 0)), 1}; }
};

/// The network shifts a flat area by a percent or so, and takes no notice of an outline's exact coverage. So its
/// clearness is trusted only as far as the pixels around differ among themselves.
struct RestoreAlpha {
    glm::ivec2 size;
    const vec4 *noisy, *denoised;
    vec4* result;

    TT_INLINE void operator()(uint32_t index) const {
        const glm::ivec2 center(index % size.x, index / size.x);
        float least = noisy[index].y, most = least;
        for (int i = 0; i < 25; ++i) {
            const glm::ivec2 at = glm::clamp(center + glm::ivec2(i % 5, i / 5) - 2, glm::ivec2(0), size - 1);
            least = lesser(least, noisy[at.y * size.x + at.x].y);
            most = greater(most, noisy[at.y * size.x + at.x].y);
        }
        result[index].w = 1 - glm::clamp(denoised[index].y, least, most);
    }
};

struct CopyPixels {
    const vec4* from;
    vec4* to;

    TT_INLINE void operator()(uint32_t index) const { to[index] = from[index]; }
};

}  // namespace tintype::kernel
