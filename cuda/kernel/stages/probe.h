#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/stages/state.h"

namespace tintype::kernel {

/// What the host learns by asking about one ray.
struct Probe {
    uint32_t object = none;
    ObjectRecord record;
    bool from_front;
    vec3 position;
    vec3 beyond;  // where a ray that goes on from there starts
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
        const Surface surface = surface_at(scene, ray, hit);
        const bool from_front = glm::dot(ray.direction, surface.normal) <= 0;
        *answer = {hit.object, *surface.point.object, from_front, surface.position,
                   departure_point(surface, !from_front)};
    }
};

}  // namespace tintype::kernel
