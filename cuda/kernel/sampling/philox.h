#pragma once

#include "kernel/math.h"

#ifdef __CUDACC__
#include <curand_kernel.h>
#endif

namespace tintype::kernel {

inline constexpr uint32_t philox_factors[] = {0xd2511f53U, 0xcd9e8d57U},
                          philox_key_steps[] = {0x9e3779b9U, 0xbb67ae85U};

/// Block number `block` of cuRAND's Philox4x32-10 stream (`seed`, `subsequence`). The state is rebuilt at each call,
/// which costs less than loading it would.
TT_INLINE glm::uvec4 philox(uint64_t seed, uint64_t subsequence, uint32_t block) {
#ifdef __CUDA_ARCH__
    curandStatePhilox4_32_10_t state;
    curand_init(seed, subsequence, uint64_t{block} * 4, &state);
    const uint4 bits = curand4(&state);
    return {bits.x, bits.y, bits.z, bits.w};
#else
    // The same function without NVIDIA's headers: Salmon et al., "Parallel Random Numbers: As Easy as 1, 2, 3" (2011).
    glm::uvec4 counter(block, 0, subsequence, subsequence >> 32);
    glm::uvec2 key(seed, seed >> 32);
    TT_UNROLL for (int round = 0; round < 10; ++round) {
        const uint64_t first = uint64_t{philox_factors[0]} * counter.x,
                       second = uint64_t{philox_factors[1]} * counter.z;
        counter = glm::uvec4(second >> 32 ^ counter.y ^ key.x, second, first >> 32 ^ counter.w ^ key.y, first);
        key += glm::uvec2(philox_key_steps[0], philox_key_steps[1]);
    }
    return counter;
#endif
}

}  // namespace tintype::kernel
