// BC7: up to three lines through RGBA, each for the texels of one subset.

#include <bit>

#include "image/texels/bit_reader.h"
#include "image/texels/blocks.h"
#include "image/texels/partition.h"

namespace tintype {
namespace {

struct Mode {
    int subsets;
    int partition_bits, rotation_bits, swap_bits;
    int color_bits, alpha_bits;
    int low_bits_per_subset;  // the specification's P-bits: one for each end, one for both, or none
    int index_bits, second_index_bits;
};

constexpr auto modes = std::to_array<Mode>({
    {3, 4, 0, 0, 4, 0, 2, 3, 0},
    {2, 6, 0, 0, 6, 0, 1, 3, 0},
    {3, 6, 0, 0, 5, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 2, 2, 0},
    {1, 0, 2, 1, 5, 6, 0, 2, 3},
    {1, 0, 2, 0, 7, 8, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 2, 4, 0},
    {2, 6, 0, 0, 5, 5, 2, 2, 0},
});

constexpr auto two_subsets = std::to_array<std::string_view>({
    "AabbaabbaabbaabB", "AaabaaabaaabaaaB", "AbbbabbbabbbabbB", "AaabaabbaabbabbB", "AaaaaaabaaabaabB",
    "AabbabbbabbbbbbB", "AaabaabbabbbbbbB", "AaaaaaabaabbabbB", "AaaaaaaaaaabaabB", "AabbabbbbbbbbbbB",
    "AaaaaaababbbbbbB", "AaaaaaaaaaababbB", "AaababbbbbbbbbbB", "AaaaaaaabbbbbbbB", "AaaabbbbbbbbbbbB",
    "AaaaaaaaaaaabbbB", "AaaabaaabbbabbbB", "AbBbaaabaaaaaaaa", "AaaaaaaaBaaabbba", "AbBbaabbaaabaaaa",
    "AaBbaaabaaaaaaaa", "AaaabaaaBbaabbba", "AaaaaaaaBaaabbaa", "AbbbaabbaabbaaaB", "AaBbaaabaaabaaaa",
    "AaaabaaaBaaabbaa", "AbBaabbaabbaabba", "AaBbabbaabbabbaa", "AaababbbBbbabaaa", "AaaabbbbBbbbaaaa",
    "AbBbaaabbaaabbba", "AaBbbaabbaabbbaa", "AbababababababaB", "AaaabbbbaaaabbbB", "AbabbaBaababbaba",
    "AabbaabbBbaabbaa", "AaBbbbaaaabbbbaa", "AbabababBabababa", "AbbabaababbabaaB", "AbabbabababaabaB",
    "AbBbaabbbbaabbba", "AaabaabbBbaabaaa", "AaBbaabaabaabbaa", "AaBbbabbbbabbbaa", "AbBabaabbaababba",
    "AabbbbaabbaaaabB", "AbbaabbabaabbaaB", "AaaaabBaabbaaaaa", "AbaabbBaabaaaaaa", "AaBaabbbaabaaaaa",
    "AaaaaaBaabbbaaba", "AaaaabaaBbbaabaa", "AbbabbaabaabaabB", "AabbabbabbaabaaB", "AbBaaabbbaabbbaa",
    "AaBbbaabbbaaabba", "AbbabbaabbaabaaB", "AbbaaabbaabbbaaB", "AbbbbbbabaaaaaaB", "AaabbaaabbbaabbB",
    "AaaabbbbaabbaabB", "AaBbaabbbbbbaaaa", "AaBaaababbbabbba", "AbaaabaaabbbabbB",
});

constexpr auto three_subsets = std::to_array<std::string_view>({
    "AabBaabbaccbcccC", "AaaBaabbCcbbcccb", "AaaacaabCcbbccbB", "AccCaaccaabbabbB", "AaaaaaaaBbccbbcC",
    "AabBaabbaaccaacC", "AacCaaccbbbbbbbB", "AabbaabbCcbbccbB", "AaaaaaaaBbbbcccC", "AaaabbbbBbbbcccC",
    "AaaabbBbcccccccC", "AabcaaBcaabcaabC", "AbbcabBcabbcabbC", "AbccaBccabccabcC", "AabBabbcbbccbccC",
    "AabBcaabCcaaccca", "AaaBaabbabbcbbcC", "AbbBaabbCaabccaa", "AaaabbccBbccbbcC", "AacCaaccaaccbbbB",
    "AbbBabbbacccaccC", "AaaBaaabCccbcccb", "AaaaaaBbabccabcC", "AaaabbaaCcBaccba", "AbcCaBccaabbaaaa",
    "AabcaabcBbcccccC", "AbbabcCbBccbabba", "AaaaabBabcCbbccb", "AaccbbacBbacaacC", "AbbaaBbacaaccccC",
    "AabbabccabCcaabB", "AaaacaaaCcbbcccB", "AaaaaaacBbccbccC", "AccCaaccaabcaabB", "AabBaabcaaccaccC",
    "AbcaaBcaabCaabca", "AaaabbBbccCcaaaa", "AbcabcabCaBcabca", "AbcacabcBCababca", "AabbccaabbCcaabB",
    "AabbbbCcccaaaabB", "AbaBababcccccccC", "AaaaaaaaCbcbcbcB", "AaccbBccaaccbbcC", "AacCaabbaaccaabB",
    "AccabcCbaccabccB", "AbabccCcccccabaB", "AaaacbcbCbcbcbcB", "AbaBababababcccC", "AccCabbbacccabbB",
    "AaacbBbcaaacbbbC", "AaaacBbccbbccbbC", "AcccaBbbabbbaccC", "AaacbbbcBbbcaaaC", "AbbaaBbaabbacccC",
    "AaaaaaaacbBccbbC", "AbbaaBbacccccccC", "AaccaabbaaBbaacC", "AaccbbccBbccaacC", "AaaaaaaaaaaacBbC",
    "AaaCaaabaaacaaaB", "AcccbcccacccBccC", "AbaBcccccccccccC", "AbbBcabbCcabccca",
});

/// Two for each subset.
using Endpoints = std::array<glm::ivec4, 6>;

Endpoints read_endpoints(BitReader& bits, const Mode& mode) {
    Endpoints ends{};
    glm::ivec4 depth(mode.color_bits, mode.color_bits, mode.color_bits, mode.alpha_bits);
    for (int channel = 0; channel < 4; ++channel) {
        for (int end = 0; end < 2 * mode.subsets; ++end) ends[end][channel] = bits.take(depth[channel]);
    }
    if (mode.low_bits_per_subset > 0) {
        for (int end = 0, low = 0; end < 2 * mode.subsets; ++end) {
            if (end % 2 < mode.low_bits_per_subset) low = bits.take(1);
            ends[end] = 2 * ends[end] + low;
        }
        depth += 1;
    }
    for (glm::ivec4& end : ends) {
        for (int channel = 0; channel < 3; ++channel) end[channel] = replicate_bits(end[channel], depth[channel], 8);
        end.a = mode.alpha_bits > 0 ? replicate_bits(end.a, depth.a, 8) : 255;
    }
    return ends;
}

/// In 64ths.
std::array<int, 16> read_weights(BitReader& bits, int depth, Partition partition) {
    const int last = (1 << depth) - 1;
    std::array<int, 16> weights{};
    for (int i = 0; i < 16; ++i) weights[i] = (64 * bits.take(partition.index_bits(i, depth)) + last / 2) / last;
    return weights;
}

}  // namespace

TexelBlock decode_bc7(std::string_view block) {
    const int number = std::countr_zero(static_cast<uint8_t>(block.front()));
    if (number == std::ssize(modes)) return {};
    const Mode& mode = modes[number];
    BitReader bits(block);
    bits.take(number + 1);
    const uint32_t pattern = bits.take(mode.partition_bits), rotation = bits.take(mode.rotation_bits);
    const bool swapped = bits.take(mode.swap_bits) != 0;
    const Partition partition =
        mode.subsets == 1 ? Partition{} : Partition{(mode.subsets == 2 ? two_subsets : three_subsets)[pattern]};

    const Endpoints ends = read_endpoints(bits, mode);
    std::array color = read_weights(bits, mode.index_bits, partition);
    std::array alpha = mode.second_index_bits > 0 ? read_weights(bits, mode.second_index_bits, partition) : color;
    if (swapped) std::swap(color, alpha);

    TexelBlock texels;
    for (int i = 0; i < 16; ++i) {
        const glm::ivec4 weight(color[i], color[i], color[i], alpha[i]);
        const int first = 2 * partition.subset(i);
        texels[i] = ((64 - weight) * ends[first] + weight * ends[first + 1] + 32) / 64;
        if (rotation > 0) std::swap(texels[i].a, texels[i][rotation - 1]);
    }
    return texels;
}

}  // namespace tintype
