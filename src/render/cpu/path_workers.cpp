#include "render/cpu/path_workers.h"

#include <tbb/combinable.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/task_arena.h>

#include <atomic>

#include "kernel/wavefront.h"

#include "render/cpu/host_memory.h"
#include "render/cpu/serial_executor.h"

#include "render/parallel.h"

namespace tintype {
namespace {

using namespace kernel;

// Each thread runs a wavefront of its own over a share of the batch: its pool stays in cache and needs no atomics.

constexpr uint32_t share_size = 2048;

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

uint32_t PathWorkers::smallest_batch() { return share_size * tbb::this_task_arena::max_concurrency(); }

std::optional<Tally> PathWorkers::trace(const Job& job, const CpuTracer& tracer,
                                        const std::function<bool()>& cancelled) {
    const uint32_t slots = job.batch.size();
    tbb::combinable<Tally> tallies([] { return Tally{}; });
    std::atomic<bool> abandoned = false;
    for_each_index((slots + share_size - 1) / share_size, [&](size_t share) {
        const auto first = static_cast<uint32_t>(share * share_size);
        SerialExecutor executor{tracer};
        const Counters counters = trace_slots(executor, job, pools_->of_thread.local().pool, first,
                                              std::min(slots, first + share_size), cancelled);
        tallies.local() += counters.tally;
        if (!counters.finished()) abandoned = true;
    });
    if (abandoned) return std::nullopt;
    return tallies.combine([](Tally sum, const Tally& more) { return sum += more; });
}

}  // namespace tintype
