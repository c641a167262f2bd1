#pragma once

#include "kernel/sampling/philox.h"

namespace tintype::kernel {

/// The first four Sobol dimensions, tabulated by each byte of the index: a point is the XOR of four entries. Indices
/// and coordinates have their bits reversed, as `scramble_reversed` wants them.
struct alignas(16) SobolTable {
    struct alignas(16) Entry {
        glm::uvec4 bits;
    };
    Entry by_byte[4][256];

    TT_INLINE glm::uvec4 point(uint32_t index) const {
        glm::uvec4 sum(0);
        TT_UNROLL
        for (int byte = 0; byte < 4; ++byte) {
            const Entry entry = by_byte[byte][index >> (8 * byte) & 0xff];
            sum = sum ^ entry.bits;  // GLM 1.0.1 marks ^= as nodiscard
        }
        return sum;
    }
};

/// A nested uniform (Owen) scramble of a number whose bits are reversed: each is flipped by a hash of those below it.
/// After Laine and Karras (2011), with Vegdahl's constants (2021).
TT_INLINE uint32_t scramble_reversed(uint32_t x, uint32_t seed) {
    x ^= x * 0x3d20adeaU;
    x += seed;
    x *= seed >> 16 | 1;
    x ^= x * 0x05526c56U;
    return x ^ x * 0x53a22864U;
}

/// The random numbers of one path, four at a time. It has no state: a block depends on these fields and its number.
struct Sampler {
    SamplerKind kind;
    const SobolTable* sobol;
    uint64_t seed;
    uint32_t pixel;
    uint32_t sample;  // below 2^31

    TT_INLINE vec4 draw(uint32_t block) const {
        const glm::uvec4 bits = philox(seed, uint64_t{pixel} << 32 | stream(), block);
        if (kind == SamplerKind::philox)
            return {unit_float(bits.x), unit_float(bits.y), unit_float(bits.z), unit_float(bits.w)};
        const glm::uvec4 point = sobol->point(sobol_index(bits));
        return {coordinate(point.x, bits.x), coordinate(point.y, bits.y), coordinate(point.z, bits.z),
                coordinate(point.w, bits.w)};
    }

    // The steps of `draw`, which the CPU takes for many paths at once.

    /// Sobol's even and odd samples are scrambled by different bits, so that the film's halves are independent.
    TT_INLINE uint32_t stream() const { return kind == SamplerKind::sobol ? 0x80000000U | (sample & 1) : sample; }

    /// Burley, "Practical Hash-based Owen Scrambling" (2020): shuffling the index decorrelates the blocks.
    TT_INLINE uint32_t sobol_index(glm::uvec4 bits) const {
        return scramble_reversed(reverse_bits(sample >> 1), hash(bits.x ^ bits.y) + bits.z + bits.w);
    }

    TT_INLINE static float coordinate(uint32_t tabulated, uint32_t bits) {
        return unit_float(reverse_bits(scramble_reversed(tabulated, bits)));
    }
};

// Which block serves which decision. Fixed numbers keep a decision stratified whatever the path did before it.
inline constexpr uint32_t camera_block = 0;
inline constexpr uint32_t dispersion_block = 1;
TT_INLINE uint32_t light_block(uint32_t segment) { return 2 + 3 * segment; }
TT_INLINE uint32_t scatter_block(uint32_t segment) { return 3 + 3 * segment; }
TT_INLINE uint32_t medium_block(uint32_t segment) { return 4 + 3 * segment; }

}  // namespace tintype::kernel
