#include <type_traits>

#include "backend/check.h"
#include "backend/launches.h"
#include "kernel/stages/surface_layers.h"

namespace tintype {
namespace {

constexpr uint32_t block_size = 128;

template <class Stage>
__global__ void __launch_bounds__(block_size, 4)
    run_each(uint32_t count, uint32_t* sum, const __grid_constant__ Stage stage) {
    const uint32_t index = blockIdx.x * block_size + threadIdx.x;
    if (index >= count) return;
    if constexpr (std::is_void_v<decltype(stage(index))>) {
        stage(index);
    } else if (const uint32_t value = stage(index)) {
        atomicAdd(sum, value);
    }
}

template <class Stage>
void launch(const Stage& stage, uint32_t count, uint32_t* sum, cudaStream_t stream) {
    run_each<<<(count + block_size - 1) / block_size, block_size, 0, stream>>>(count, sum, stage);
    check(cudaGetLastError(), "launching a stage of the film");
}

}  // namespace

void launch_film_stage(const FilmStage& stage, uint32_t count, uint32_t* sum, cudaStream_t stream) {
    std::visit([&](const auto& chosen) { launch(chosen, count, sum, stream); }, stage);
}

void launch_gather_surfaces(const kernel::Job& job, const kernel::SurfaceTarget& target, cudaStream_t stream) {
    launch(kernel::GatherSurfaces<kernel::WideTracer>{.job = job, .target = target}, job.batch.pixel_count, nullptr,
           stream);
}

}  // namespace tintype
