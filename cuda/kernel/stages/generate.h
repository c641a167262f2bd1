#pragma once

#include "kernel/stages/state.h"

namespace tintype::kernel {

/// Prepares a round: the last one's survivors are topped up with new paths, so the pool stays full.
struct PlanRound {
    Pool pool;

    TT_INLINE void operator()() const {
        Counters& counters = *pool.counters;
        counters.begin(Phase::other);
        counters.tally.closest_hit_rays += counters.paths;
        counters.tally.shadow_rays += counters.shadows;
        counters.fresh = glm::min(pool.capacity - counters.survivors, counters.end_slot - counters.next_slot);
        counters.next_slot += counters.fresh;
        counters.paths = counters.survivors + counters.fresh;
        counters.survivors = counters.shadows = counters.veiled = counters.paths_fetched = counters.shadows_fetched = 0;
    }
};

/// `u` is the sampler's camera block.
TT_INLINE Ray first_ray(const Job& job, uint32_t pixel, vec4 u) {
    const vec2 corner(pixel % job.resolution.x, pixel / job.resolution.x);
    const vec2 position = (corner + 0.5f + sample_filter(job.filter, {u.x, u.y})) / vec2(job.resolution);
    return camera_ray(job.camera, position, job.camera.aperture_radius > 0 ? sample_disk({u.z, u.w}) : vec2(0));
}

TT_INLINE Ray first_ray(const Job& job, const Sampler& sampler) {
    return first_ray(job, sampler.pixel, sampler.draw(camera_block));
}

struct GeneratePaths {
    static constexpr Phase phase = Phase::generate;

    Job job;
    Pool pool;

    TT_INLINE uint32_t slot_of(uint32_t fresh_index) const {
        return pool.counters->next_slot - pool.counters->fresh + fresh_index;
    }

    TT_INLINE void operator()(uint32_t fresh_index) const {
        start(fresh_index, first_ray(job, job.sampler_for(slot_of(fresh_index))));
    }

    TT_INLINE void start(uint32_t fresh_index, const Ray& ray) const {
        const uint32_t index = pool.counters->paths - pool.counters->fresh + fresh_index, slot = slot_of(fresh_index);
        pool.current.rays[index] = ray;
        pool.current.paths[index] = {.throughput = vec3(1), .slot = slot, .eta_squared = shorten(1)};
        if (job.scene.has_media) pool.current.media[index] = job.camera_media;
        job.results[slot] = {vec4(0, 0, 0, 1)};
    }
};

}  // namespace tintype::kernel
