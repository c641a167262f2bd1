#pragma once

#include "kernel/stages/state.h"

// Where an image is much noisier than elsewhere, each sample is the mean of several paths.

namespace tintype::kernel {

/// The places of one pixel's paths in a list of those of all the pixels, in order.
struct PixelPaths {
    uint32_t first, count;
};

/// How many paths the samples of each pixel have. That is the same all over a square tile.
struct SplitMap {
    struct Tile {
        PixelPaths corner;
        uint32_t row;  // the paths in a whole row of the image
    };

    const Tile* tiles = nullptr;  // null if every sample is one path
    uint32_t width = 0, tile_side = 0, tiles_across = 0;

    TT_INLINE PixelPaths of(uint32_t pixel) const {
        if (tiles == nullptr) return {pixel, 1};
        const uint32_t x = pixel % width, y = pixel / width;
        const auto [corner, row] = tiles[y / tile_side * tiles_across + x / tile_side];
        return {corner.first + y % tile_side * row + x % tile_side * corner.count, corner.count};
    }
};

/// Writes that list, a pixel at a time.
struct ListPaths {
    SplitMap map;
    ListedPixel* list;

    TT_INLINE void operator()(uint32_t pixel) const {
        const auto [first, count] = map.of(pixel);
        for (uint32_t part = 0; part < count; ++part) list[first + part] = {SplitPixel::of(pixel, part), 0};
    }
};

}  // namespace tintype::kernel
