#pragma once

#include "kernel/math.h"

namespace tintype::kernel {

struct alignas(16) Ray {
    vec3 origin;
    float reach = far_away;        // hits count at distances in (0, reach)
    vec3 direction;                // unit length
    uint32_t from_camera : 1 = 0;  // sees through the backs of culled surfaces

    // Shadow rays only.
    uint32_t in_medium : 1 = 0;  // it is dimmed even if it meets nothing
    uint32_t to_point : 1 = 0;   // its light has no size
    uint32_t bounces : 29 = 0;   // of its path, since passing through a pane counts as one
};

struct alignas(16) Hit {
    vec2 where{0};              // a triangle: the weights of its second and third corners; a sphere: x is the distance
    uint32_t primitive = none;  // index into SceneView::primitives
    uint32_t object = none;

    TT_INLINE bool found() const { return primitive != none; }
};

/// What lies along a shadow ray.
enum class Visibility : uint8_t {
    clear,
    veiled,  // nothing opaque, but panes or boundaries of media, which have to be visited in order
    blocked,
};

}  // namespace tintype::kernel
