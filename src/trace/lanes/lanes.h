#pragma once

#include <immintrin.h>

#include <cstdint>
#include <cstring>

// Numbers that fill the widest vector register of the processor that a file is compiled for. Two files are compiled for
// two processors, so everything here is local to its file: the linker must not take one's copy for the other's.

namespace tintype {
namespace {

#ifdef __AVX512F__
constexpr uint32_t width = 16;
#else
constexpr uint32_t width = 8;
#endif

using Floats [[gnu::vector_size(4 * width)]] = float;
using Ints [[gnu::vector_size(4 * width)]] = int32_t;  // a comparison gives -1 where it holds

inline Ints load(const uint32_t* from) {
    Ints values;
    std::memcpy(&values, from, sizeof values);
    return values;
}

inline void store(void* to, auto values) { std::memcpy(to, &values, sizeof values); }

#ifdef __AVX512F__
inline uint32_t bit_mask(Ints holds) { return _mm512_movepi32_mask(__m512i(holds)); }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
inline Floats square_root(Floats x) { return _mm512_maskz_sqrt_ps(0xffff, x); }
inline Floats join(const auto& part) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_set_m128(part(1), part(0))),
                              _mm256_set_m128(part(3), part(2)), 1);
}
inline Floats low_pairs(Floats a, Floats b) {
    return __builtin_shufflevector(a, b, 0, 16, 1, 17, 4, 20, 5, 21, 8, 24, 9, 25, 12, 28, 13, 29);
}
inline Floats high_pairs(Floats a, Floats b) {
    return __builtin_shufflevector(a, b, 2, 18, 3, 19, 6, 22, 7, 23, 10, 26, 11, 27, 14, 30, 15, 31);
}
#else
inline uint32_t bit_mask(Ints holds) { return _mm256_movemask_ps(Floats(holds)); }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
inline Floats square_root(Floats x) { return _mm256_sqrt_ps(x); }
inline Floats join(const auto& part) { return _mm256_set_m128(part(1), part(0)); }
inline Floats low_pairs(Floats a, Floats b) { return _mm256_unpacklo_ps(a, b); }
inline Floats high_pairs(Floats a, Floats b) { return _mm256_unpackhi_ps(a, b); }
#endif

inline auto lesser(auto a, auto b) { return a < b ? a : b; }
inline auto greater(auto a, auto b) { return a > b ? a : b; }
inline Floats magnitude(Floats x) { return Floats(Ints(x) & INT32_MAX); }

/// Of a number below 2^24 that has one.
inline Ints highest_bit(Ints bits) { return (Ints(__builtin_convertvector(bits, Floats)) >> 23) - 127; }

/// Of a byte.
inline Ints count_bits(Ints bits) {
    bits -= bits >> 1 & 0x55;
    bits = (bits & 0x33) + (bits >> 2 & 0x33);
    return (bits + (bits >> 4)) & 0xf;
}

/// As kernel::difference_of_products.
inline Floats difference_of_products(Floats a, Floats b, Floats c, Floats d) {
    const Floats cd = c * d;
    return multiply_add(a, b, -cd) + multiply_add(-c, d, cd);
}

struct Vectors {
    Floats x, y, z;

    Vectors operator-(const Vectors& other) const { return {x - other.x, y - other.y, z - other.z}; }
    Vectors operator*(Floats scale) const { return {x * scale, y * scale, z * scale}; }
};

inline Floats dot(const Vectors& a, const Vectors& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

inline Vectors accurate_cross(const Vectors& a, const Vectors& b) {
    return {difference_of_products(a.y, b.z, a.z, b.y), difference_of_products(a.z, b.x, a.x, b.z),
            difference_of_products(a.x, b.y, a.y, b.x)};
}

/// Four words of a record, for a record in each lane.
struct Quad : Vectors {
    Floats w;
};

/// Reads the words from number 4 * `quad` on of `record_of(lane)`. Shuffling them is quicker than gathering them.
inline Quad load_quad(const auto& record_of, int quad) {
    const auto row = [&](int first) {
        return join([&](int part) {
            return _mm_load_ps(reinterpret_cast<const float*>(record_of(first + 4 * part)) + 4 * quad);
        });
    };
    const Floats a = row(0), b = row(1), c = row(2), d = row(3);
    const Floats low_ac = low_pairs(a, c), low_bd = low_pairs(b, d), high_ac = high_pairs(a, c),
                 high_bd = high_pairs(b, d);
    return {{low_pairs(low_ac, low_bd), high_pairs(low_ac, low_bd), low_pairs(high_ac, high_bd)},
            high_pairs(high_ac, high_bd)};
}

/// For each byte, the positions of its set bits, a byte each.
constexpr struct BitPositions {
    uint64_t of[256]{};

    constexpr BitPositions() {
        for (uint32_t byte = 0; byte < 256; ++byte) {
            for (int bit = 7; bit >= 0; --bit) {
                if ((byte >> bit & 1) != 0) of[byte] = of[byte] << 8 | bit;
            }
        }
    }
} bit_positions;

/// Writes `first` plus the position of each set bit among the lowest `width`, then rubbish, `width` words in all.
/// Returns how many bits there are.
inline uint32_t list_bits(uint32_t bits, uint32_t first, uint32_t* list) {
    bits &= (1U << width) - 1;
#ifdef __AVX512F__
    constexpr Ints all{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const auto positions = Ints(_mm512_maskz_compress_epi32(bits, __m512i(all)));
#else
    const auto positions = Ints(_mm256_cvtepu8_epi32(_mm_loadu_si64(&bit_positions.of[bits])));
#endif
    store(list, positions + static_cast<int32_t>(first));
    return __builtin_popcount(bits);
}

}  // namespace
}  // namespace tintype
