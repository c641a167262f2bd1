#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "core/parallel.h"
#include "image/image.h"

// The codings in which a GPU stores 4 by 4 texels in 8 or 16 bytes, as the Khronos Data Format Specification gives
// them. Any bytes decode to something.

namespace tintype {

/// In rows, top row first.
using TexelBlock = std::array<glm::u8vec4, 16>;

TexelBlock decode_bc1(std::string_view block);
TexelBlock decode_bc2(std::string_view block);
TexelBlock decode_bc3(std::string_view block);
TexelBlock decode_bc4(std::string_view block);  // grey

/// These two hold a normal's x and y, and its z is worked out.
TexelBlock decode_bc5(std::string_view block);
TexelBlock decode_signed_bc5(std::string_view block);

TexelBlock decode_bc7(std::string_view block);
TexelBlock decode_uastc(std::string_view block);

inline glm::ivec2 blocks_across(glm::ivec2 size) { return (size + 3) / 4; }

/// `block_at(i)` gives the blocks in rows. Those at the right and the bottom may overhang.
template <class BlockAt>
ByteImage assemble_blocks(glm::ivec2 size, const BlockAt& block_at) {
    ByteImage image(size);
    const glm::ivec2 blocks = blocks_across(size);
    for_each_index(blocks.y, [&](size_t row) {
        const int top = 4 * static_cast<int>(row);
        for (int column = 0; column < blocks.x; ++column) {
            const TexelBlock block = block_at(row * blocks.x + column);
            for (int y = 0; y < std::min(4, size.y - top); ++y)
                std::copy_n(&block[4 * y], std::min(4, size.x - 4 * column), &image.at(4 * column, top + y));
        }
    });
    return image;
}

}  // namespace tintype
