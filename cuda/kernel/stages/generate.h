#pragma once

#include "kernel/stages/state.h"

namespace tintype::kernel {

/// Prepares an iteration: the last one's survivors are topped up with new paths, so the pool stays full.
struct PlanIteration {
    Pool pool;
    bool starts_paths;

    TT_INLINE void operator()(uint32_t /*only*/) const {
        Counters& counters = *pool.counters;

        counters.tally.closest_hit_rays += counters.paths;
        counters.tally.shadow_rays += counters.shadows + counters.photon_shadows;
        const uint32_t room = starts_paths ? pool.capacity - counters.survivors : 0;
        counters.fresh = glm::min(room, counters.end_slot - counters.next_slot);
        counters.next_slot += counters.fresh;
        counters.paths = counters.survivors + counters.fresh;
        counters.survivors = counters.shadows = counters.attenuated = counters.still_attenuated = 0;
        counters.tied = counters.lifts = counters.paths_fetched = counters.shadows_fetched = counters.lifts_fetched = 0;
        counters.photon_shadows = counters.photon_shadows_fetched = 0;
    }
};

/// `number` is the sampler's pixel, and `u` its camera block.
TT_INLINE Ray first_ray(const LaunchParams& params, const CameraRecord& camera, uint32_t number, vec4 u) {
    const uint32_t pixel = SplitPixel::whole(number);
    const vec2 corner(pixel % params.resolution.x, pixel / params.resolution.x);
    const vec2 position = (corner + 0.5f + sample_filter(params.filter, {u.x, u.y})) / vec2(params.resolution);
    return camera_ray(camera, position, camera.aperture_radius > 0 ? sample_disk({u.z, u.w}) : vec2(0));
}

TT_INLINE Ray first_ray(const LaunchParams& params, uint32_t slot) {
    const Sampler sampler = params.sampler_for(slot);
    return first_ray(params, params.camera_for(slot), sampler.pixel, sampler.draw(camera_block));
}

struct GeneratePaths {
    LaunchParams params;
    Pool pool;

    TT_INLINE void operator()(uint32_t fresh_index) const {
        start(fresh_index, first_ray(params, pool.counters->fresh_slot(fresh_index)));
    }

    TT_INLINE void start(uint32_t fresh_index, const Ray& ray) const {
        const uint32_t index = pool.counters->fresh_path(fresh_index), slot = pool.counters->fresh_slot(fresh_index);
        pool.current.rays[index] = ray;
        pool.current.paths[index] = {
            .throughput = vec3(1), .slot = slot, .caustic = CausticStep::clear, .eta_squared = shorten(1)};
        if (params.scene.has_interiors) pool.current.media[index] = params.camera_media;
        params.results[slot] = {vec4(0, 0, 0, 1)};
    }
};

}  // namespace tintype::kernel
