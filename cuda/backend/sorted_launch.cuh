#pragma once

#include <cub/warp/warp_scan.cuh>

#include "kernel/materials/features.h"
#include "kernel/stages/state.h"

namespace tintype {

inline constexpr uint32_t sorted_block_size = 128, sorted_items_per_thread = 4;
inline constexpr uint32_t sorted_span = sorted_block_size * sorted_items_per_thread;

/// A multiprocessor holds four blocks if a thread has 128 registers, which is enough for matte surfaces, and three if
/// it has 168. Rare materials need more than either, and lose less by spilling than by having fewer threads.
constexpr int sorted_blocks(uint32_t features) {
    return features == kernel::surface_kernels[0] || features == kernel::SurfaceFeatures::all ? 4 : 3;
}

/// Runs a stage over those items of a queue that have a key, each block first sorting its span by the stage's key, so
/// that the threads of a warp take the same branches. The order within a key varies from run to run, and no result
/// depends on it.
template <class Stage>
__global__ void __launch_bounds__(sorted_block_size, sorted_blocks(Stage::features))
    run_sorted(kernel::Work work, const TT_GRID_CONSTANT Stage stage) {
    static_assert(kernel::shading_classes == 32, "one warp sums the counts");
    using Scan = cub::WarpScan<uint32_t>;
    __shared__ Scan::TempStorage scan_storage;
    __shared__ uint32_t starts[kernel::shading_classes], own_count;
    __shared__ uint16_t order[sorted_span];

    const uint32_t first = blockIdx.x * sorted_span, thread = threadIdx.x;
    if (first + thread == 0) work.begin();
    if (first >= *work.size) return;
    const uint32_t size = min(*work.size - first, sorted_span);
    if (thread < kernel::shading_classes) starts[thread] = 0;
    __syncthreads();

    uint32_t keys[sorted_items_per_thread], ranks[sorted_items_per_thread];
    for (uint32_t i = 0; i < sorted_items_per_thread; ++i) {
        const uint32_t item = i * sorted_block_size + thread;
        keys[i] = item < size ? stage.key(first + item) : none;
    }
    for (uint32_t i = 0; i < sorted_items_per_thread; ++i) {
        if (keys[i] != none) ranks[i] = atomicAdd(&starts[keys[i]], 1);
    }
    __syncthreads();
    if (thread < kernel::shading_classes) {
        uint32_t total;
        Scan(scan_storage).ExclusiveSum(starts[thread], starts[thread], total);
        if (thread == 0) own_count = total;
    }
    __syncthreads();
    for (uint32_t i = 0; i < sorted_items_per_thread; ++i) {
        if (keys[i] != none) order[starts[keys[i]] + ranks[i]] = i * sorted_block_size + thread;
    }
    __syncthreads();

#pragma unroll 1
    for (uint32_t item = thread; item < own_count; item += sorted_block_size) stage(first + order[item]);
}

}  // namespace tintype
