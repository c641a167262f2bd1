#pragma once

#include "kernel/lights/lights.h"
#include "kernel/stages/state.h"

namespace tintype::kernel {

/// Ends the paths that have left the scene, with the light of the environment and the suns.
struct ShadeMisses {
    LaunchParams params;
    Pool pool;

    TT_INLINE void operator()(uint32_t index) const {
        if (pool.hits[index].object != none) return;
        Loaded<Path> path = pool.current.paths[index];
        if (params.transparent && path.covered == 0) {
            // What a medium absorbed on the way covers the background; what it scattered is counted by other paths.
            params.results[path.slot].value.w = mean_of(1.0f - path.throughput);
            return;
        }
        const vec3 direction = pool.current.rays[index].direction;
        const bool is_bent = path.has_heading != 0 && !pool.current.headings[index].is_resumed_by(direction);
        const vec3 radiance = eval_distant_lights(params.scene, direction, is_bent ? 0 : path.scatter_pdf,
                                                  is_caustic(path, is_bent) ? params.ceilings : Ceilings{});
        if (!is_black(radiance)) params.deposit(path.slot, path.throughput * radiance);
    }
};

}  // namespace tintype::kernel
