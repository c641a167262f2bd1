// Each block is a pair of entries in two codebooks: a palette of four colours, and each texel's choice among them.
// The KTX 2.0 specification's appendices give the bitstream.

#include "image/texels/etc1s.h"

#include <glm/common.hpp>
#include <utility>

#include "image/formats/fields.h"
#include "image/texels/blocks.h"
#include "image/texels/huffman.h"

namespace tintype {
namespace {

using Palette = std::array<glm::u8vec4, 4>;  // what the specification calls an endpoint
using Selector = uint32_t;                   // two bits a texel

struct BlockEntries {
    uint16_t palette = 0, selector = 0;
};

std::vector<Palette> read_palettes(BitReader bits, size_t count) {
    constexpr std::array small{2, 5, 9, 13, 18, 24, 33, 47}, large{8, 17, 29, 42, 60, 80, 106, 183};  // ETC1's steps
    const std::array color_codes{HuffmanCode::read(bits), HuffmanCode::read(bits), HuffmanCode::read(bits)};
    const HuffmanCode contrast_code = HuffmanCode::read(bits);
    const bool grey = bits.take(1) != 0;

    std::vector<Palette> palettes(count);
    std::array<uint32_t, 3> color{16, 16, 16};
    uint32_t contrast = 0;
    for (Palette& palette : palettes) {
        contrast = (contrast + contrast_code.decode(bits)) % 8;
        glm::ivec3 middle;
        for (int channel = 0; channel < 3; ++channel) {
            uint32_t& value = color[channel];
            const HuffmanCode& code = color_codes[value < 10 ? 0 : value < 22 ? 1 : 2];
            value = grey && channel > 0 ? color[0] : (value + code.decode(bits)) % 32;
            middle[channel] = replicate_bits(value, 5, 8);
        }
        const auto shade = [&](int by) { return glm::u8vec4(glm::clamp(middle + by, 0, 255), 255); };
        palette = {shade(-large[contrast]), shade(-small[contrast]), shade(small[contrast]), shade(large[contrast])};
    }
    return palettes;
}

std::vector<Selector> read_selectors(BitReader bits, size_t count) {
    if (bits.take(2) != 0) throw damaged_image("KTX2", "its codebook is of an unknown kind");
    const bool is_raw = bits.take(1) != 0;
    const HuffmanCode change = is_raw ? HuffmanCode({}) : HuffmanCode::read(bits);
    std::vector<Selector> selectors(count);
    for (size_t i = 0; i < count; ++i) {
        if (is_raw || i == 0) {
            selectors[i] = bits.take(32);
            continue;
        }
        selectors[i] = selectors[i - 1];
        for (int row = 0; row < 4; ++row) selectors[i] ^= (change.decode(bits) & 0xff) << (8 * row);
    }
    return selectors;
}

/// In chunks of `width` bits, lowest first, each followed by a bit that says whether there is another.
uint64_t take_long_count(BitReader& bits, int width) {
    uint64_t count = 0;
    for (int shift = 0; shift < 32; shift += width) {
        count |= uint64_t{bits.take(width)} << shift;
        if (bits.take(1) == 0) break;
    }
    return count;
}

struct SliceCodes {
    explicit SliceCodes(BitReader bits)
        : prediction(HuffmanCode::read(bits)),
          palette_step(HuffmanCode::read(bits)),
          selector(HuffmanCode::read(bits)),
          selector_run(HuffmanCode::read(bits)),
          history_size(bits.take(13)) {}

    HuffmanCode prediction, palette_step, selector, selector_run;
    uint32_t history_size;
};

class SliceReader {
public:
    SliceReader(std::string_view slice, const SliceCodes& codes, uint32_t palettes, uint32_t selectors)
        : bits_(slice), codes_(codes), palettes_(palettes), selectors_(selectors), history_(codes.history_size) {}

    std::vector<BlockEntries> read(glm::ivec2 across) && {
        std::vector<uint8_t> predictions((across.x + 1) / 2);  // for a row of squares of four blocks
        for (int y = 0; y < across.y; ++y) {
            for (int x = 0; x < across.x; ++x) {
                if (x % 2 == 0 && y % 2 == 0) predictions[x / 2] = next_predictions();
                const int prediction = predictions[x / 2] >> (4 * (y % 2) + 2 * (x % 2)) & 3;
                const uint16_t palette = next_palette(prediction, across.x);
                blocks_.push_back({palette, next_selector()});
            }
        }
        return std::move(blocks_);
    }

private:
    static constexpr uint32_t shortest_run = 3;

