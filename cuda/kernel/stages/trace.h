#pragma once

#include "kernel/stages/state.h"

// The two kinds of ray queue, which are the only way to a tracer. It asks `query` of `ray(i)` for each i below the
// queue's size, in any order, and reports each answer once.

namespace tintype::kernel {

struct ClosestHitQueue {
    static constexpr Query query = Query::closest_hit;
    SceneView scene;
    Pool pool;  // which takes a hit for each of `rays`
    const Ray* rays;
    const uint32_t* list;  // of the rays that are in the queue; null if it is the first so many
    uint32_t* fetched;     // zero, for a tracer to count with
    bool lists_ties = true;

    TT_INLINE uint32_t index_of(uint32_t i) const { return list == nullptr ? i : list[i]; }

    TT_INLINE const SceneView& view() const { return scene; }
    TT_INLINE const Ray& ray(uint32_t i) const { return rays[index_of(i)]; }
    TT_INLINE Ties* ties_of(uint32_t i) const { return pool.ties + index_of(i); }

    TT_INLINE void report(uint32_t i, const Hit& hit) const {
        pool.hits[index_of(i)] = hit;
        if (hit.ties != 0 && lists_ties) pool.tied[increment(&pool.counters->tied)] = index_of(i);
    }
};

struct ShadowQueue {
    static constexpr Query query = Query::visibility;
    LaunchParams params;
    Pool pool;
    uint32_t* fetched;

    TT_INLINE const SceneView& view() const { return params.scene; }
    TT_INLINE const Ray& ray(uint32_t i) const { return pool.shadows.rays[i]; }
    TT_INLINE static Ties* ties_of(uint32_t /*i*/) { return nullptr; }

    TT_INLINE void report(uint32_t i, const Visibility& visibility) const {
        const Hit to_be_found{.object = Hit::not_reached};
        if (visibility.is_blocked()) {
            if (!params.lights_through_glass || !may_meet_flat_glass(ray(i))) return;
            pool.shadows.rays[i].through_glass = true;
            pool.shadows.headings[i] = {};
            return attenuate(i, to_be_found, Ray::uncounted);
        }
        const bool is_dimmed = visibility.crossings > 0 || (params.scene.has_media && ray(i).in_medium);
        if (is_dimmed && ray(i).target != ShadowTarget::photon) {
            return attenuate(i, visibility.nearest.ties == 0 ? visibility.nearest : to_be_found, visibility.crossings);
        }
        const ShadowLoad load = pool.shadows.loads[i];
        load.deliver(params);
    }

private:
    TT_INLINE bool may_meet_flat_glass(const Ray& shadow) const {
        return shadow.target == ShadowTarget::distant &&
               intersect_sphere(params.scene.flat_glass, shadow.origin, shadow.direction).y > 0;
    }

    TT_INLINE void attenuate(uint32_t i, const Hit& nearest, uint32_t crossings) const {
        pool.shadows.rays[i].crossings = glm::min(crossings, uint32_t{Ray::uncounted});
        pool.hits[i] = nearest;
        pool.shadows.attenuated[increment(&pool.counters->attenuated)] = i;
    }
};

}  // namespace tintype::kernel
