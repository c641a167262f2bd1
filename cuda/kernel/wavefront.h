#pragma once

#include <utility>

#include "kernel/stages/generate.h"
#include "kernel/stages/shade.h"
#include "kernel/stages/trace.h"
#include "kernel/stages/unveil.h"

// The one render loop. An executor is all that knows the device:
//   run(stage)               calls stage() once
//   for_each(count, stage)   calls stage(i) for each i below *count, which it reads on the device
//   drain(queue)             traces a queue of stages/trace.h
//   tracer()                 a tracer for single rays
//   write(counters, value) and read(counters)   the only traffic between host and device

namespace tintype::kernel {

/// Takes every path in flight one segment further.
template <class Executor>
void run_round(Executor& executor, const Job& job, Pool& pool) {
    executor.for_each(&pool.counters->fresh, GeneratePaths{job, pool});
    executor.drain(PathRays{job, pool});
    if (job.scene.has_media) {
        executor.for_each(&pool.counters->paths, ShadePaths<true>{job, pool});
    } else {
        executor.for_each(&pool.counters->paths, ShadePaths<false>{job, pool});
    }
    executor.drain(ShadowRays{job, pool});
    if (job.scene.has_media || (job.scene.primitive_flags & Primitive::veil) != 0) {
        executor.for_each(&pool.counters->veiled,
                          UnveilShadows<decltype(executor.tracer())>{job, pool, executor.tracer()});
    }
    std::swap(pool.current, pool.next);
    executor.run(PlanRound{pool});
}

/// Fills the results of slots [first, end) unless cancelled, which the returned counters tell.
template <class Executor, class Cancelled>
Counters trace_slots(Executor& executor, const Job& job, Pool pool, uint32_t first, uint32_t end,
                     const Cancelled& cancelled) {
    Counters counters{.next_slot = first, .end_slot = end};
    executor.write(pool.counters, counters);
    executor.run(PlanRound{pool});
    counters.paths = end - first;
    while (!counters.finished() && !cancelled()) {
        for (int round = 0; round < Executor::rounds_between_reads; ++round) run_round(executor, job, pool);
        counters = executor.read(pool.counters);
    }
    return counters;
}

}  // namespace tintype::kernel