    uint8_t next_predictions() {
        constexpr uint32_t repeat = 256;
        if (prediction_run_ == 0) {
            const uint32_t symbol = codes_.prediction.decode(bits_);
            prediction_run_ = symbol == repeat ? shortest_run + take_long_count(bits_, 4) : 1;
            if (symbol != repeat) predictions_ = symbol;
        }
        --prediction_run_;
        return predictions_;
    }

    /// That of the block to the left, above, or above and to the left, or else a step from the last.
    uint16_t next_palette(int prediction, size_t row) {
        if (prediction == 3) {
            return ((blocks_.empty() ? 0 : blocks_.back().palette) + codes_.palette_step.decode(bits_)) % palettes_;
        }
        const size_t back = std::array<size_t, 3>{1, row, row + 1}[prediction];
        if (back > blocks_.size()) throw damaged_image("KTX2", "a block refers to one that is not there");
        return blocks_[blocks_.size() - back].palette;
    }

    /// Symbols beyond the codebook name recent selectors, and the one beyond those starts a run of the first.
    uint16_t next_selector() {
        constexpr uint32_t long_run = 63;
        uint32_t symbol = selector_run_ > 0 ? selectors_ : codes_.selector.decode(bits_);
        if (selector_run_ == 0 && symbol == selectors_ + history_.size()) {
            const uint32_t run = codes_.selector_run.decode(bits_);
            selector_run_ = shortest_run + (run == long_run ? take_long_count(bits_, 7) : run);
            symbol = selectors_;
        }
        if (selector_run_ > 0) --selector_run_;

        if (symbol < selectors_) {
            const size_t kept = history_.size() / 2;  // newcomers take turns in the other half
            if (!history_.empty()) history_[kept + newcomers_++ % (history_.size() - kept)] = symbol;
            return symbol;
        }
        const uint32_t place = symbol - selectors_;
        if (place >= history_.size()) throw damaged_image("KTX2", "a block refers to a selector that is not there");
        std::swap(history_[place], history_[place / 2]);
        return history_[place / 2];
    }

    BitReader bits_;
    const SliceCodes& codes_;
    uint32_t palettes_, selectors_;
    std::vector<BlockEntries> blocks_;

    uint8_t predictions_ = 0;
    uint64_t prediction_run_ = 0, selector_run_ = 0;
    std::vector<uint16_t> history_;
    size_t newcomers_ = 0;
};

}  // namespace

ByteImage decode_etc1s(std::string_view global, size_t images, std::string_view level, glm::ivec2 size) {
    constexpr size_t header_bytes = 20, bytes_per_image = 20;
    const Fields header{global, "KTX2"};
    const uint32_t palette_count = header.at<uint16_t>(0), selector_count = header.at<uint16_t>(2);
    if (palette_count == 0 || selector_count == 0) throw damaged_image("KTX2", "a codebook is empty");
    uint64_t start = header_bytes + bytes_per_image * images;
    const auto next_section = [&](size_t length_at) {
        const uint32_t length = header.at(length_at);
        return BitReader(header.part(std::exchange(start, start + length), length));
    };
    const std::vector<Palette> palettes = read_palettes(next_section(4), palette_count);
    const std::vector<Selector> selectors = read_selectors(next_section(8), selector_count);
    const SliceCodes codes(next_section(12));

    const auto read_slice = [&](size_t place_at) {
        const std::string_view slice = Fields{level, "KTX2"}.part(header.at(place_at), header.at(place_at + 4));
        return SliceReader(slice, codes, palette_count, selector_count).read(blocks_across(size));
    };
    const std::vector<BlockEntries> colors = read_slice(header_bytes + 4);
    const bool has_alpha = header.at(header_bytes + 16) > 0;
    const std::vector<BlockEntries> alphas = has_alpha ? read_slice(header_bytes + 12) : std::vector<BlockEntries>();

    return assemble_blocks(size, [&](size_t block) {
        const auto texel = [&](BlockEntries entries, int i) {
            return palettes[entries.palette][selectors[entries.selector] >> (2 * i) & 3];
        };
        TexelBlock texels;
        for (int i = 0; i < 16; ++i) {
            texels[i] = texel(colors[block], i);
            if (has_alpha) texels[i].a = texel(alphas[block], i).g;
        }
        return texels;
    });
}

}  // namespace tintype
