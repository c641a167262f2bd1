#pragma once

#include <array>
#include <span>
#include <vector>

#include "image/texels/bit_reader.h"

namespace tintype {

/// A canonical Huffman code, as in Deflate. Its functions throw Error for a stream that is damaged.
class HuffmanCode {
public:
    /// From the length of each symbol's code, which is 0 for one that is never used.
    explicit HuffmanCode(std::span<const uint8_t> lengths);

    /// As BasisLZ stores one.
    static HuffmanCode read(BitReader& bits);

    uint32_t decode(BitReader& bits) const;

private:
    static constexpr int longest = 16;

    std::array<uint32_t, longest + 1> count_of_length_{};
    std::vector<uint16_t> symbols_;  // in the order of their codes
};

}  // namespace tintype
