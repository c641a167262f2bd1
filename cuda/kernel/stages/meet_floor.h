#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/stages/state.h"

// The floor is in no tracer, so these stages bring it into the answers of the two kinds of queue.

namespace tintype::kernel {

/// Follows the tracer, and gives the floor to each ray that reaches it first.
struct MeetFloor {
    LaunchParams params;
    Pool pool;

    TT_INLINE void operator()(uint32_t index) const {
        constexpr float horizon = 1e6;  // in radii, so that the squares of distances stay finite
        const Floor& floor = params.floor;
        const Ray ray = pool.current.rays[index];
        const float distance = floor.distance_along(ray);
        if (!(distance < lesser(ray.reach, horizon * floor.radius))) return;
        if (const Hit hit = pool.hits[index]; hit.found()) {
            if (!floor.cuts_objects || floor.height_of(surface_at(params.scene, ray, hit, false, false).position) >= 0)
                return;
        }
        pool.hits[index] = {.where = floor.coordinates_of(ray.origin + distance * ray.direction),
                            .object = floor.object};
    }
};

/// Precedes the tracer, and empties the shadow rays whose lights are under the floor.
struct ShutOutUnderFloor {
    Floor floor;
    Pool pool;

    TT_INLINE void operator()(uint32_t index) const {
        Ray& ray = pool.shadows.rays[index];
        if (!(floor.distance_along(ray) < ray.reach)) return;
        ray.reach = 0;
        pool.shadows.loads[index].radiance = vec3(0);
    }
};

}  // namespace tintype::kernel
