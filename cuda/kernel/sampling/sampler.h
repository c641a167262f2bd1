#pragma once

#include "kernel/sampling/philox.h"

namespace tintype::kernel {

/// The first four Sobol dimensions, tabulated by each byte of the index: a point is the XOR of four entries.
struct alignas(16) SobolTable {
    struct alignas(16) Entry {
        glm::uvec4 bits;
    };
    Entry by_byte[4][256];
};

/// A nested uniform (Owen) scramble: each bit is flipped by a hash of the bits above it. After Laine and Karras
/// (2011), with Vegdahl's constants (2021).
TT_INLINE uint32_t owen_scramble(uint32_t value, uint32_t seed) {
    uint32_t x = reverse_bits(value);
    x ^= x * 0x3d20adeaU;
    x += seed;
    x *= seed >> 16 | 1;
    x ^= x * 0x05526c56U;
    x ^= x * 0x53a22864U;
    return reverse_bits(x);
}

/// The random numbers of one path, four at a time. It has no state: a block depends on these fields and its number.
struct Sampler {
    SamplerKind kind;
    const SobolTable* sobol;
    uint64_t seed;
    uint32_t pixel;
    uint32_t sample;  // below 2^31

    TT_INLINE vec4 draw(uint32_t block) const {
        // Even and odd samples follow differently scrambled sequences, so that the film's halves are independent.
        const uint32_t stream = kind == SamplerKind::sobol ? 0x80000000U | (sample & 1) : sample;
        glm::uvec4 bits = philox(seed, uint64_t{pixel} << 32 | stream, block);
        if (kind == SamplerKind::sobol) bits = scrambled_sobol(sample >> 1, bits);
        return {unit_float(bits.x), unit_float(bits.y), unit_float(bits.z), unit_float(bits.w)};
    }

private:
    /// Burley, "Practical Hash-based Owen Scrambling" (2020): shuffling the index decorrelates the blocks.
    TT_INLINE glm::uvec4 scrambled_sobol(uint32_t index, glm::uvec4 seeds) const {
        index = owen_scramble(index, hash(seeds.x ^ seeds.y) + seeds.z + seeds.w);
        glm::uvec4 point(0);
        TT_UNROLL
        for (int byte = 0; byte < 4; ++byte) {
            const SobolTable::Entry entry = sobol->by_byte[byte][index >> (8 * byte) & 0xff];
            point ^= entry.bits;
        }
        return {owen_scramble(point.x, seeds.x), owen_scramble(point.y, seeds.y), owen_scramble(point.z, seeds.z),
                owen_scramble(point.w, seeds.w)};
    }
};

// Which block serves which decision. Fixed numbers keep a decision stratified whatever the path did before it.
inline constexpr uint32_t camera_block = 0;
inline constexpr uint32_t dispersion_block = 1;
TT_INLINE uint32_t light_block(uint32_t segment) { return 2 + 3 * segment; }
TT_INLINE uint32_t scatter_block(uint32_t segment) { return 3 + 3 * segment; }
TT_INLINE uint32_t medium_block(uint32_t segment) { return 4 + 3 * segment; }

}  // namespace tintype::kernel
