#include "image/texels/huffman.h"

#include <algorithm>

#include "image/formats/formats.h"

namespace tintype {

HuffmanCode::HuffmanCode(std::span<const uint8_t> lengths) {
    for (size_t symbol = 0; symbol < lengths.size(); ++symbol) {
        if (lengths[symbol] == 0) continue;
        ++count_of_length_[lengths[symbol]];
        symbols_.push_back(symbol);
    }
    std::ranges::sort(symbols_, {}, [&](uint16_t symbol) { return std::pair(lengths[symbol], symbol); });
}

HuffmanCode HuffmanCode::read(BitReader& bits) {
    const uint32_t symbols = bits.take(14);
    if (symbols == 0) return HuffmanCode({});

    // The lengths are themselves coded: 0 to 16 as they are, 17 and 18 for runs of zeros, 19 and 20 for repeats.
    constexpr auto order = std::to_array({17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16});
    constexpr std::array run_bits{3, 7, 2, 7}, shortest_run{3, 11, 3, 7};
    std::array<uint8_t, order.size()> inner_lengths{};
    const uint32_t given = bits.take(5);
    if (given > order.size()) throw damaged_image("KTX2", "in a Huffman table");
    for (uint32_t i = 0; i < given; ++i) inner_lengths[order[i]] = bits.take(3);
    const HuffmanCode inner(inner_lengths);

    std::vector<uint8_t> lengths;
    while (lengths.size() < symbols) {
        const uint32_t symbol = inner.decode(bits);
        if (symbol <= longest) {
            lengths.push_back(symbol);
            continue;
        }
        const uint32_t run = symbol - longest - 1;
        const uint8_t length = run >= 2 && !lengths.empty() ? lengths.back() : 0;
        lengths.insert(lengths.end(), shortest_run[run] + bits.take(run_bits[run]), length);
    }
    if (lengths.size() > symbols) throw damaged_image("KTX2", "in a Huffman table");
    return HuffmanCode(lengths);
}

uint32_t HuffmanCode::decode(BitReader& bits) const {
    uint32_t rank = 0, shorter = 0;  // the place among the codes of this length, and how many codes are shorter
    for (int length = 1; length <= longest; ++length) {
        rank = 2 * rank + bits.take(1);
        if (bits.ran_out()) throw damaged_image("KTX2", "it ends early");
        if (rank < count_of_length_[length]) return symbols_[shorter + rank];
        rank -= count_of_length_[length];
        shorter += count_of_length_[length];
    }
    throw damaged_image("KTX2", "a Huffman code stands for nothing");
}

}  // namespace tintype
