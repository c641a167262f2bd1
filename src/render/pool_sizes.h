#pragma once

#include <algorithm>
#include <bit>

#include "device/device.h"
#include "kernel/stages/state.h"

namespace tintype {

/// How much work a device holds at once, in paths.
struct PoolSizes {
    uint32_t pools, pool_paths;
    uint32_t smallest_batch, largest_batch;  // enough to keep the device busy, and the most that there is room for
    uint32_t smallest_share, largest_share;  // of a batch, that one pool takes at a time
    uint32_t between_reads;                  // of the counters, which stalls a GPU but lets a batch be cancelled
    bool looks_ahead = false;                // there is as much memory again, in which the next batch can begin

    /// For a pool that holds so many paths.
    uint32_t iterations_between_reads(uint32_t paths) const { return std::clamp(between_reads / (paths + 1), 1U, 4U); }

    uint64_t bytes() const {
        uint64_t total = uint64_t{largest_batch} * sizeof(kernel::Aligned4);
        kernel::make_pool(pool_paths, [&](size_t size) -> void* {
            total += pools * size;
            return nullptr;
        });
        return looks_ahead ? 2 * total : total;
    }
};

/// Each thread has a pool of its own, which stays in its cache and needs no atomics.
inline PoolSizes host_pool_sizes(uint32_t threads) {
    return {threads, host_queue_capacity, 2048 * threads, std::max(1U << 23, 2048 * threads), 256, 16384, 0};
}

/// The pool for a card of so many `threads`, within a quarter of `spare_bytes` if that can be done. Every launch ends
/// with a few long rays that run alone, and a larger pool needs fewer launches. So does a batch of several pools. A
/// small image gets only enough to keep the card busy.
inline PoolSizes gpu_pool_sizes(uint32_t threads, uint64_t spare_bytes, uint64_t pixels) {
    constexpr uint32_t least = 1 << 16, most = 1 << 23;
    constexpr uint32_t pools_per_batch = 8;
    static_assert(pools_per_batch * most <= 1U << kernel::Path::slot_bits);
    const uint32_t to_be_busy = std::clamp(8 * threads, least, 1U << 20);
    const uint64_t wanted = std::max<uint64_t>(std::bit_ceil(16 * pixels), to_be_busy);
    for (auto paths = static_cast<uint32_t>(std::min<uint64_t>(wanted, std::min(64 * threads, most)));; paths /= 2) {
        paths = std::max(paths, least);
        const uint32_t busy = std::min(paths, to_be_busy), batch = std::max(9 * busy, pools_per_batch * paths);
        PoolSizes sizes{1, paths, busy, batch, batch, batch, 5 * busy, paths >= to_be_busy && pixels > 0};
        if (paths <= to_be_busy && sizes.bytes() > spare_bytes / 4) sizes.looks_ahead = false;
        if (paths == least || sizes.bytes() <= spare_bytes / 4) return sizes;
    }
}

}  // namespace tintype
