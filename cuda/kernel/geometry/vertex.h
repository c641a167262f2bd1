#pragma once

#include "kernel/math.h"

namespace tintype::kernel {

/// A unit vector in 32 bits, to within 0.005 degrees: an octahedron unfolded into a square (Meyer et al. 2010).
using PackedDirection = uint32_t;
inline constexpr PackedDirection no_direction = 0x80008000U;

TT_INLINE vec2 fold_octahedron(vec2 p) { return {copysignf(1 - fabsf(p.y), p.x), copysignf(1 - fabsf(p.x), p.y)}; }

TT_INLINE PackedDirection pack_direction(vec3 v) {
    const float size = fabsf(v.x) + fabsf(v.y) + fabsf(v.z);
    if (!(size > 0) || !is_finite(size)) return no_direction;
    const vec2 flat = vec2(v) / size, p = v.z < 0 ? fold_octahedron(flat) : flat;
    const auto x = static_cast<uint32_t>(lrintf(p.x * 32767)), y = static_cast<uint32_t>(lrintf(p.y * 32767));
    return (x & 0xffff) | y << 16;
}

TT_INLINE vec3 unpack_direction(PackedDirection packed) {
    if (packed == no_direction) return vec3(0);
    const vec2 p = vec2(static_cast<int16_t>(packed), static_cast<int16_t>(packed >> 16)) * (1.0f / 32767);
    const float z = 1 - fabsf(p.x) - fabsf(p.y);
    return glm::normalize(vec3(z < 0 ? fold_octahedron(p) : p, z));
}

/// A unit vector, or zero, to within a thirtieth in each component.
using CoarseDirection = uint32_t;  // of which 15 bits are used

TT_INLINE CoarseDirection pack_coarsely(vec3 v) {
    const glm::ivec3 steps(v * 15.0f + 15.5f);
    return steps.x | steps.y << 5 | steps.z << 10;
}

TT_INLINE vec3 unpack_coarse(CoarseDirection packed) {
    return vec3(glm::ivec3(packed & 31, packed >> 5 & 31, packed >> 10) - 15) * (1.0f / 15);
}

/// What shading needs at a corner, in the mesh's own space. Positions are kept apart, since tracers read them too.
struct alignas(16) Vertex {
    PackedDirection normal;
    PackedDirection tangent;  // the lowest bit is set where the bitangent is -cross(normal, tangent)
    vec2 uv;
};

}  // namespace tintype::kernel
