#pragma once

#include "kernel/film/color.h"

// The stages of the noise estimate, which docs/noise.md defines. The image is cut into square blocks.

namespace tintype::kernel {

inline constexpr uint32_t noise_block_side = 8;

TT_INLINE ColorPixel seen_at(const FilmView& film, uint32_t index) {
    ColorPixel pixel = film.at<ColorPixel>(index);
    if (is_black(film.behind)) return pixel;
    TT_UNROLL
    for (int half = 0; half < 2; ++half)
        pixel.sum[half] += glm::dvec4(film.behind, 0) * (pixel.count[half] - pixel.sum[half].w);
    return pixel;
}

/// The variance of the pixel's average, by channel; zero if a half is empty.
TT_INLINE glm::dvec3 variance_from_halves(const ColorPixel& pixel) {
    const double even = pixel.count[0], odd = pixel.count[1];
    if (even == 0 || odd == 0) return glm::dvec3(0);
    const glm::dvec3 difference(pixel.sum[0] * odd - pixel.sum[1] * even);
    return difference * difference * (1 / (even * odd * (even + odd) * (even + odd)));
}

TT_INLINE glm::uvec2 blocks_across(glm::uvec2 size) { return (size + noise_block_side - 1U) / noise_block_side; }

TT_INLINE uint32_t block_of(glm::uvec2 size, glm::uvec2 pixel) {
    return pixel.y / noise_block_side * blocks_across(size).x + pixel.x / noise_block_side;
}

/// Calls `visit` with the index of each of the block's pixels that is inside the image.
template <class Visit>
TT_INLINE void for_each_in_block(glm::uvec2 size, uint32_t block, const Visit& visit) {
    const uint32_t columns = blocks_across(size).x;
    const glm::uvec2 low = glm::uvec2(block % columns, block / columns) * noise_block_side;
    const glm::uvec2 high = glm::min(low + noise_block_side, size);
    for (uint32_t y = low.y; y < high.y; ++y) {
        for (uint32_t x = low.x; x < high.x; ++x) visit(y * size.x + x);
    }
}

struct BlockLevel {
    vec3 color;     // the mean of its pixels
    float samples;  // that they have on average
    uint16_t pixels;
    uint16_t measurable;  // those with samples in both halves
};

struct LevelBlocks {
    FilmView film;
    BlockLevel* levels;

    TT_INLINE void operator()(uint32_t block) const {
        glm::dvec3 color(0);
        float samples = 0;
        uint16_t pixels = 0, measurable = 0;
        for_each_in_block(film.size, block, [&](uint32_t index) {
            const ColorPixel pixel = seen_at(film, index);
            color += glm::dvec3(average_of(pixel));
            samples += static_cast<float>(count_of(pixel));
            ++pixels;
            if (pixel.count[0] > 0 && pixel.count[1] > 0) ++measurable;
        });
        levels[block] = {vec3(color * (1.0 / pixels)), samples / pixels, pixels, measurable};
    }
};

/// What variances are relative to: the block's mean, which unlike a pixel's own value hardly depends on its luck.
struct NoiseScale {
    const BlockLevel* levels = nullptr;
    double floor = 1;  // added to the squared mean, so that near-black parts do not decide

    TT_INLINE glm::dvec3 weights(uint32_t block) const {
        const glm::dvec3 level(levels[block].color);
        return (1.0 / 3) / (level * level + floor);
    }
};

TT_INLINE float relative_variance(const ColorPixel& pixel, glm::dvec3 weights) {
    return static_cast<float>(glm::dot(variance_from_halves(pixel), weights));
}

/// Of its pixels' relative variances.
struct BlockNoise {
    float sum, greatest;
};

struct MeasureBlocks {
    FilmView film;
    NoiseScale scale;
    float ceiling;  // a pixel counts for no more
    BlockNoise* noise;

    TT_INLINE void operator()(uint32_t block) const {
        const glm::dvec3 weights = scale.weights(block);
        BlockNoise found{0, 0};
        for_each_in_block(film.size, block, [&](uint32_t index) {
            const float variance = lesser(ceiling, relative_variance(seen_at(film, index), weights));
            found = {found.sum + variance, greater(found.greatest, variance)};
        });
        noise[block] = found;
    }
};

/// Writes out the relative variances of some blocks, with zeros for pixels outside the image.
struct ListVariances {
    static constexpr uint32_t per_block = noise_block_side * noise_block_side;

    FilmView film;
    NoiseScale scale;
    const uint32_t* blocks;
    float* variances;

    TT_INLINE void operator()(uint32_t listed) const {
        const glm::dvec3 weights = scale.weights(blocks[listed]);
        uint32_t next = listed * per_block;
        for_each_in_block(film.size, blocks[listed], [&](uint32_t index) {
            variances[next++] = relative_variance(seen_at(film, index), weights);
        });
        while (next < (listed + 1) * per_block) variances[next++] = 0;
    }
};

}  // namespace tintype::kernel
