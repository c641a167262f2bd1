#pragma once

#include <cub/warp/warp_scan.cuh>

#include "kernel/materials/features.h"
#include "kernel/stages/state.h"

namespace tintype {

/// How a stage with those features is launched. One block fills a multiprocessor, so that its warps run the same code
/// at about the same time: fetching instructions is what a large kernel waits for most.
template <uint32_t features>
struct SortedShape {
    static constexpr bool is_small = features == kernel::surface_kernels[0];

    /// 512 threads have 128 registers each, which is enough for matte surfaces, and 384 have 168. Rare materials need
    /// more than either, and lose less by spilling than by having fewer threads.
    static constexpr uint32_t threads = is_small || features == kernel::SurfaceFeatures::all ? 512 : 384;
    static constexpr uint32_t longest_span = threads * (is_small ? 8 : 16);
};

/// Runs a stage over those items of a queue that have a key. Each block first sorts its `span` of them by that key, so
/// that the threads of a warp take the same branches. The order within a key varies from run to run, and no result
/// depends on it.
template <class Stage, class Shape = SortedShape<Stage::features>>
__global__ void __launch_bounds__(Shape::threads, 1)
    run_sorted(kernel::Work work, uint32_t span, const TT_GRID_CONSTANT Stage stage) {
    using kernel::shading_classes;
    static_assert(shading_classes == 32, "one warp sums the counts");
    using Scan = cub::WarpScan<uint32_t>;
    __shared__ Scan::TempStorage scan_storage;
    __shared__ uint32_t starts[shading_classes], own_count;
    __shared__ uint8_t keys[Shape::longest_span];
    __shared__ uint16_t order[Shape::longest_span];

    const uint32_t first = blockIdx.x * span, thread = threadIdx.x;
    if (first + thread == 0) work.begin();
    if (first >= *work.size) return;
    const uint32_t size = min(*work.size - first, span);
    if (thread < shading_classes) starts[thread] = 0;
#pragma unroll 4
    for (uint32_t item = thread; item < size; item += Shape::threads)
        keys[item] = min(stage.key(first + item), shading_classes);
    __syncthreads();

    for (uint32_t item = thread; item < size; item += Shape::threads) {
        if (keys[item] < shading_classes) atomicAdd(&starts[keys[item]], 1);
    }
    __syncthreads();
    if (thread < shading_classes) {
        uint32_t total;
        Scan(scan_storage).ExclusiveSum(starts[thread], starts[thread], total);
        if (thread == 0) own_count = total;
    }
    __syncthreads();
    for (uint32_t item = thread; item < size; item += Shape::threads) {
        if (keys[item] < shading_classes) order[atomicAdd(&starts[keys[item]], 1)] = item;
    }
    __syncthreads();

#pragma unroll 1
    for (uint32_t done = 0; done < own_count; done += Shape::threads) {
        if (done + thread < own_count) stage(first + order[done + thread]);
        if constexpr (!Shape::is_small) __syncthreads();
    }
}

}  // namespace tintype
