#pragma once

#include "kernel/math.h"

#ifdef __CUDACC__
#include <curand_kernel.h>
#endif

namespace tintype::kernel {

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
    const auto high_product = [](uint64_t a, uint32_t b) { return static_cast<uint32_t>(a * b >> 32); };
    glm::uvec4 counter(block, 0, subsequence, subsequence >> 32);
    glm::uvec2 key(seed, seed >> 32);
    TT_UNROLL for (int round = 0; round < 10; ++round) {
        // A compiler vectorises the halves of a product far better if they are asked for apart.
        counter = glm::uvec4(high_product(0xcd9e8d57U, counter.z) ^ counter.y ^ key.x, 0xcd9e8d57U * counter.z,
                             high_product(0xd2511f53U, counter.x) ^ counter.w ^ key.y, 0xd2511f53U * counter.x);
        key += glm::uvec2(0x9e3779b9U, 0xbb67ae85U);
    }
    return counter;
#endif
}

}  // namespace tintype::kernel
