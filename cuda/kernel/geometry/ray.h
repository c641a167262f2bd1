#pragma once

#include "kernel/math.h"

namespace tintype::kernel {

struct alignas(16) Ray {
    vec3 origin;
    float reach = far_away;        // hits count at distances in (0, reach)
    vec3 direction;                // unit length
    uint32_t from_camera : 1 = 0;  // sees through the backs of culled surfaces

    // Shadow rays only.
    uint32_t in_medium : 1 = 0;   // it is dimmed even if it meets nothing
    uint32_t to_point : 1 = 0;    // its light has no size
    uint32_t bounces : 15 = 0;    // of its path, since passing through a pane may count as one
    uint32_t crossings : 14 = 0;  // the most transparent surfaces that are still ahead of it
};

struct alignas(16) Hit {
    static constexpr uint32_t not_reached = none - 1;  // in place of the object, if a medium has stopped the ray

    vec2 where{0};          // a triangle: the weights of its second and third corners; a sphere: x is the distance
    uint32_t triangle = 0;  // within the object's mesh
    uint32_t object = none;

    TT_INLINE bool found() const { return object < not_reached; }
};

/// Of two hits at the same distance the one listed first in the scene wins, whichever a tracer finds first.
TT_INLINE bool wins_tie(const Hit& candidate, const Hit& best) {
    if (!best.found()) return false;
    return candidate.object != best.object ? candidate.object < best.object : candidate.triangle < best.triangle;
}

enum class Query : uint8_t { closest_hit, visibility };

/// What lies along a shadow ray.
struct Visibility {
    uint32_t crossings = 0;     // at least as many as the panes and boundaries of media that it can meet
    float distance = far_away;  // of the nearest that it does meet
    Hit nearest;

    TT_INLINE void block() { crossings = none; }
    TT_INLINE bool is_blocked() const { return crossings == none; }

    /// One that the ray misses by its opacity counts too: from beyond a nearer one, the ray takes a new chance.
    TT_INLINE void cross(const Hit& hit, float at, bool is_met) {
        ++crossings;
        if (is_met && (at < distance || (at == distance && wins_tie(hit, nearest)))) {
            distance = at;
            nearest = hit;
        }
    }
};

}  // namespace tintype::kernel
