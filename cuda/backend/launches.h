#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <vector>

#include "kernel/geometry/traversal.h"
#include "kernel/stages/notes.h"
#include "kernel/stages/probe.h"
#include "render/film/film_device.h"

// All that needs nvcc. The rest of the back end is ordinary C++ against the runtime's API.

namespace tintype {

/// 75 for sm_75.
int oldest_compiled_capability();

/// Runs the wavefront over the job's whole batch. Returns once it is finished or cancelled.
kernel::Counters trace_on_gpu(const kernel::Job& job, const kernel::Pool& pool, int multiprocessors,
                              cudaStream_t stream, const std::function<bool()>& cancelled);

/// See kernel/replay.h.
std::vector<kernel::PathNote> replay_on_gpu(const kernel::Job& job, const kernel::Pool& pool, kernel::PathNote* note,
                                            cudaStream_t stream);

// These only enqueue.

/// Adds what the stage returns, if anything, to `*sum`.
void launch_film_stage(const FilmStage& stage, uint32_t count, uint32_t* sum, cudaStream_t stream);
void launch_gather_surfaces(const kernel::Job& job, const kernel::SurfaceTarget& target, cudaStream_t stream);
void launch_probe(const kernel::ProbeRay<kernel::WideTracer>& stage, cudaStream_t stream);

}  // namespace tintype
