#pragma once

#include "kernel/lights/environment.h"

// The environment out of focus. Blurring it ahead of time keeps a sun from making the backdrop noisy.

namespace tintype::kernel {

/// Averages the environment's texels into a coarse image.
struct ShrinkEnvironment {
    static constexpr uint32_t width = 64, height = 32;

    EnvironmentView environment;
    Aligned4* coarse;

    TT_INLINE void operator()(uint32_t index) const {
        const glm::uvec2 taps = glm::uvec2(environment.size) / glm::uvec2(width, height) + 1U;
        const vec2 corner(index % width, index / width);
        vec3 sum(0);
        for (uint32_t i = 0; i < taps.x * taps.y; ++i) {
            const vec2 within = (vec2(i % taps.x, i / taps.x) + 0.5f) / vec2(taps);
            sum += read_environment(environment, (corner + within) / vec2(width, height), 1).radiance;
        }
        coarse[index] = {vec4(sum / static_cast<float>(taps.x * taps.y), 0)};
    }
};

/// Convolves that with a von Mises-Fisher lobe whose standard deviation is eight degrees.
struct BlurEnvironment {
    static constexpr uint32_t width = 256, height = 128;

    const Aligned4* coarse;
    Aligned4* blurred;

    TT_INLINE void operator()(uint32_t index) const {
        using Coarse = ShrinkEnvironment;
        constexpr float sharpness = 50, widest_latitude = 0.6f;
        const vec2 own = angles_of(index % width, index / width, {width, height}), own_polar = cosine_and_sine(own.y);
        vec4 sum(0);
        for (uint32_t row = 0; row < Coarse::height; ++row) {
            const float latitude = angles_of(0, row, {Coarse::width, Coarse::height}).y;
            if (fabsf(latitude - own.y) > widest_latitude) continue;
            const vec2 polar = cosine_and_sine(latitude);
            for (uint32_t column = 0; column < Coarse::width; ++column) {
                const float turn = angles_of(column, row, {Coarse::width, Coarse::height}).x - own.x;
                const float cosine = polar.x * own_polar.x + polar.y * own_polar.y * cosf(turn);
                sum += polar.y * expf(sharpness * (cosine - 1)) *
                       vec4(vec3(coarse[row * Coarse::width + column].value), 1);
            }
        }
        blurred[index] = {vec4(vec3(sum) / sum.w, 0)};
    }

private:
    /// Of a texel's centre: its longitude, and its angle from the pole.
    TT_INLINE static vec2 angles_of(uint32_t column, uint32_t row, vec2 size) {
        return (vec2(column, row) + 0.5f) / size * vec2(2 * pi, pi);
    }
};

}  // namespace tintype::kernel
