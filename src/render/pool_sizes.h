#pragma once

#include <algorithm>

#include "device/device.h"
#include "kernel/stages/state.h"

namespace tintype {

/// How much work a device holds at once. All but the last are in paths.
struct PoolSizes {
    uint32_t pools, pool_paths;
    uint32_t smallest_batch, largest_batch;  // enough to keep the device busy, and the most that there is room for
    uint32_t smallest_share, largest_share;  // of a batch, that one pool takes at a time
    int iterations_between_reads;            // of the counters, each of which stalls a GPU

    uint64_t bytes() const {
        uint64_t total = uint64_t{largest_batch} * sizeof(kernel::Aligned4);
        kernel::make_pool(pool_paths, [&](size_t size) -> void* {
            total += pools * size;
            return nullptr;
        });
        return total;
    }
};

/// Each thread has a pool of its own, which stays in its cache and needs no atomics.
inline PoolSizes host_pool_sizes(uint32_t threads) {
    return {threads, host_queue_capacity, 2048 * threads, std::max(1U << 23, 2048 * threads), 256, 16384, 1};
}

/// One pool that fills a card of so many `threads`, shrunk if need be to half of `spare_bytes`.
inline PoolSizes gpu_pool_sizes(uint32_t threads, uint64_t spare_bytes) {
    // Several paths a thread hide the uneven ends of launches; several pools a batch hide the thin end of the batch.
    // Twice as many paths would be a tenth faster on a large card, but take another third of a gigabyte.
    constexpr uint32_t least = 1 << 16, most = 1 << 20, pools_per_batch = 9;
    for (uint32_t paths = std::clamp(8 * threads, least, most);; paths /= 2) {
        const uint32_t batch = paths * pools_per_batch;
        const PoolSizes sizes{1, paths, paths, batch, batch, batch, 4};
        if (paths <= least || sizes.bytes() <= spare_bytes / 2) return sizes;
    }
}

}  // namespace tintype
