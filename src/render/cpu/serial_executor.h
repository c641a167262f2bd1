#pragma once

#include "kernel/wavefront.h"
#include "render/cpu/cpu_tracer.h"
#include "render/cpu/shading.h"

namespace tintype {

/// Runs the wavefront on the calling thread, over a pool of at most `cpu_pool_capacity`. See kernel/wavefront.h.
struct SerialExecutor {
    static constexpr int rounds_between_reads = 1;

    CpuTracer cpu_tracer;

    CpuTracer tracer() const { return cpu_tracer; }
    static void write(kernel::Counters* counters, const kernel::Counters& value) { *counters = value; }
    static kernel::Counters read(const kernel::Counters* counters) { return *counters; }
    static void run(const auto& stage) { stage(); }

    static void for_each(const uint32_t* count, const kernel::GeneratePaths& stage);
    static void for_each(const uint32_t* count, const kernel::UnveilShadows<CpuTracer>& stage);

    template <bool has_media>
    static void for_each(const uint32_t* /*count*/, const kernel::ShadePaths<has_media>& stage) {
        stage.pool.counters->begin(kernel::Phase::shade);
        shade_pool(stage);
    }

    void drain(const kernel::PathRays& queue) const;
    void drain(const kernel::ShadowRays& queue) const;
};

}  // namespace tintype
