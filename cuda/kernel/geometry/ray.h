#pragma once

#include "kernel/math.h"

namespace tintype::kernel {

struct alignas(16) Ray {
    vec3 origin;
    float reach = far_away;    // hits count at distances in (0, reach)
    vec3 direction;            // unit length
    bool from_camera = false;  // sees through the backs of culled surfaces
    bool in_medium = false;    // a shadow ray that is dimmed even if it meets nothing
    uint16_t bounces = 0;      // of a shadow ray's path, since passing through a pane counts as one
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
