#pragma once

#include "kernel/geometry/surface.h"

namespace tintype::kernel {

/// What the host learns by asking about one ray.
struct Probe {
    uint32_t object = none, material = none;
    bool from_front = false;
    vec3 position{0};
    vec3 beyond{0};  // where a ray that goes on from there starts
};

template <class Tracer>
struct ProbeRay {
    SceneView scene;
    Tracer tracer;
    Ray ray;
    Probe* answer;

    TT_INLINE void operator()() const {
        const Hit hit = tracer.closest_hit(scene, ray);
        *answer = {};
        if (!hit.found()) return;
        const Surface surface = surface_at(scene, ray, hit);
        const bool from_front = glm::dot(ray.direction, surface.normal) <= 0;
        *answer = {hit.object, surface.point.object->material, from_front, surface.position,
                   departure_point(surface, !from_front)};
    }
};

}  // namespace tintype::kernel
