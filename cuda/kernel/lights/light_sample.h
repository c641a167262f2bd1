#pragma once

#include "kernel/math.h"

namespace tintype::kernel {

struct LightSample {
    vec3 to_light{0};  // unit length
    vec3 weight{0};    // arriving radiance / pdf; black if there is no sample
    float pdf = 0;     // per steradian; zero for a light that has no size, which no scattered ray can find
    bool distant = false;
    vec3 end{0};  // unless distant, where the shadow ray stops: just clear of the light's surface
};

/// What a scattered ray finds on a light, and the density with which sampling the lights would have found it.
struct Emission {
    vec3 radiance{0};
    float pdf = 0;
};

}  // namespace tintype::kernel
