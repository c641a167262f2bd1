#include "render/cpu/replay.h"

#include "kernel/replay.h"
#include "render/cpu/host_memory.h"

namespace tintype {
namespace {

using namespace kernel;

/// For a pool of one path. See kernel/wavefront.h.
struct OnePathExecutor {
    CpuTracer cpu_tracer;

    CpuTracer tracer() const { return cpu_tracer; }
    static void write(Counters* counters, const Counters& value) { *counters = value; }
    static Counters read(const Counters* counters) { return *counters; }
    static void run(const auto& stage) { stage(); }

    static void for_each(const uint32_t* count, const auto& stage) {
        if (*count > 0) stage(0);
    }

    void drain(const PathRays& queue) const { queue.report(0, cpu_tracer.closest_hit(queue.job.scene, *queue.rays())); }

    void drain(const ShadowRays& queue) const {
        if (queue.size() > 0) queue.report(0, cpu_tracer.visibility(queue.job.scene, *queue.rays()));
    }
};

}  // namespace

std::vector<PathNote> replay_on_cpu(const Job& job, const CpuTracer& tracer) {
    HostArena memory;
    const Pool pool = make_pool(1, job.scene.has_media, [&](size_t bytes) { return memory.allocate(bytes); });
    PathNote note{};
    return replay_path(OnePathExecutor{tracer}, job, pool, &note, [&] { return note; });
}

}  // namespace tintype
