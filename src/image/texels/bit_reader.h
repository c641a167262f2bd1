#pragma once

#include <cstdint>
#include <string_view>

namespace tintype {

/// Reads fields from the lowest bit of the first byte upwards. Beyond the end there are zeros.
class BitReader {
public:
    explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

    /// At most 32 bits.
    uint32_t take(int count) {
        for (; held_ < count; held_ += 8, ++next_) {
            if (next_ < bytes_.size()) buffer_ |= uint64_t{static_cast<uint8_t>(bytes_[next_])} << held_;
        }
        const auto field = static_cast<uint32_t>(buffer_ & ((uint64_t{1} << count) - 1));
        buffer_ >>= count;
        held_ -= count;
        return field;
    }

    bool ran_out() const { return next_ > bytes_.size(); }

private:
    std::string_view bytes_;
    size_t next_ = 0;
    uint64_t buffer_ = 0;
    int held_ = 0;
};

/// Widens a field by repeating its bits, so that all ones stay all ones.
constexpr int replicate_bits(uint32_t value, int bits, int wanted) {
    uint32_t wide = value << (wanted - bits);
    for (int filled = bits; filled < wanted; filled *= 2) wide |= wide >> filled;
    return static_cast<int>(wide);
}

}  // namespace tintype
