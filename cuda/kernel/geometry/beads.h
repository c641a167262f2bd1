#pragma once

#include "kernel/materials/texture.h"

// The spheres of a point cloud. They are always in their mesh's own space, and neighbours are stored together, so a
// tracer keeps only one box for each bunch of them.

namespace tintype::kernel {

/// The last is filled up with beads that have no radius.
inline constexpr uint32_t beads_per_bunch = 8;

TT_INLINE Sphere bead_of(const SceneView& scene, const ObjectRecord& cloud, uint32_t bead) {
    const Aligned4 stored = scene.positions[cloud.first_position + bead];
    return {stored.value, stored.value.w};
}

/// Calls `offer(hit, distance)` where the ray enters each bead of a bunch and, if that returns false, where it leaves.
template <class Offer>
TT_INLINE void intersect_bunch(const SceneView& scene, uint32_t object, uint32_t bunch, const Ray& ray,
                               const Offer& offer) {
    const ObjectRecord& cloud = scene.objects[object];
    const vec3 origin = cloud.to_local * (ray.origin - cloud.translation), heading = cloud.to_local * ray.direction;
    const float scale = 1 / glm::length(heading);
    for (uint32_t bead = bunch * beads_per_bunch; bead < (bunch + 1) * beads_per_bunch; ++bead) {
        const vec2 distances = intersect_sphere(bead_of(scene, cloud, bead), origin, heading * scale) * scale;
        for (int side = 0; side < 2 && distances.y > 0; ++side) {
            const float distance = side == 0 ? distances.x : distances.y;
            if (offer(Hit{{distance, 0}, bead, 0, object}, distance)) break;
        }
    }
}

/// The unit vector from the bead's centre to the hit, in the mesh's space.
TT_INLINE vec3 outward_on_bead(const SceneView& scene, const ObjectRecord& cloud, const Ray& ray, const Hit& hit) {
    const vec3 origin = cloud.to_local * (ray.origin - cloud.translation), heading = cloud.to_local * ray.direction;
    return normalize_or(origin - bead_of(scene, cloud, hit.triangle).center + hit.where.x * heading, {0, 0, 1});
}

/// A bead has one colour and one pair of UVs all over.
TT_INLINE TexturePoint texture_point_on_bead(const SceneView& scene, const ObjectRecord& cloud, uint32_t bead) {
    return {&cloud, glm::uvec3(bead), vec2(0), cloud.has_uvs ? scene.vertices[cloud.first_vertex + bead].uv : vec2(0)};
}

}  // namespace tintype::kernel
