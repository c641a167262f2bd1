#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/lights/light_tree.h"
#include "kernel/sampling/warps.h"

// What the lights have in common. Each has `sample(scene, receiver, u)`, in which `u.x` and `u.y` choose the point or
// the direction, and those of these members that suit it:
//
//   LightBounds bounds()                      if it has a place, and so is in the light tree
//   float pdf(scene, receiver, surface)       if a ray can hit it: the density with which `sample` finds that point
//   Emission eval(scene, direction)           if a ray that leaves the scene can find it

namespace tintype::kernel {

struct LightSample {
    vec3 to_light{0};  // unit length
    vec3 weight{0};    // arriving radiance / pdf; black if there is no sample
    float pdf = 0;     // per steradian; zero for a light that has no size, which no scattered ray can find
    bool distant = false;
    vec3 end{0};  // unless distant, where the shadow ray stops: just clear of the light's surface

    /// For a light that was itself chosen with that chance.
    TT_INLINE LightSample given(float chance) const {
        return {to_light, weight * (1 / chance), pdf * chance, distant, end};
    }
};

/// What a scattered ray finds on a light, and the density with which sampling the lights would have found it.
struct Emission {
    vec3 radiance{0};
    float pdf = 0;
};

/// Where a light is, and which way it faces. It may shine a right angle beyond its normals.
struct LightBounds {
    vec3 lower, upper;
    vec3 axis;
    float spread;  // of its normals about the axis, in radians
    bool both_sides;
};

/// The sphere through the corners of these bounds is `ball`.
TT_INLINE LightBounds bounds_of_ball(Sphere ball, vec3 axis, float spread, bool both_sides) {
    const float half_side = ball.radius / sqrtf(3);
    return {ball.center - half_side, ball.center + half_side, axis, spread, both_sides};
}

}  // namespace tintype::kernel
