#include "render/cpu/serial_executor.h"

#include <algorithm>
#include <array>

#include "render/cpu/draws.h"

namespace tintype {

using namespace kernel;

void SerialExecutor::for_each(const uint32_t* count, const GeneratePaths& stage) {
    stage.pool.counters->begin(Phase::generate);
    Draws draws(stage.job.sampler_for(0));
    for (uint32_t first = 0; first < *count; first += Draws::capacity) {
        const uint32_t size = std::min(Draws::capacity, *count - first);
        for (uint32_t i = 0; i < size; ++i) draws.ask(stage.job.sampler_for(stage.slot_of(first + i)), camera_block);
        draws.draw();
        for (uint32_t i = 0; i < size; ++i) stage.start(first + i, first_ray(stage.job, draws.pixel(i), draws[i]));
    }
}

void SerialExecutor::for_each(const uint32_t* count, const UnveilShadows<CpuTracer>& stage) {
    for (uint32_t i = 0; i < *count; ++i) stage(i);
}

void SerialExecutor::drain(const PathRays& queue) const {
    queue.pool.counters->begin(Phase::closest_hit);
    cpu_tracer.closest_hits(queue.job.scene, {queue.rays(), queue.size()}, queue.pool.hits);
}

void SerialExecutor::drain(const ShadowRays& queue) const {
    queue.pool.counters->begin(Phase::shadow);
    std::array<Visibility, cpu_pool_capacity> found;
    cpu_tracer.visibilities(queue.job.scene, {queue.rays(), queue.size()}, found.data());
    for (uint32_t i = 0; i < queue.size(); ++i) queue.report(i, found[i]);
}

}  // namespace tintype
