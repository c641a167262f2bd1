#pragma once

#include "backend/optix/traverse.cuh"
#include "kernel/geometry/hit_filter.h"

// The hardware says which triangle a ray passes through, and our own arithmetic says where. Ray offsets bound only the
// rounding of the latter, so by the hardware's a ray may hit the surface that it leaves, or the lamp that it leads to.

namespace tintype::optix {

struct Candidate {
    kernel::Hit hit;
    float distance;
    uint32_t flags;  // of its object

    TT_DEVICE bool is_within(float reach) const { return distance > 0 && distance < reach; }
};

/// `rough` has the hardware's weights.
TT_DEVICE Candidate on_triangle(const kernel::SceneView& scene, const kernel::Ray& ray, kernel::Hit rough) {
    using namespace kernel;
    const ObjectRecord& object = scene.objects[rough.object];
    const Triangle triangle = triangle_at(scene, object, scene.triangles[object.first_triangle + rough.triangle]);
    const bool is_instance = object.is(ObjectFlags::instance);
    const vec3 origin = is_instance ? object.to_local * (ray.origin - object.translation) : ray.origin;
    const vec3 direction = is_instance ? object.to_local * ray.direction : ray.direction;

    const Intersection found = intersect_triangle(triangle, origin, direction, shear_along(direction));
    if (found.distance > 0) return {Hit{found.where, rough.triangle, 0, rough.object}, found.distance, object.flags};

    // At an edge the hardware's word stands, since it will not offer the neighbour as well.
    const vec3 normal = accurate_cross(triangle.b - triangle.a, triangle.c - triangle.a);
    return {rough, glm::dot(triangle.a - origin, normal) / glm::dot(direction, normal), object.flags};
}

/// In an any-hit program.
TT_DEVICE kernel::Hit offered_triangle(const World& world) {
    const float2 weights = optixGetTriangleBarycentrics();
    const Part part = world.parts[(world.is_flat ? 0 : optixGetInstanceId()) + optixGetSbtGASIndex()];
    return {{weights.x, weights.y}, optixGetPrimitiveIndex(), 0, part.object};
}

/// What an intersection program reports that it has hit. A bead's number goes with it.
struct HitKind {
    static constexpr uint32_t sphere = 0, bead = 1;
};

/// What a traversal has ended on.
struct Stop : Candidate {
    float rough_distance;
    uint32_t first_mark;

    /// Whether it counts, although no any-hit program may have seen it.
    TT_DEVICE bool stands(const kernel::SceneView& scene, const kernel::Ray& ray) const {
        if ((flags & kernel::ObjectFlags::sphere) != 0) return true;
        const bool culls = ray.from_camera && (flags & kernel::ObjectFlags::culled) != 0;
        return is_within(ray.reach) &&
               !(culls && meets_back_of_triangle(scene, scene.objects[hit.object], ray, hit.triangle));
    }
};

/// After a traversal that has hit something.
TT_DEVICE Stop stop_of(const World& world, const kernel::SceneView& scene, const kernel::Ray& ray) {
    const uint32_t first_part = world.is_flat ? 0 : optixHitObjectGetInstanceId();
    const uint32_t primitive = optixHitObjectGetPrimitiveIndex();
    const float distance = optixHitObjectGetRayTmax();
    if (optixGetPrimitiveType(optixHitObjectGetHitKind()) != OPTIX_PRIMITIVE_TYPE_TRIANGLE) {
        const bool is_bead = optixHitObjectGetHitKind() == HitKind::bead;
        const uint32_t object = world.parts[first_part + (is_bead ? 0 : primitive)].object;
        const kernel::Hit hit{{distance, 0}, optixHitObjectGetAttribute_0(), 0, object};
        return {{hit, distance, kernel::ObjectFlags::sphere}, distance, none};
    }
    const Part part = world.parts[first_part + optixHitObjectGetSbtGASIndex()];
    const glm::vec2 weights(__uint_as_float(optixHitObjectGetAttribute_0()),
                            __uint_as_float(optixHitObjectGetAttribute_1()));
    return {on_triangle(scene, ray, kernel::Hit{weights, primitive, 0, part.object}), distance, part.first_mark};
}

}  // namespace tintype::optix
