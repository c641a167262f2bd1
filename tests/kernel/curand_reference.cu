#include "curand_reference.h"

// cuRAND's headers mark their functions with this macro unless it is already defined.
#define QUALIFIERS static __forceinline__ __host__ __device__
#include "kernel/sampling/philox.h"

namespace tintype::test {
namespace {

__global__ void draw(uint64_t seed, uint64_t subsequence, uint32_t block, glm::uvec4* bits) {
    *bits = kernel::philox(seed, subsequence, block);
}

}  // namespace

std::optional<glm::uvec4> philox_on_gpu(uint64_t seed, uint64_t subsequence, uint32_t block) {
    glm::uvec4* on_device = nullptr;
    if (cudaMalloc(&on_device, sizeof *on_device) != cudaSuccess) return std::nullopt;
    draw<<<1, 1>>>(seed, subsequence, block, on_device);
    glm::uvec4 bits(0);
    cudaMemcpy(&bits, on_device, sizeof bits, cudaMemcpyDeviceToHost);
    cudaFree(on_device);
    return bits;
}

glm::uvec4 curand_on_host(uint64_t seed, uint64_t subsequence, uint32_t block) {
    curandStatePhilox4_32_10_t state;
    curand_init(seed, subsequence, uint64_t{block} * 4, &state);
    const uint4 bits = curand4(&state);
    return glm::uvec4(bits.x, bits.y, bits.z, bits.w);
}

}  // namespace tintype::test
