#include "device/host/philox_lanes.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <cstring>

#include "kernel/sampling/philox.h"

namespace tintype {
namespace {

#ifdef __x86_64__
/// Four words, each in the low half of a lane. The high halves hold rubbish, which a widening product ignores. Left to
/// itself, a compiler packs and unpacks the words in every round.
using Words [[gnu::vector_size(32)]] = uint64_t;

[[gnu::target("avx2")]] Words widening_product(Words words, uint32_t factor) {
    // NOLINTNEXTLINE(portability-simd-intrinsics): no portable form of it is a single instruction
    return Words(_mm256_mul_epu32(__m256i(words), _mm256_set1_epi32(static_cast<int>(factor))));
}

struct Counters {
    Words x, y, z, w;

    [[gnu::target("avx2")]] void take_round(glm::uvec2 key) {
        const Words first = widening_product(x, kernel::philox_factors[0]);
        const Words second = widening_product(z, kernel::philox_factors[1]);
        *this = {second >> 32 ^ y ^ key.x, second, first >> 32 ^ w ^ key.y, first};
    }
};

[[gnu::target("avx2")]] void philox_with_avx2(const std::array<uint32_t*, 4>& words, uint32_t count, uint64_t seed) {
    for (uint32_t i = 0; i < count; i += 8) {
        Counters even;
        std::memcpy(&even.x, words[0] + i, sizeof(Words));
        std::memcpy(&even.y, words[1] + i, sizeof(Words));
        std::memcpy(&even.z, words[2] + i, sizeof(Words));
        std::memcpy(&even.w, words[3] + i, sizeof(Words));
        Counters odd{even.x >> 32, even.y >> 32, even.z >> 32, even.w >> 32};
        glm::uvec2 key(seed, seed >> 32);
        TT_UNROLL for (int round = 0; round < 10; ++round) {
            even.take_round(key);
            odd.take_round(key);
            key += glm::uvec2(kernel::philox_key_steps[0], kernel::philox_key_steps[1]);
        }
        const Counters both{(even.x & UINT32_MAX) | odd.x << 32, (even.y & UINT32_MAX) | odd.y << 32,
                            (even.z & UINT32_MAX) | odd.z << 32, (even.w & UINT32_MAX) | odd.w << 32};
        std::memcpy(words[0] + i, &both.x, sizeof(Words));
        std::memcpy(words[1] + i, &both.y, sizeof(Words));
        std::memcpy(words[2] + i, &both.z, sizeof(Words));
        std::memcpy(words[3] + i, &both.w, sizeof(Words));
    }
}
#endif

}  // namespace

void philox_in_lanes(const std::array<uint32_t*, 4>& words, uint32_t count, uint64_t seed) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) return philox_with_avx2(words, count, seed);
#endif
    for (uint32_t i = 0; i < count; ++i) {
        const glm::uvec4 bits = kernel::philox(seed, uint64_t{words[3][i]} << 32 | words[2][i], words[0][i]);
        for (int word = 0; word < 4; ++word) words[word][i] = bits[word];
    }
}

}  // namespace tintype
