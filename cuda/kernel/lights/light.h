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
//   EmittedRay emit(scene, target, u)         a photon's first ray. It need only cover the rays that meet `target`

namespace tintype::kernel {

struct LightSample {
    vec3 to_light{0};  // unit length
    vec3 weight{0};    // arriving radiance / pdf; black if there is no sample
    float pdf = 0;     // per steradian; zero for a light that has no size, which no scattered ray can find
    bool distant = false;
    vec3 end{0};        // unless distant, where the shadow ray stops: just clear of the light's surface
    uint8_t group = 0;  // of the light

    /// For a light that was itself chosen with that chance.
    TT_INLINE LightSample given(float chance) const {
        return {to_light, weight * (1 / chance), pdf * chance, distant, end, group};
    }
};

/// Where a caustic would be a firefly, photons carry it. A path that they cover therefore takes no more than a ceiling
/// of a light's radiance, and photons carry the rest. With no photons the ceilings are `far_away`.
struct Ceilings {
    float local = far_away, distant = far_away;  // luminances

    /// The path's share of that luminance.
    TT_INLINE float share_of(float radiance, bool is_distant) const {
        const float ceiling = is_distant ? distant : local;
        return radiance > ceiling ? ceiling / radiance : 1;
    }

    TT_INLINE float share_of(const LightSample& light) const {
        return share_of(light.pdf > 0 ? luminance(light.weight) * light.pdf : far_away, light.distant);
    }
};

/// What a scattered ray finds on a light, and the density with which sampling the lights would have found it.
struct Emission {
    vec3 radiance{0};
    float pdf = 0;
};

/// The random numbers of a photon's first ray.
struct EmissionNumbers {
    vec2 aim;    // where on the target
    vec2 place;  // where on the light
    float part;  // which of its triangles, if it has several
};

struct EmittedRay {
    vec3 origin{0};  // for a distant light, any point of the ray
    vec3 direction{0};
    vec3 power{0};         // the flux that it stands for, if it is the only one; black if there is no ray
    float radiance = 0;    // as a luminance; `far_away` for a light that has no size
    float irradiance = 0;  // the same, roughly, at the target
    bool distant = false;
    float inverse_range = 0;  // see PointSource
};

/// The directions within an angle of `axis`. See sample_cone.
struct Cone {
    vec3 axis;
    float height;

    TT_INLINE vec3 sample(vec2 u) const { return glm::normalize(frame_about(axis).to_world(sample_cone(height, u))); }
    TT_INLINE float solid_angle() const { return 2 * pi * height; }
};

/// The height of a cone whose half angle has this squared sine, without cancellation.
TT_INLINE float cone_height_for(float sin2) { return sin2 / (1 + sqrtf(1 - sin2)); }

/// From inside the target, that is every direction.
TT_INLINE Cone cone_around(Sphere target, vec3 from) {
    const float sin2 = square(target.radius) / length_squared(target.center - from);
    if (!(sin2 < 1)) return {{0, 0, 1}, 2};
    return {glm::normalize(target.center - from), cone_height_for(sin2)};
}

/// The square of a typical distance to a point of the target.
TT_INLINE float spread_to(Sphere target, vec3 from) {
    return length_squared(target.center - from) + square(target.radius) / 4;
}

/// The light of a distant source's sample, spread over the target's outline.
TT_INLINE EmittedRay emit_from_afar(const LightSample& light, Sphere target, vec2 u) {
    if (is_black(light.weight)) return {};
    return {.origin = target.center + frame_about(light.to_light).to_world({target.radius * sample_disk(u), 0}),
            .direction = -light.to_light,
            .power = light.weight * (pi * square(target.radius)),
            .radiance = light.pdf > 0 ? luminance(light.weight) * light.pdf : far_away,
            .irradiance = luminance(light.weight),
            .distant = true};
}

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
