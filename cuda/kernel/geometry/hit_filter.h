#pragma once

#include "kernel/geometry/surface.h"

// What every tracer asks about an intersection, so that they all find the same hits.

namespace tintype::kernel {

/// A random number that belongs to this ray and this surface, so that it does not matter how often, or in what order,
/// a tracer reports the pair.
TT_INLINE float hashed_chance(const Ray& ray, uint32_t object, uint32_t part) {
    return unit_float(hash(hash(hash(hash(object) + part), ray.origin), ray.direction));
}

TT_INLINE bool meets_back_of_triangle(const SceneView& scene, const ObjectRecord& object, const Ray& ray,
                                      uint32_t index) {
    const Triangle triangle = triangle_at(scene, object, scene.triangles[object.first_triangle + index]);
    const vec3 outward = glm::cross(triangle.b - triangle.a, triangle.c - triangle.a);
    if (!object.is(ObjectFlags::instance)) return glm::dot(ray.direction, outward) * object.facing > 0;
    return glm::dot(object.to_local * ray.direction, outward) * (object.inside_out ? -1.0f : 1.0f) > 0;
}

/// Whether an intersection counts, given opacity and culling. The ray is in world space.
TT_OUTLINE bool passes_filter(const SceneView& scene, const Ray& ray, Hit hit, uint32_t flags) {
    const ObjectRecord& object = scene.objects[hit.object];
    const bool culls = ray.from_camera && (flags & ObjectFlags::culled) != 0;
    TexturePoint point;
    uint32_t part = hit.triangle;
    if ((flags & ObjectFlags::sphere) != 0) {
        const vec3 outward = outward_at(object, ray, hit.where.x);
        part = glm::dot(ray.direction, outward) * object.facing > 0 ? 1 : 0;
        if (culls && part == 1) return false;
        point = texture_point_on_sphere(object, outward);
    } else if ((flags & ObjectFlags::beads) != 0) {
        const bool leaves = glm::dot(object.to_local * ray.direction, outward_on_bead(scene, object, ray, hit)) > 0;
        if (culls && leaves != object.inside_out) return false;
        part = 2 * hit.triangle + (leaves ? 1 : 0);
        point = texture_point_on_bead(scene, object, hit.triangle);
    } else {
        if (culls && meets_back_of_triangle(scene, object, ray, hit.triangle)) return false;
        point = texture_point_on_triangle(scene, object, hit.triangle, hit.where);
    }
    if ((flags & ObjectFlags::cut_out) == 0) return true;
    // A photon has taken its chances already, so only what is wholly opaque is in the way to it.
    const float chance = ray.target == ShadowTarget::photon ? below_one
                         : ray.takes_no_chances             ? below_one / 2
                                                            : hashed_chance(ray, hit.object, part);
    return chance < eval_opacity(scene, scene.materials[object.material], point);
}

/// Whether the ray meets the surface that it has intersected, whose object has these flags.
TT_INLINE bool is_met(const SceneView& scene, const Ray& ray, const Hit& hit, uint32_t flags) {
    if ((flags & ObjectFlags::unlit) != 0 && ray.for_light) return false;
    const bool may_miss =
        (flags & ObjectFlags::cut_out) != 0 || ((flags & ObjectFlags::culled) != 0 && ray.from_camera);
    return !may_miss || passes_filter(scene, ray, hit, flags);
}

}  // namespace tintype::kernel
