#pragma once

#include "kernel/geometry/ray.h"

namespace tintype::kernel {

/// An endless plane under the subject. It stops the rays that come down to it, and cannot be seen from below.
struct Floor {
    uint32_t object = none;  // its record; the next one is the same for a path that has been caught
    uint32_t surface_kernels = 0;
    vec3 center{0};    // under the subject
    Frame frame{};     // whose normal is up
    float radius = 1;  // of the subject
    bool cuts_objects = false;

    TT_INLINE bool exists() const { return object != none; }
    TT_INLINE uint32_t catcher() const { return object + 1; }

    TT_INLINE float height_of(vec3 point) const { return glm::dot(point - center, frame.normal); }

    /// `far_away` if the ray never gets there.
    TT_INLINE float distance_along(const Ray& ray) const {
        const float height = height_of(ray.origin), descent = -glm::dot(ray.direction, frame.normal);
        return height > 0 && descent > 0 ? lesser(far_away, height / descent) : far_away;
    }

    /// Along the frame's tangent and bitangent.
    TT_INLINE vec2 coordinates_of(vec3 point) const { return frame.to_local(point - center); }

    /// The same, in radii of the subject.
    TT_INLINE vec2 place_of(vec3 point) const { return coordinates_of(point) / radius; }

    /// Whether light that sets out this way would have to rise through it.
    TT_INLINE bool shuts_out(vec3 origin, vec3 direction, bool is_distant) const {
        return exists() && glm::dot(direction, frame.normal) > 0 && (is_distant || height_of(origin) < 0);
    }
};

}  // namespace tintype::kernel
