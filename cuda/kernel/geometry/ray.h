#pragma once

#include "kernel/math.h"

namespace tintype::kernel {

/// What a shadow ray leads to.
struct ShadowTarget {
    static constexpr uint32_t surface = 0, point = 1, distant = 2, photon = 3;
};

struct alignas(16) Ray {
    static constexpr uint32_t uncounted = 1023;  // in place of so many `crossings`, or more

    vec3 origin;
    float reach = far_away;             // hits count at distances in (0, reach)
    vec3 direction;                     // unit length
    uint32_t from_camera : 1 = 0;       // sees through the backs of culled surfaces
    uint32_t for_light : 1 = 0;         // passes through unlit surfaces, which shut out no light
    uint32_t takes_no_chances : 1 = 0;  // meets a cut-out wherever that is at least half opaque

    // Shadow rays only.
    uint32_t target : 2 = ShadowTarget::surface;
    uint32_t in_medium : 1 = 0;      // it is dimmed even if it meets nothing
    uint32_t through_glass : 1 = 0;  // it was blocked, and is looking for a way through flat glass
    uint32_t bounces : 15 = 0;       // of its path, since passing through a pane may count as one
    uint32_t crossings : 10 = 0;     // the most transparent surfaces that are still ahead of it
};
static_assert(sizeof(Ray) == 32);

/// Gives it another origin, and the same end unless it leads to a distant light.
TT_INLINE void move_shadow_ray(Ray& ray, vec3 origin) {
    const vec3 ahead = ray.origin + ray.reach * ray.direction - origin;
    ray.origin = origin;
    if (ray.target == ShadowTarget::distant) return;
    ray.reach = glm::dot(ahead, ray.direction) > 0 ? glm::length(ahead) : 0;
    ray.direction = normalize_or(ahead, ray.direction);
}

struct alignas(16) Hit {
    static constexpr uint32_t not_reached = none - 1;  // in place of the object: a medium has stopped the ray or, for
                                                       // a shadow ray, its nearest hit is still to be found

    vec2 where{0};  // a triangle: the weights of its last two corners; a sphere or a bead: x is the distance
    uint32_t triangle : 30 = 0;  // or the bead, within the object's mesh
    uint32_t ties : 2 = 0;       // how many other surfaces the ray meets at about the same distance
    uint32_t object = none;

    TT_INLINE bool found() const { return object < not_reached; }
    TT_INLINE bool is_on(const Hit& other) const { return object == other.object && triangle == other.triangle; }

    TT_INLINE bool is_listed_before(const Hit& other) const {
        return object != other.object ? object < other.object : triangle < other.triangle;
    }
};

/// The other hits that a Hit's `ties` counts.
struct Ties {
    static constexpr uint32_t most = 3;

    Hit others[most];
};

/// Hits that are within this distance of each other may be on surfaces that coincide. It covers the rounding of a ray
/// that meets them at two degrees or more.
TT_INLINE float tie_window(vec3 origin, float distance) { return 0x1p-15f * (distance + max_of(magnitudes(origin))); }

enum class Query : uint8_t { closest_hit, visibility };

/// The nearest of the hits that a tracer has found so far, whatever their order.
struct NearestHit {
    Hit hit;
    float distance = far_away;

    /// Returns how far the search still has to reach.
    TT_INLINE float offer(vec3 origin, Hit candidate, float at, Ties& ties) {
        const float window = tie_window(origin, at);
        if (at + window < distance) {
            hit = candidate;
            distance = at;
        } else if (!candidate.is_on(hit)) {
            uint32_t count = hit.ties;
            const bool is_nearer = at < distance || (at == distance && candidate.is_listed_before(hit));
            if (count < Ties::most) ties.others[count++] = is_nearer ? hit : candidate;
            if (is_nearer) *this = {candidate, at};
            hit.ties = count;
        }
        return distance + window;
    }
};

/// What lies along a shadow ray.
struct Visibility {
    uint32_t crossings = 0;     // at least as many as the panes and boundaries of media that it can meet
    float distance = far_away;  // of the nearest that it does meet
    Hit nearest;                // if it has `ties`, they have not been kept

    TT_INLINE void block() { crossings = none; }
    TT_INLINE bool is_blocked() const { return crossings == none; }

    /// One that the ray misses by its opacity counts too: from beyond a nearer one, the ray takes a new chance.
    TT_INLINE void cross(vec3 origin, const Hit& hit, float at, bool is_met) {
        ++crossings;
        if (!is_met || hit.is_on(nearest)) return;
        const bool is_tied = fabsf(at - distance) <= tie_window(origin, at);
        if (at < distance) {
            distance = at;
            nearest = hit;
        }
        if (is_tied) nearest.ties = 1;
    }
};

}  // namespace tintype::kernel
