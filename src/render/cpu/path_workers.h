#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "kernel/stages/state.h"
#include "render/cpu/cpu_tracer.h"

namespace tintype {

/// Traces batches on all cores.
class PathWorkers {
public:
    PathWorkers();
    ~PathWorkers();

    /// In paths: enough to keep every core busy.
    static uint32_t smallest_batch();

    /// Fills the results of `job.batch` and returns the work that took, or nothing if cancelled.
    std::optional<kernel::Tally> trace(const kernel::Job& job, const CpuTracer& tracer,
                                       const std::function<bool()>& cancelled);

private:
    struct Pools;
    std::unique_ptr<Pools> pools_;
};

}  // namespace tintype
