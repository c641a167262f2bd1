#include "backend/launches.h"
#include "kernel/stages/array_stages.h"

namespace tintype {
namespace {

constexpr uint32_t block_size = 128;

template <class Stage>
__global__ void __launch_bounds__(block_size, 4) run_each(uint32_t count, const TT_GRID_CONSTANT Stage stage) {
    const uint32_t index = blockIdx.x * block_size + threadIdx.x;
    if (index < count) stage(index);
}

template <class Stage>
void launch(const Stage& stage, uint32_t count, cudaStream_t stream) {
    run_each<<<(count + block_size - 1) / block_size, block_size, 0, stream>>>(count, stage);
}

}  // namespace

void launch_array_stage(const kernel::ArrayStage& stage, uint32_t count, cudaStream_t stream) {
    std::visit([&](const auto& chosen) { launch(chosen, count, stream); }, stage);
}

}  // namespace tintype
