#include "render/compile/sobol_table.h"

#include <array>
#include <initializer_list>

namespace tintype {
namespace {

using kernel::reverse_bits;
using Directions = std::array<uint32_t, 32>;

/// Sobol's recurrence for a primitive polynomial, whose coefficients are the bits of `polynomial`.
Directions direction_numbers(uint32_t polynomial, std::initializer_list<uint32_t> initial) {
    const size_t degree = initial.size();
    Directions numbers{};
    for (size_t i = 0; i < numbers.size(); ++i) {
        if (i < degree) {
            numbers[i] = initial.begin()[i] << (31 - i);
            continue;
        }
        numbers[i] = numbers[i - degree] >> degree;
        for (size_t back = 1; back <= degree; ++back) {
            if ((polynomial >> (degree - back) & 1) != 0) numbers[i] ^= numbers[i - back];
        }
    }
    return numbers;
}

kernel::SobolTable make_table() {
    // The initial numbers are Joe and Kuo's (2008). The first dimension is the van der Corput sequence.
    const Directions second = direction_numbers(0b11, {1}), third = direction_numbers(0b111, {1, 3}),
                     fourth = direction_numbers(0b1011, {1, 3, 1});
    kernel::SobolTable table{};
    for (int bit = 0; bit < 32; ++bit) {
        const int place = 31 - bit;  // in the index before it was reversed
        const glm::uvec4 direction(1U << place, reverse_bits(second[place]), reverse_bits(third[place]),
                                   reverse_bits(fourth[place]));
        for (int value = 0; value < 256; ++value) {
            if ((value >> (bit % 8) & 1) != 0) table.by_byte[bit / 8][value].bits ^= direction;
        }
    }
    return table;
}

}  // namespace

const kernel::SobolTable& sobol_table() {
    static const kernel::SobolTable table = make_table();
    return table;
}

}  // namespace tintype
