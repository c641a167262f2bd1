#pragma once

#include "kernel/geometry/traversal.h"
#include "kernel/stages/state.h"

// The two queues of rays. A back end drains one with any tracer: it asks `query` of each ray and reports the answer.

namespace tintype::kernel {

struct PathRays {
    static constexpr Query query = Query::closest_hit;
    static constexpr Phase phase = Phase::closest_hit;

    Job job;
    Pool pool;

    TT_INLINE uint32_t size() const { return pool.counters->paths; }
    TT_INLINE uint32_t* fetched() const { return &pool.counters->paths_fetched; }
    TT_INLINE const Ray* rays() const { return pool.current.rays; }
    TT_INLINE void report(uint32_t index, const Hit& hit) const { pool.hits[index] = hit; }
};

struct ShadowRays {
    static constexpr Query query = Query::visibility;
    static constexpr Phase phase = Phase::shadow;

    Job job;
    Pool pool;

    TT_INLINE uint32_t size() const { return pool.counters->shadows; }
    TT_INLINE uint32_t* fetched() const { return &pool.counters->shadows_fetched; }
    TT_INLINE const Ray* rays() const { return pool.shadows.rays; }

    TT_INLINE void report(uint32_t index, Visibility visibility) const {
        if (visibility == Visibility::blocked) return;
        if (visibility == Visibility::veiled || (job.scene.has_media && rays()[index].in_medium)) {
            pool.shadows.veiled[increment(&pool.counters->veiled)] = index;
            return;
        }
        const ShadowLoad load = pool.shadows.loads[index];
        job.deposit(load.slot, load.radiance);
    }
};

}  // namespace tintype::kernel
