#pragma once

#include <algorithm>

#include "kernel/geometry/hit_filter.h"

namespace tintype {

/// What a tracer on the CPU has found along one ray. It is offered every intersection, in any order, and decides
/// opacity and ties as kernel::Traversal does.
struct RaySearch {
    const kernel::Ray* ray;
    kernel::Ties* ties;
    float reach;
    kernel::NearestHit nearest;
    kernel::Visibility visibility;

    /// `flags` are those of the object. Returns whether the ray stops there.
    bool offer(const kernel::SceneView& scene, kernel::Query query, const kernel::Hit& candidate, float distance,
               uint32_t flags) {
        if (!(distance > 0 && distance < reach)) return false;
        const bool meets = is_met(scene, *ray, candidate, flags);
        if (query == kernel::Query::closest_hit) {
            if (meets) reach = std::min(reach, nearest.offer(ray->origin, candidate, distance, *ties));
        } else if ((flags & kernel::ObjectFlags::transparent) != 0) {
            visibility.cross(ray->origin, candidate, distance, meets);
            return false;
        } else if (meets) {
            visibility.block();
        }
        return meets;
    }

    /// Returns whether it stops at any of the beads.
    bool offer_bunch(const kernel::SceneView& scene, kernel::Query query, uint32_t object, uint32_t bunch,
                     uint32_t flags) {
        bool stops = false;
        intersect_bunch(scene, object, bunch, *ray, [&](const kernel::Hit& hit, float distance) {
            const bool stops_here = offer(scene, query, hit, distance, flags);
            stops = stops || stops_here;
            return stops_here;
        });
        return stops;
    }

    bool offer_sphere(const kernel::SceneView& scene, kernel::Query query, kernel::Sphere sphere, uint32_t object,
                      uint32_t flags) {
        const glm::vec2 distances = intersect_sphere(sphere, ray->origin, ray->direction);
        return offer(scene, query, {{distances.x, 0}, 0, 0, object}, distances.x, flags) ||
               offer(scene, query, {{distances.y, 0}, 0, 0, object}, distances.y, flags);
    }
};

}  // namespace tintype
