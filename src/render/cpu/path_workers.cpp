#include "render/cpu/path_workers.h"

#include <tbb/combinable.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "kernel/wavefront.h"
#include "render/cpu/host_memory.h"
#include "render/cpu/serial_executor.h"
#include "render/parallel.h"

namespace tintype {
namespace {

using namespace kernel;

// Each thread runs a wavefront of its own over a share of the batch: its pool stays in cache and needs no atomics.

constexpr uint32_t usual_share = 2048, smallest_share = 256, largest_share = 16384;

/// Hands out a batch's slots in shares that shrink towards its end, so that the threads finish together.
class Shares {
public:
    Shares(uint32_t slots, uint32_t threads) : slots_(slots), threads_(threads) {}

    /// The first slot and the end, which are equal once none is left.
    std::pair<uint32_t, uint32_t> take() {
        uint32_t first = next_, end = 0;
        do {
            end =
                std::min(slots_, first + std::clamp((slots_ - first) / (2 * threads_), smallest_share, largest_share));
        } while (!next_.compare_exchange_weak(first, end));
        return {first, end};
    }

private:
    const uint32_t slots_, threads_;
    std::atomic<uint32_t> next_ = 0;
};

struct ThreadPool {
    HostArena memory;
    Pool pool = make_pool(cpu_pool_capacity, true, [&](size_t bytes) { return memory.allocate(bytes); });
};

}  // namespace

struct PathWorkers::Pools {
    tbb::enumerable_thread_specific<ThreadPool> of_thread;
};

PathWorkers::PathWorkers() : pools_(std::make_unique<Pools>()) {}
PathWorkers::~PathWorkers() = default;

uint32_t PathWorkers::smallest_batch() { return usual_share * tbb::this_task_arena::max_concurrency(); }

std::optional<Tally> PathWorkers::trace(const Job& job, const CpuTracer& tracer,
                                        const std::function<bool()>& cancelled) {
    const auto threads = static_cast<uint32_t>(tbb::this_task_arena::max_concurrency());
    Shares shares(job.batch.size(), threads);
    tbb::combinable<Tally> tallies([] { return Tally{}; });
    std::atomic<bool> abandoned = false;
    for_each_index(threads, [&](size_t /*thread*/) {
        SerialExecutor executor{tracer};
        while (!abandoned) {
            const auto [first, end] = shares.take();
            if (first == end) return;
            const Counters counters = trace_slots(executor, job, pools_->of_thread.local().pool, first, end, cancelled);
            tallies.local() += counters.tally;
            if (!counters.finished()) abandoned = true;
        }
    });
    if (abandoned) return std::nullopt;
    return tallies.combine([](Tally sum, const Tally& more) { return sum += more; });
}

}  // namespace tintype
