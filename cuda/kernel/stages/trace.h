#pragma once

#include "kernel/stages/state.h"

// The two kinds of ray queue, which are the only way to a tracer. It asks `query` of `ray(i)` for each i below the
// queue's size, in any order, and reports each answer once.

namespace tintype::kernel {

struct ClosestHitQueue {
    static constexpr Query query = Query::closest_hit;
    SceneView scene;
    const Ray* rays;
    Hit* hits;             // one for each of `rays`
    const uint32_t* list;  // of the rays that are in the queue; null if it is the first so many
    uint32_t* fetched;     // zero, for a tracer to count with

    TT_INLINE const SceneView& view() const { return scene; }
    TT_INLINE const Ray& ray(uint32_t i) const { return rays[list == nullptr ? i : list[i]]; }
    TT_INLINE void report(uint32_t i, const Hit& hit) const { hits[list == nullptr ? i : list[i]] = hit; }
};

struct ShadowQueue {
    static constexpr Query query = Query::visibility;
    LaunchParams params;
    Pool pool;
    uint32_t* fetched;

    TT_INLINE const SceneView& view() const { return params.scene; }
    TT_INLINE const Ray& ray(uint32_t i) const { return pool.shadows.rays[i]; }

    TT_INLINE void report(uint32_t i, const Visibility& visibility) const {
        if (visibility.is_blocked()) return;
        if (visibility.crossings > 0 || (params.scene.has_media && ray(i).in_medium)) {
            pool.shadows.rays[i].crossings = glm::min(visibility.crossings, uint32_t{Path::max_segments});
            pool.hits[i] = visibility.nearest;
            pool.shadows.attenuated[increment(&pool.counters->attenuated)] = i;
            return;
        }
        const ShadowLoad load = pool.shadows.loads[i];
        params.deposit(load.slot, load.radiance);
    }
};

}  // namespace tintype::kernel
