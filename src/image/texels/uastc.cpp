// UASTC: a subset of ASTC's 4 by 4 blocks in a simpler layout, with hints for transcoders that are skipped here.

#include <bit>
#include <span>

#include "image/texels/bit_reader.h"
#include "image/texels/blocks.h"
#include "image/texels/partition.h"

namespace tintype {
namespace {

constexpr auto halves = std::to_array<std::string_view>({
    "AaBbaabbaabbaabb", "AaaBaaabaaabaaab", "BAaabaaabaaabaaa", "AaaBaabbaabbabbb", "BbbbbbbAbbbabbaa",
    "AaBbabbbabbbbbbb", "BbbAbbaabaaaaaaa", "BbbbbbbAbbaabaaa", "AaaaaaaaaaaBaabb", "BbAabaaaaaaaaaaa",
    "AaaaaaaBabbbbbbb", "BbbbbbbbbbbAbaaa", "BbbAbaaaaaaaaaaa", "BbbbbbbbAaaaaaaa", "AaaaBbbbbbbbbbbb",
    "BbbbbbbbbbbbAaaa", "BAaabbbabbbbbbbb", "BbbbbbbbAbbbaaab", "ABbbaabbaaabaaaa", "AaBbaaabaaaaaaaa",
    "AaaaBaaabbaabbba", "BbbbbbbbAbbbaabb", "BAaabbaabbaabbba", "AaBbaaabaaabaaaa", "BbbbAbbbabbbaabb",
    "ABbaabbaabbaabba", "BbbbAaaaaaaabbbb", "BAbababababababa", "BbbbAaaabbbbaaaa", "BAabaabbabbabbaa",
});

constexpr auto halves_of_mode_7 = std::to_array<std::string_view>({
    "AaaaBbbbaaaaaaaa", "AaBaaabaaabaaaba", "BbAabbaabaaaaaaa", "AaaaaaaBaabbaabb", "BbbbbbbbAaaabbbb",
    "ABaaabaaabaaabaa", "AaaBaabbbbbbbbbb", "ABbbaabbaabbaabb", "BbAaaaaaaabbbbaa", "ABbbabbbaaaaaaaa",
    "AaaaaaaaBbbabbba", "BbAaaaaaaaaabbaa", "ABbbaabbaaaaaaaa", "AaaaaaaBbbbbbbbb", "BbbbbbbbbbbbAbba",
    "BbAabbaabbaabaaa", "BbbbbbbbbAaabaaa", "AaBbabbabbaabaaa", "BbbbAbbbaaaaaaaa",
});

constexpr auto thirds = std::to_array<std::string_view>({
    "AaaaaaaaBbCcbbcc",
    "BbbbbbbbAaaaCccc",
    "BbbbAaaaaaaaCccc",
    "BbbbCcccAaaaaaaa",
    "BbCAbbcabbcabbca",
    "ABbCabbcabbcabbc",
    "ACBbacbbacbbacbb",
    "CAaacaaacBbbcbbb",
    "CABccabccabccabc",
    "BbbbAaaaCcccbbbb",
    "AaCcaaBbaabbaacc",
});

struct Mode {
    uint32_t code;
    int code_bits, hint_bits;
    int channels;       // 2 is luminance and alpha
    int endpoint_bits;  // below a digit
    int radix;          // of that digit; 1 if there is none
    int weight_bits;
    int planes = 1;  // of weights: a second is for one channel alone
    int subsets = 1;
    std::span<const std::string_view> partitions{};
};

constexpr uint32_t solid_code = 0x17;
constexpr int solid_code_bits = 5;

/// Modes 0 to 7 and 9 to 18.
constexpr auto modes = std::to_array<Mode>({
    {0x01, 4, 15, 3, 6, 3, 4},
    {0x35, 6, 15, 3, 8, 1, 2},
    {0x1d, 5, 15, 3, 4, 1, 3, 1, 2, halves},
    {0x03, 5, 15, 3, 2, 3, 2, 1, 3, thirds},
    {0x13, 5, 15, 3, 3, 5, 2, 1, 2, halves},
    {0x0b, 5, 15, 3, 8, 1, 3},
    {0x1b, 5, 15, 3, 5, 5, 2, 2},
    {0x07, 5, 15, 3, 3, 5, 2, 1, 2, halves_of_mode_7},
    {0x0f, 5, 23, 4, 4, 1, 2, 1, 2, halves},
    {0x02, 3, 17, 4, 4, 3, 4},
    {0x00, 2, 17, 4, 4, 3, 2, 2},
    {0x06, 3, 17, 4, 6, 3, 3},
    {0x1f, 5, 23, 4, 8, 1, 1, 2},
    {0x0d, 5, 23, 4, 8, 1, 2},
    {0x05, 7, 23, 2, 8, 1, 4},
    {0x15, 6, 23, 2, 8, 1, 2, 1, 2, halves},
    {0x25, 6, 23, 2, 8, 1, 2, 2},
    {0x09, 4, 15, 3, 5, 1, 5},
});

TexelBlock filled_with(glm::u8vec4 color) {
    TexelBlock texels;
    texels.fill(color);
    return texels;
}

/// ASTC's rule. The lowest bit mirrors the value about the middle, the other bits place it coarsely, and the digit
/// finely.
int unquantize(uint32_t digit, uint32_t low, int bits) {
    const uint32_t x = low >> 1;
    const std::array<uint32_t, 5> coarse{278 * x, x << 7 | x << 1 | x >> 1, x << 6 | x, x << 5 | x >> 3,
                                         x << 4 | x >> 4};
    constexpr std::array<uint32_t, 5> step{93, 26, 22, 6, 5};
    const uint32_t value = (coarse[bits - 2] + digit * step[bits - 2]) >> 2;
    return static_cast<int>(low % 2 == 0 ? value : 255 - value);
}

/// Two for each subset.
using Endpoints = std::array<glm::ivec4, 6>;

Endpoints read_endpoints(BitReader& bits, const Mode& mode) {
    const int count = 2 * mode.subsets * mode.channels, digits_per_pack = mode.radix == 3 ? 5 : 3;
    std::array<uint32_t, 18> digits{};
    for (int first = 0; first < count; first += digits_per_pack) {
        const int end = std::min(first + digits_per_pack, count);
        uint32_t choices = 1;
        for (int i = first; i < end; ++i) choices *= mode.radix;
        uint32_t pack = bits.take(std::bit_width(choices - 1));
        for (int i = first; i < end; ++i, pack /= mode.radix) digits[i] = pack % mode.radix;
    }

    Endpoints ends;
    ends.fill(glm::ivec4(255));
    for (int i = 0; i < count; ++i) {
        const uint32_t low = bits.take(mode.endpoint_bits);
        const int subset = i / 2 / mode.channels, channel = i / 2 % mode.channels;
        ends[2 * subset + i % 2][channel] = mode.radix == 1 ? replicate_bits(low, mode.endpoint_bits, 8)
                                                            : unquantize(digits[i], low, mode.endpoint_bits);
    }
    if (mode.channels == 2) {
        for (glm::ivec4& end : ends) end = {end.x, end.x, end.x, end.y};
    }
    return ends;
}

}  // namespace

TexelBlock decode_uastc(std::string_view block) {
    constexpr glm::u8vec4 error_color(255, 0, 255, 255);
    BitReader bits(block);
    if (BitReader(block).take(solid_code_bits) == solid_code) {
        bits.take(solid_code_bits);
        return filled_with({bits.take(8), bits.take(8), bits.take(8), bits.take(8)});
    }
    const auto* mode =
        std::ranges::find_if(modes, [&](const Mode& m) { return BitReader(block).take(m.code_bits) == m.code; });
    if (mode == modes.end()) return filled_with(error_color);
    bits.take(mode->code_bits + mode->hint_bits);

    Partition partition;
    if (mode->subsets > 1) {
        const uint32_t pattern = bits.take(std::bit_width(mode->partitions.size()));
        if (pattern >= mode->partitions.size()) return filled_with(error_color);
        partition = {mode->partitions[pattern]};
    }
    const int lone_channel = mode->planes == 2 && mode->channels > 2 ? static_cast<int>(bits.take(2)) : 3;
    const Endpoints ends = read_endpoints(bits, *mode);

    TexelBlock texels;
    for (int i = 0; i < 16; ++i) {
        const auto take_weight = [&] {
            const uint32_t index = bits.take(partition.index_bits(i, mode->weight_bits));
            const int weight = replicate_bits(index, mode->weight_bits, 6);
            return weight > 32 ? weight + 1 : weight;
        };
        glm::ivec4 weight(take_weight());
        if (mode->planes == 2) weight[lone_channel] = take_weight();
        const int first = 2 * partition.subset(i);
        texels[i] = (257 * ((64 - weight) * ends[first] + weight * ends[first + 1]) + 32) / (64 * 256);
    }
    return texels;
}

}  // namespace tintype
