#pragma once

#include <string_view>

#include "image/texels/blocks.h"

namespace tintype {

enum class SampleType : uint8_t { byte, word, half, real };

/// How the texels of a file that is meant for a GPU lie in its bytes: in rows of blocks, or of plain samples.
struct TexelCoding {
    TexelBlock (*decode_block)(std::string_view) = nullptr;
    size_t block_bytes = 16;

    /// Without blocks, a letter for each sample of a texel: r, g, b, a, l for luminance, or x for one that is unused.
    std::string_view samples{};
    SampleType type = SampleType::byte;

    size_t sample_bytes() const;
    uint64_t stored_bytes(glm::ivec2 size) const;
    size_t decoded_pixel_bytes() const;

    /// Black and opaque, and of the depth that `decode` gives.
    Image blank(glm::ivec2 size) const;

    /// Writes a run of plain texels into `image`, from `start` rightwards. Channels that they lack stay as they are.
    void unpack(std::string_view bytes, Image& image, glm::ivec2 start) const;

    /// `bytes` must be `stored_bytes(size)` long.
    Image decode(std::string_view bytes, glm::ivec2 size) const;
};

constexpr TexelCoding plain_texels(std::string_view samples, SampleType type = SampleType::byte) {
    return {.samples = samples, .type = type};
}

}  // namespace tintype
