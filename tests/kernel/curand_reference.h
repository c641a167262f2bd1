#pragma once

#include <cstdint>
#include <glm/vec4.hpp>
#include <optional>

namespace tintype::test {

/// kernel::philox as nvcc builds it, on cuRAND itself. Unset if there is no GPU.
std::optional<glm::uvec4> philox_on_gpu(uint64_t seed, uint64_t subsequence, uint32_t block);

/// The same block from cuRAND's device functions compiled for the host.
glm::uvec4 curand_on_host(uint64_t seed, uint64_t subsequence, uint32_t block);

}  // namespace tintype::test
