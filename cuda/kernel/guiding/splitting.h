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

    const Tile* tiles = nullptr;  // null if it is the same all over the image
    uint32_t width = 0, tile_side = 0, tiles_across = 0;
    uint32_t everywhere = 1;  // the count in that case

    bool splits() const { return tiles != nullptr || everywhere > 1; }

    /// If there are tiles.
    TT_INLINE PixelPaths of(uint32_t pixel) const {
        const uint32_t x = pixel % width, y = pixel / width;
        const auto [corner, row] = tiles[y / tile_side * tiles_across + x / tile_side];
        return {corner.first + y % tile_side * row + x % tile_side * corner.count, corner.count};
    }

    /// Of a batch's pixel number `index`, counting from the batch's first path.
    TT_INLINE PixelPaths within(const Batch& batch, uint32_t index) const {
        if (tiles == nullptr) return {index * everywhere, everywhere};
        const PixelPaths own = of(batch.first_pixel + index);
        return {own.first - of(batch.first_pixel).first, own.count};
    }
};

/// Writes the part of that list that a batch needs, a pixel at a time.
struct ListPaths {
    SplitMap map;
    Batch batch;
    ListedPixel* list;

    TT_INLINE void operator()(uint32_t index) const {
        const auto [first, count] = map.within(batch, index);
        const uint32_t pixel = batch.at(index).pixel;
        for (uint32_t part = 0; part < count; ++part) list[first + part] = {SplitPixel::of(pixel, part), 0};
    }
};

}  // namespace tintype::kernel
