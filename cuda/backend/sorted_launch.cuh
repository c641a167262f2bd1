#pragma once

#include <cub/warp/warp_scan.cuh>

#include "kernel/records.h"

namespace tintype {

inline constexpr uint32_t sorted_block_size = 128, sorted_items_per_thread = 4;
inline constexpr uint32_t sorted_span = sorted_block_size * sorted_items_per_thread;

/// Runs a stage over a queue, each block first sorting its span by the stage's key, so that the threads of a warp take
/// the same branches. The order within a key varies from run to run, and no result depends on it.
template <class Stage>
__global__ void __launch_bounds__(sorted_block_size, 4)
    run_sorted(const uint32_t* count, const __grid_constant__ Stage stage) {
    static_assert(kernel::shading_classes == 32, "one warp sums the counts");
    using Scan = cub::WarpScan<uint32_t>;
    __shared__ Scan::TempStorage scan_storage;
    __shared__ uint32_t starts[kernel::shading_classes];
    __shared__ uint16_t order[sorted_span];

    const uint32_t first = blockIdx.x * sorted_span, thread = threadIdx.x;
    if (first + thread == 0) stage.pool.counters->begin(Stage::phase);
    if (first >= *count) return;
    const uint32_t size = min(*count - first, sorted_span);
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
    if (thread < kernel::shading_classes) Scan(scan_storage).ExclusiveSum(starts[thread], starts[thread]);
    __syncthreads();
    for (uint32_t i = 0; i < sorted_items_per_thread; ++i) {
        if (keys[i] != none) order[starts[keys[i]] + ranks[i]] = i * sorted_block_size + thread;
    }
    __syncthreads();

#pragma unroll 1
    for (uint32_t item = thread; item < size; item += sorted_block_size) stage(first + order[item]);
}

}  // namespace tintype
