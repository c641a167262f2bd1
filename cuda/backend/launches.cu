#include "backend/launches.h"

#include <algorithm>

#include "backend/check.h"
#include "backend/memory.h"
#include "backend/persistent_traversal.cuh"
#include "backend/sorted_launch.cuh"
#include "kernel/replay.h"
#include "kernel/wavefront.h"

namespace tintype {
namespace {

using namespace kernel;

constexpr uint32_t block_size = 128;

uint32_t blocks_for(uint32_t threads) { return (threads + block_size - 1) / block_size; }

template <class Stage>
__global__ void run_once(const __grid_constant__ Stage stage) {
    stage();
}

template <class Stage>
__global__ void __launch_bounds__(block_size, 4) run_queue(const uint32_t* count, const __grid_constant__ Stage stage) {
    const uint32_t index = blockIdx.x * block_size + threadIdx.x;
    if (index == 0) stage.pool.counters->begin(Stage::phase);
    if (index < *count) stage(index);
}

/// See kernel/wavefront.h.
struct GpuExecutor {
    static constexpr int rounds_between_reads = 4;

    cudaStream_t stream;
    uint32_t multiprocessors;
    uint32_t most_paths;  // that any queue can hold from here on

    WideTracer tracer() const { return {}; }

    void write(Counters* counters, const Counters& value) const { copy_bytes(counters, &value, sizeof value, stream); }

    Counters read(const Counters* counters) {
        check(cudaGetLastError(), "launching a wavefront stage");
        Counters value;
        copy_bytes(&value, counters, sizeof value, stream);
        most_paths = std::min(most_paths, value.paths + value.end_slot - value.next_slot);
        return value;
    }

    template <class Stage>
    void run(const Stage& stage) const {
        run_once<<<1, 1, 0, stream>>>(stage);
    }

    template <class Stage>
    void for_each(const uint32_t* count, const Stage& stage) const {
        if constexpr (requires { stage.key(0); }) {
            run_sorted<<<(most_paths + sorted_span - 1) / sorted_span, sorted_block_size, 0, stream>>>(count, stage);
        } else {
            run_queue<<<blocks_for(most_paths), block_size, 0, stream>>>(count, stage);
        }
    }

    /// What a scene lacks is compiled out, which leaves the traversal fewer registers and so more threads.
    template <class Queue>
    void drain(const Queue& queue) const {
        constexpr uint32_t plain = Primitive::sphere | Primitive::veil, flat = ~Primitive::instance;
        const uint32_t needed =
            queue.job.scene.primitive_flags & (Queue::query == Query::visibility ? ~Primitive::culled : ~0U);
        const auto kernel = (needed & ~plain) == 0  ? drain_rays<Queue, plain>
                            : (needed & ~flat) == 0 ? drain_rays<Queue, flat>
                                                    : drain_rays<Queue, all_features>;
        int resident = 0;
        check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, traversal_block_size, 0),
              "loading its kernels");
        const uint32_t blocks = std::min(resident * multiprocessors, (most_paths - 1) / traversal_block_size + 1);
        kernel<<<blocks, traversal_block_size, 0, stream>>>(queue);
    }
};

}  // namespace

int oldest_compiled_capability() { return std::min({__CUDA_ARCH_LIST__}) / 10; }

Counters trace_on_gpu(const Job& job, const Pool& pool, int multiprocessors, cudaStream_t stream,
                      const std::function<bool()>& cancelled) {
    GpuExecutor executor{stream, static_cast<uint32_t>(multiprocessors), std::min(pool.capacity, job.batch.size())};
    return trace_slots(executor, job, pool, 0, job.batch.size(), cancelled);
}

std::vector<PathNote> replay_on_gpu(const Job& job, const Pool& pool, PathNote* note, cudaStream_t stream) {
    return replay_path(GpuExecutor{stream, 1, 1}, job, pool, note, [&] {
        PathNote copy;
        copy_bytes(&copy, note, sizeof copy, stream);
        return copy;
    });
}

void launch_probe(const ProbeRay<WideTracer>& stage, cudaStream_t stream) {
    run_once<<<1, 1, 0, stream>>>(stage);
    check(cudaGetLastError(), "tracing a ray");
}

}  // namespace tintype
