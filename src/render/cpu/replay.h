#pragma once

#include <vector>

#include "kernel/stages/notes.h"
#include "render/cpu/cpu_tracer.h"

namespace tintype {

/// See kernel/replay.h. Runs on the calling thread.
std::vector<kernel::PathNote> replay_on_cpu(const kernel::Job& job, const CpuTracer& tracer);

}  // namespace tintype
