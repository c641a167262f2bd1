#include "import/gltf/meshopt_v1.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <vector>

namespace tintype::gltf {
namespace {

constexpr size_t group_size = 16, largest_block = 256;

/// The differences between elements, for one of their bytes.
using Column = std::array<uint8_t, largest_block>;

class DeltaReader {
public:
    explicit DeltaReader(std::span<const uint8_t> bytes) : rest_(bytes) {}

    bool ran_out() const { return ran_out_; }
    bool is_finished() const { return rest_.empty() && !ran_out_; }

    /// At most `largest_block`. Beyond the end there are zeros.
    std::span<const uint8_t> take(size_t count) {
        static constexpr Column zeros{};
        ran_out_ = ran_out_ || count > rest_.size();
        if (ran_out_) return std::span(zeros).first(count);
        const std::span<const uint8_t> taken = rest_.first(count);
        rest_ = rest_.subspan(count);
        return taken;
    }

    Column take_column(int control, size_t count) {
        constexpr int all_zero = 2, literal = 3;
        constexpr std::array widths{0, 1, 2, 4, 8};
        Column column{};
        if (control == literal) std::ranges::copy(take(count), column.begin());
        if (control >= all_zero) return column;
        const size_t groups = (count + group_size - 1) / group_size;
        const std::span<const uint8_t> header = take((groups + 3) / 4);
        for (size_t i = 0; i < groups; ++i)
            take_group(widths[control + pair_of_bits(header, i)], &column[i * group_size]);
        return column;
    }

    static int pair_of_bits(std::span<const uint8_t> bytes, size_t index) {
        return bytes[index / 4] >> (2 * (index % 4)) & 3;
    }

private:
    /// A field of all ones stands for a whole byte, which follows the fields.
    void take_group(int width, uint8_t* deltas) {
        if (width == 0) return;
        const std::span<const uint8_t> fields = take(group_size * width / 8);
        const int ones = (1 << width) - 1;
        for (size_t i = 0; i < group_size; ++i) {
            const size_t bit = i * width, shift = width == 1 ? bit % 8 : 8 - width - bit % 8;
            deltas[i] = fields[bit / 8] >> shift & ones;
            if (width < 8 && deltas[i] == ones) deltas[i] = take(1).front();
        }
    }

    std::span<const uint8_t> rest_;
    bool ran_out_ = false;
};

/// Adds a zigzag-coded difference to each lane of `bits` bits.
uint32_t add_lanes(uint32_t previous, uint32_t delta, int bits) {
    const uint32_t mask = (1U << bits) - 1;
    uint32_t sum = 0;
    for (int shift = 0; shift < 32; shift += bits) {
        const uint32_t zigzag = delta >> shift & mask, step = zigzag % 2 == 0 ? zigzag / 2 : ~(zigzag / 2);
        sum |= (((previous >> shift) + step) & mask) << shift;
    }
    return sum;
}

/// A channel is four bytes of an element. Its mode is 0 for bytes, 1 for pairs, or 2 and a rotation for an XOR.
uint32_t apply_delta(uint32_t previous, uint32_t delta, uint8_t mode) {
    return mode <= 1 ? add_lanes(previous, delta, 8 << mode) : previous ^ std::rotr(delta, mode >> 4);
}

template <class Component>
void decode_colors(char* elements, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        std::array<Component, 4> stored{};
        std::memcpy(stored.data(), elements + i * sizeof stored, sizeof stored);
        const int white = (1 << std::max<int>(std::bit_width(stored[3]), 1)) - 1;  // alpha's top bit gives the depth
        const auto with_sign = [](Component bits) { return +static_cast<std::make_signed_t<Component>>(bits); };
        const int luma = stored[0], orange = with_sign(stored[1]), green = with_sign(stored[2]);
        const int alpha = stored[3] & white / 2;
        const std::array color{luma + orange - green, luma + green, luma - orange - green, 2 * alpha + alpha % 2};
        const double scale = static_cast<double>(std::numeric_limits<Component>::max()) / white;
        for (int k = 0; k < 4; ++k) stored[k] = std::lround(scale * std::clamp(color[k], 0, white));
        std::memcpy(elements + i * sizeof stored, stored.data(), sizeof stored);
    }
}

}  // namespace

int decode_attributes_v1(void* destination, size_t count, size_t stride, const unsigned char* source, size_t size) {
    const size_t channels = stride / 4, tail = std::max<size_t>(stride + channels, 24);
    if (size < 1 + tail) return -1;
    const std::span<const uint8_t> stream(source, size), modes = stream.last(channels);
    if (std::ranges::any_of(modes, [](uint8_t mode) { return mode > 1 && mode % 16 != 2; })) return -1;
    std::vector<uint32_t> previous(channels);
    std::memcpy(previous.data(), stream.last(stride + channels).data(), stride);

    DeltaReader reader(stream.subspan(1, size - 1 - tail));
    const size_t block = std::min(8192 / stride / group_size * group_size, largest_block);
    for (size_t first = 0; first < count && !reader.ran_out(); first += block) {
        const size_t elements = std::min(block, count - first);
        const std::span<const uint8_t> controls = reader.take(channels);
        for (size_t channel = 0; channel < channels; ++channel) {
            std::array<Column, 4> bytes{};
            for (size_t k = 0; k < 4; ++k)
                bytes[k] = reader.take_column(DeltaReader::pair_of_bits(controls, 4 * channel + k), elements);
            for (size_t i = 0; i < elements; ++i) {
                const uint32_t delta = bytes[0][i] | bytes[1][i] << 8 | bytes[2][i] << 16 | uint32_t{bytes[3][i]} << 24;
                previous[channel] = apply_delta(previous[channel], delta, modes[channel]);
                std::memcpy(static_cast<char*>(destination) + (first + i) * stride + 4 * channel, &previous[channel],
                            4);
            }
        }
    }
    return reader.is_finished() ? 0 : -1;
}

void decode_color_filter(void* elements, size_t count, size_t stride) {
    (stride == 4 ? decode_colors<uint8_t> : decode_colors<uint16_t>)(static_cast<char*>(elements), count);
}

}  // namespace tintype::gltf
