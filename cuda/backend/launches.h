#pragma once

#include <cuda_runtime_api.h>

#include <functional>

#include "kernel/geometry/traversal.h"
#include "kernel/stages/film.h"
#include "kernel/stages/probe.h"

// All that needs nvcc. The rest of the back end is ordinary C++ against the runtime's API.

namespace tintype {

/// 75 for sm_75.
int oldest_compiled_capability();

/// Runs the wavefront over the job's whole batch. Returns once it is finished or cancelled.
kernel::Counters trace_on_gpu(const kernel::Job& job, const kernel::Pool& pool, int multiprocessors,
                              cudaStream_t stream, const std::function<bool()>& cancelled);

// These only enqueue.
void launch_accumulate(const kernel::AccumulateBatch& stage, uint32_t* rejected, cudaStream_t stream);
void launch_resolve(const kernel::ResolveFilm& stage, uint32_t pixels, cudaStream_t stream);
void launch_probe(const kernel::ProbeRay<kernel::WideTracer>& stage, cudaStream_t stream);

}  // namespace tintype
