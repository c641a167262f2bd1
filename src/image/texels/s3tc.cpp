// BC1 to BC5: a line between two values, and each texel's step along it.

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "image/texels/bit_reader.h"
#include "image/texels/blocks.h"

namespace tintype {
namespace {

glm::vec4 unpack_565(uint32_t color) {
    return glm::vec4(glm::vec3(color >> 11, color >> 5 & 63, color & 31) / glm::vec3(31, 63, 31), 1) * 255.0f;
}

/// In BC1 alone, ends in rising order give up one step for a transparent texel.
TexelBlock decode_colors(std::string_view block, bool may_have_holes) {
    BitReader bits(block);
    const uint32_t first = bits.take(16), second = bits.take(16);
    const glm::vec4 a = unpack_565(first), b = unpack_565(second);
    const std::array palette = may_have_holes && first <= second
                                   ? std::array{a, b, (a + b) / 2.0f, glm::vec4(0)}
                                   : std::array{a, b, (2.0f * a + b) / 3.0f, (a + 2.0f * b) / 3.0f};
    TexelBlock texels;
    for (glm::u8vec4& texel : texels) texel = palette[bits.take(2)] + 0.5f;
    return texels;
}

/// From 0 to 1, even if the block's own range is from -1 to 1.
std::array<float, 16> decode_channel(std::string_view block, bool is_signed = false) {
    BitReader bits(block);
    const auto take_end = [&] {
        const uint32_t byte = bits.take(8);
        return is_signed ? std::max(static_cast<int8_t>(byte) + 127, 0) / 254.0f : byte / 255.0f;
    };
    const float a = take_end(), b = take_end();
    std::array<float, 8> palette{a, b, 0, 0, 0, 0, 0, 1};
    const int steps = a > b ? 7 : 5;
    for (int i = 1; i < steps; ++i) palette[i + 1] = std::lerp(a, b, static_cast<float>(i) / steps);
    std::array<float, 16> values{};
    for (float& value : values) value = palette[bits.take(3)];
    return values;
}

TexelBlock decode_normals(std::string_view block, bool is_signed) {
    const std::array x = decode_channel(block, is_signed), y = decode_channel(block.substr(8), is_signed);
    TexelBlock texels;
    for (size_t i = 0; i < texels.size(); ++i) {
        const glm::vec2 across = 2.0f * glm::vec2(x[i], y[i]) - 1.0f;
        const float z = std::sqrt(std::max(1 - glm::dot(across, across), 0.0f));
        texels[i] = glm::vec4(x[i], y[i], (z + 1) / 2, 1) * 255.0f + 0.5f;
    }
    return texels;
}

}  // namespace

TexelBlock decode_bc1(std::string_view block) { return decode_colors(block, true); }

TexelBlock decode_bc2(std::string_view block) {
    TexelBlock texels = decode_colors(block.substr(8), false);
    BitReader alphas(block);
    for (glm::u8vec4& texel : texels) texel.a = replicate_bits(alphas.take(4), 4, 8);
    return texels;
}

TexelBlock decode_bc3(std::string_view block) {
    TexelBlock texels = decode_colors(block.substr(8), false);
    const std::array alphas = decode_channel(block);
    for (size_t i = 0; i < texels.size(); ++i) texels[i].a = std::lround(alphas[i] * 255);
    return texels;
}

TexelBlock decode_bc4(std::string_view block) {
    TexelBlock texels;
    std::ranges::transform(decode_channel(block), texels.begin(),
                           [](float grey) { return glm::u8vec4(glm::vec4(grey, grey, grey, 1) * 255.0f + 0.5f); });
    return texels;
}

TexelBlock decode_bc5(std::string_view block) { return decode_normals(block, false); }
TexelBlock decode_signed_bc5(std::string_view block) { return decode_normals(block, true); }

}  // namespace tintype
