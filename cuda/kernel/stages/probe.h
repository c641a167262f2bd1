#pragma once

#include "kernel/stages/resolve_ties.h"

namespace tintype::kernel {

/// What the host learns by asking about one ray.
struct Probe {
    uint32_t object = none, material = none;
    vec3 position, normal;
    vec3 beyond;        // where a ray that goes on from there starts
    MediumStack media;  // and what it is in
};

/// Answers for the pool's first ray, once that has been traced.
struct DescribeHit {
    SceneView scene;
    Pool pool;
    Probe* answer;

    TT_INLINE void operator()(uint32_t /*only*/) const {
        const Ray ray = pool.current.rays[0];
        const Hit hit = pool.hits[0];
        answer->object = hit.object;
        if (!hit.found()) return;
        const Surface surface = surface_met(scene, pool, ray, 0);
        const ObjectRecord& object = *surface.point.object;
        const bool from_front = glm::dot(ray.direction, surface.normal) <= 0;
        *answer = {hit.object,
                   object.material,
                   surface.position,
                   surface.smooth_normal,
                   departure_point(surface, !from_front),
                   media_beyond(pool, 0, pool.current.media[0], object, from_front)};
    }
};

}  // namespace tintype::kernel
