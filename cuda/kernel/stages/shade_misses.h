#pragma once

#include "kernel/stages/show_backdrop.h"

namespace tintype::kernel {

/// Ends the paths that have left the scene, with the light of the environment and the suns.
struct ShadeMisses {
    LaunchParams params;
    Pool pool;

    TT_INLINE void operator()(uint32_t index) const {
        if (pool.hits[index].object != none) return;
        Loaded<Path> path = pool.current.paths[index];
        if (ends_at_backdrop(params.backdrop, path)) return show_backdrop(params, path, pool.current.rays[index]);
        if (params.transparent && path.covered == 0) {
            // What a medium absorbed on the way covers the background; what it scattered is counted by other paths.
            params.results[path.slot].value.w = mean_of(1.0f - path.throughput);
            return;
        }
        vec3 radiance(0);
        for_each_light(params, pool, index, [&](uint32_t /*group*/, vec3 own) { radiance += own; });
        if (!is_black(radiance)) params.deposit(path.slot, path.throughput * radiance);
    }

    /// As for_each_distant_light, for a path that has left the scene.
    template <class Visit>
    TT_INLINE static void for_each_light(const LaunchParams& params, const Pool& pool, uint32_t index,
                                         const Visit& visit) {
        Loaded<Path> path = pool.current.paths[index];
        const vec3 direction = pool.current.rays[index].direction;
        const bool is_bent = path.has_heading != 0 && !pool.current.headings[index].is_resumed_by(direction);
        for_each_distant_light(params.scene, direction, is_bent ? 0 : path.scatter_pdf,
                               is_caustic(path, is_bent) ? params.ceilings : Ceilings{}, visit);
    }
};

}  // namespace tintype::kernel
