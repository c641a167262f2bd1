#include "trace/tracer.h"

#include "trace/embree/embree_tracer.h"
#include "trace/wide/wide_tracer.h"

namespace tintype {
namespace {

/// Null if the processor can run none that `kind` allows.
StepWalks* choose_step([[maybe_unused]] TracerKind kind) {
#ifdef __x86_64__
    const bool has_avx2 =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    const bool has_avx512 = __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    if (has_avx512 && kind == TracerKind::fastest) return step_walks_with_avx512;
    if (has_avx2 && kind != TracerKind::embree) return step_walks_with_avx2;
#endif
    return nullptr;
}

}  // namespace

std::unique_ptr<Tracer> make_tracer(Device& device, TracerKind kind) {
    if (!device.is_host() || kind == TracerKind::wide_bvh) return make_wide_tracer(device);
    StepWalks* step = choose_step(kind);
    return step != nullptr ? make_wide_tracer(device, step) : make_embree_tracer();
}

}  // namespace tintype
