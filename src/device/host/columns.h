#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernel/math.h"

// The kernels' own functions run across the lanes of vector registers if a loop gives them their arguments from
// columns: the compiler turns their branches into selections. Such a loop must have no inner loop, and follow no
// pointer.

namespace tintype {

/// How many paths the CPU takes through each step of shading together.
inline constexpr uint32_t group_size = 64;

/// Records that are stored word by word, so that the same word of neighbours fills a vector register.
template <class Record>
class Columns {
public:
    void put(int i, const Record& record) {
        TT_UNROLL
        for (size_t word = 0; word < size; ++word) {
            float own;
            std::memcpy(&own, reinterpret_cast<const std::byte*>(&record) + 4 * word, 4);
            words_[word][i] = own;
        }
    }

    /// Puts the first `count`, and on to a multiple of four. It turns squares of four words about their diagonals.
    void put_all(const Record* const* records, uint32_t count) {
        using kernel::Four;
        const auto low = [](Four a, Four b) { return __builtin_shufflevector(a, b, 0, 4, 1, 5); };
        const auto high = [](Four a, Four b) { return __builtin_shufflevector(a, b, 2, 6, 3, 7); };
        for (uint32_t first = 0; first < count; first += 4) {
            TT_UNROLL
            for (size_t word = 0; word < size; word += 4) {
                const auto row = [&](uint32_t i) {
                    Four own;
                    std::memcpy(&own, reinterpret_cast<const std::byte*>(records[first + i]) + 4 * word, sizeof own);
                    return own;
                };
                const Four a = low(row(0), row(2)), b = low(row(1), row(3)), c = high(row(0), row(2)),
                           d = high(row(1), row(3));
                const auto column = [&](size_t i, Four own) {
                    std::memcpy(&words_[word + i][first], &own, sizeof own);
                };
                column(0, low(a, b));
                column(1, high(a, b));
                column(2, low(c, d));
                column(3, high(c, d));
            }
        }
    }

    float word(size_t index, int i) const { return words_[index][i]; }

    Record operator[](int i) const {
        Record record;
        TT_UNROLL
        for (size_t word = 0; word < size; ++word) {
            const float own = words_[word][i];
            std::memcpy(reinterpret_cast<std::byte*>(&record) + 4 * word, &own, 4);
        }
        return record;
    }

private:
    static constexpr size_t size = sizeof(Record) / 4;

    alignas(64) float words_[size][group_size]{};
};

/// Calls `step` for the first `count` numbers and on to the end of a register, so that each has the same rounding.
void across_lanes(uint32_t count, const auto& step) {
    const int end = static_cast<int>(count + 15) & ~15;
#pragma omp simd
    for (int i = 0; i < end; ++i) step(i);
}

}  // namespace tintype
