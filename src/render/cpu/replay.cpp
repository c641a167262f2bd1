#include "render/cpu/replay.h"

#include "kernel/replay.h"
#include "render/cpu/host_memory.h"
#include "render/cpu/serial_executor.h"

namespace tintype {
using namespace kernel;

std::vector<PathNote> replay_on_cpu(const Job& job, const CpuTracer& tracer) {
    HostArena memory;
    const Pool pool = make_pool(1, job.scene.has_media, [&](size_t bytes) { return memory.allocate(bytes); });
    PathNote note{};
    return replay_path(SerialExecutor{tracer}, job, pool, &note, [&] { return note; });
}

}  // namespace tintype
