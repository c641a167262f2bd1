#pragma once

#include "kernel/geometry/ray.h"

namespace tintype::kernel {

struct Triangle {
    vec3 a, b, c;
};

struct Sphere {
    vec3 center;
    float radius;
};

struct Intersection {
    float distance = -1;  // in lengths of the ray's direction; not positive for a miss
    vec2 where{0};        // see Hit
};

/// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013): the ray becomes the z axis, and each edge is
/// tested in two dimensions with an exact sign, so a ray cannot slip between neighbours.
struct ShearedRay {
    int axis;  // along which the ray runs fastest
    vec2 shear;

    TT_INLINE vec3 axis_last(vec3 v) const {
        return axis == 0 ? vec3(v.y, v.z, v.x) : axis == 1 ? vec3(v.z, v.x, v.y) : v;
    }
    TT_INLINE vec2 project(vec3 from_origin) const {
        const vec3 v = axis_last(from_origin);
        return {multiply_add(shear.x, v.z, v.x), multiply_add(shear.y, v.z, v.y)};
    }
};

TT_INLINE ShearedRay shear_along(vec3 direction) {
    const vec3 size = magnitudes(direction);
    ShearedRay ray{.axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2};
    const vec3 d = ray.axis_last(direction);
    ray.shear = vec2(-d.x / d.z, -d.y / d.z);
    return ray;
}

TT_INLINE Intersection intersect_triangle(const Triangle& triangle, vec3 origin, vec3 direction, ShearedRay sheared) {
    const vec3 to_a = triangle.a - origin;
    const vec2 a = sheared.project(to_a), b = sheared.project(triangle.b - origin),
               c = sheared.project(triangle.c - origin);
    const float u = difference_of_products(b.x, c.y, b.y, c.x), v = difference_of_products(c.x, a.y, c.y, a.x),
                w = difference_of_products(a.x, b.y, a.y, b.x);
    if (lesser(u, lesser(v, w)) < 0 && greater(u, greater(v, w)) > 0) return {};
    const float area = u + v + w;
    if (area == 0) return {};

    // The plane's equation errs only across the plane, so a huge floor needs no large offset.
    const vec3 normal = accurate_cross(triangle.b - triangle.a, triangle.c - triangle.a);
    return {glm::dot(to_a, normal) / glm::dot(direction, normal), vec2(v, w) / area};
}

/// Both distances to a sphere, nearer first, or negative ones. `direction` has unit length. Haines et al.,
/// "Precision Improvements for Ray/Sphere Intersection" (2019).
TT_INLINE vec2 intersect_sphere(Sphere sphere, vec3 origin, vec3 direction) {
    const float radius = sphere.radius;
    const vec3 to_center = sphere.center - origin;
    const float along = glm::dot(to_center, direction);
    const float half_chord_squared = radius * radius - length_squared(to_center - along * direction);
    if (!(half_chord_squared > 0)) return vec2(-1);
    const float first = along + copysignf(sqrtf(half_chord_squared), along);
    const float second = (length_squared(to_center) - radius * radius) / first;
    return {lesser(first, second), greater(first, second)};
}

/// How far from a triangle's plane a computed point on it must be moved for a ray from there never to hit it again.
/// Rounding grows with the coordinates and the triangle's extent, but only its part along the normal matters.
TT_INLINE float triangle_clearance(vec3 a, vec3 b, vec3 c, vec3 normal) {
    const vec3 extent = magnitudes(b - a) + magnitudes(c - a);
    const vec3 error = 4.0f * magnitudes(a) + 8.0f * extent;
    return unit_roundoff * (glm::dot(magnitudes(normal), error) + max_of(extent) / 256);
}

TT_INLINE float sphere_clearance(vec3 center, float radius, vec3 normal) {
    return unit_roundoff * (4 * glm::dot(magnitudes(normal), magnitudes(center)) + 16 * radius);
}

}  // namespace tintype::kernel
