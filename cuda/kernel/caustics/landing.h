#pragma once

#include "kernel/caustics/photon_map.h"
#include "kernel/geometry/surface.h"

// Where a photon lands or is gathered, and whether two such places are on one surface.

namespace tintype::kernel {

/// The surface's own position is coarse on a huge triangle, where photons would then pile up on a lattice. The point
/// where the ray meets its plane is not.
TT_INLINE vec3 landing_place(const Ray& ray, const Surface& surface) {
    const float cosine = glm::dot(ray.direction, surface.normal);
    if (fabsf(cosine) < 1e-3f) return surface.position;
    const vec3 on_ray = ray.origin + ray.direction * (glm::dot(surface.position - ray.origin, surface.normal) / cosine);
    return on_ray + surface.normal * glm::dot(surface.position - on_ray, surface.normal);
}

/// Whether photons may pass through it. Those that land on it and those that land just behind then each stand for all
/// the light, and must not be gathered together.
TT_INLINE bool is_veil(const SceneView& scene, const ObjectRecord& object) {
    return object.is(ObjectFlags::cut_out | ObjectFlags::transparent) || scene.materials[object.material].transmits;
}

/// `place` is on `surface`. Where neither is on a veil, a small step between them does no harm.
TT_INLINE bool lies_beside(const Photon& photon, vec3 place, const Surface& surface, bool on_veil) {
    const vec3 landed_on = unpack_direction(photon.normal);
    const float cosine = glm::dot(landed_on, surface.normal);
    if (fabsf(cosine) < 0.5f) return false;
    if (!on_veil && photon.on_veil == 0) return true;

    // A chord of a curved surface is at right angles to the sum of the normals at its ends, give or take the bend.
    const vec3 normal = cosine < 0 ? -landed_on : landed_on, chord = photon.position - place;
    const float leeway = glm::length(chord) * (glm::distance(normal, surface.normal) + 1e-3f) + 8 * surface.clearance;
    return fabsf(glm::dot(chord, normal + surface.normal)) <= leeway;
}

}  // namespace tintype::kernel
