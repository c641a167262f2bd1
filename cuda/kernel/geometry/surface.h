#pragma once

#include <glm/mat2x3.hpp>

#include "kernel/elementary.h"
#include "kernel/geometry/beads.h"

namespace tintype::kernel {

/// The geometry at a hit, in world space. Normals have unit length and are on the front side.
struct Surface {
    vec3 position;
    float clearance;     // see triangle_clearance
    vec3 normal;         // of the triangle's plane
    vec3 smooth_normal;  // interpolated
    // These four are filled in only if the object is `oriented`.
    vec3 tangent;           // unit length, but not exactly at right angles to either normal
    float handedness;       // the bitangent is cross(smooth_normal, tangent) times this
    vec3 along_u, along_v;  // the position's derivatives
    // And these two only if they are asked for.
    vec3 lift;   // from the flat triangle to the curved surface that its normals suggest
    float bend;  // the sine of the largest angle between `normal` and a corner's

    uint32_t triangle;
    TexturePoint point;
};

/// In world space, unless the object is an instance.
TT_INLINE Triangle triangle_at(const SceneView& scene, const ObjectRecord& object, glm::uvec3 corners) {
    const Aligned4* positions = scene.positions + object.first_position;
    const Aligned4 a = positions[corners.x], b = positions[corners.y], c = positions[corners.z];
    return {a.value, b.value, c.value};
}

TT_INLINE TexturePoint texture_point_on_triangle(const SceneView& scene, const ObjectRecord& object, uint32_t triangle,
                                                 vec2 weights) {
    const glm::uvec3 corners = scene.triangles[object.first_triangle + triangle];
    const Vertex* vertices = scene.vertices + object.first_vertex;
    const vec2 uv = object.has_uvs
                        ? interpolate(vertices[corners.x].uv, vertices[corners.y].uv, vertices[corners.z].uv, weights)
                        : vec2(weights.x + weights.y, weights.y);
    return {&object, corners, weights, uv};
}

/// `outward` is the unit vector from the centre.
TT_INLINE TexturePoint texture_point_on_sphere(const ObjectRecord& object, vec3 outward) {
    const vec3 local = object.to_local * outward;
    const float turn = angle_of(local.y, local.x) / (2 * pi);
    return {&object,
            glm::uvec3(0),
            vec2(0),
            {turn < 0 ? turn + 1 : turn, angle_of(glm::length(vec2(local)), local.z) / pi}};
}

TT_INLINE vec3 outward_at(const ObjectRecord& sphere, const Ray& ray, float distance) {
    return normalize_or(ray.origin - sphere.translation + distance * ray.direction, -ray.direction);
}

TT_INLINE void place_sphere(Surface& surface, const ObjectRecord& object, vec3 outward, bool oriented) {
    surface.position = object.translation + object.radius * outward;
    surface.clearance = sphere_clearance(object.translation, object.radius, outward);
    surface.normal = surface.smooth_normal = outward * object.facing;
    surface.triangle = 0;
    surface.point = texture_point_on_sphere(object, outward);
    if (!oriented) return;

    const vec3 local = glm::normalize(object.to_local * outward);
    const vec3 east = normalize_or({-local.y, local.x, 0}, {0, 1, 0});
    surface.along_u = object.to_world * (2 * pi * vec3(-local.y, local.x, 0));
    surface.along_v = object.to_world * (pi * glm::cross(east, local));
    surface.tangent = glm::normalize(object.to_world * east);
    surface.handedness = copysignf(1, glm::dot(glm::cross(surface.normal, surface.tangent), surface.along_v));
}

/// `where` is along the object's x and z, and its y is the normal. Rays cannot meet it from below, so it needs only so
/// much clearance that they know their side.
TT_INLINE void place_plane(Surface& surface, const ObjectRecord& object, vec2 where) {
    surface.position = object.translation + object.to_world * vec3(where.x, 0, where.y);
    surface.normal = surface.smooth_normal = object.to_world[1];
    surface.clearance =
        unit_roundoff * (object.radius + glm::dot(magnitudes(surface.normal), magnitudes(surface.position)));
    surface.triangle = 0;
    surface.point = {&object, glm::uvec3(0), vec2(0), where};
}

TT_INLINE glm::mat3 magnitudes(const glm::mat3& m) { return {magnitudes(m[0]), magnitudes(m[1]), magnitudes(m[2])}; }

/// Takes a point of an instance's mesh, with its normal and clearance there, into the world. Rays are tested in the
/// mesh's space, so errors are bounded there, those of the journey in and out included.
TT_INLINE void place_in_world(Surface& surface, const ObjectRecord& instance, vec3 position, vec3 normal,
                              float clearance, vec3 fallback_normal) {
    const vec3 stretched = normal * instance.to_local;
    const vec3 journey = magnitudes(instance.to_local) *
                         (magnitudes(instance.to_world) * magnitudes(position) + magnitudes(instance.translation));
    surface.position = instance.to_world * position + instance.translation;
    surface.normal = normalize_or(stretched, fallback_normal) * (instance.inside_out ? -1.0f : 1.0f);
    surface.clearance =
        (clearance + 8 * unit_roundoff * glm::dot(magnitudes(normal), journey)) / glm::length(stretched);
}

TT_INLINE void place_bead(Surface& surface, const SceneView& scene, const ObjectRecord& cloud, uint32_t bead,
                          vec3 outward, bool oriented) {
    const auto [center, radius] = bead_of(scene, cloud, bead);
    place_in_world(surface, cloud, center + radius * outward, outward, sphere_clearance(center, radius, outward),
                   outward);
    surface.smooth_normal = surface.normal;
    surface.triangle = bead;
    surface.point = texture_point_on_bead(scene, cloud, bead);
    if (!oriented) return;
    surface.tangent = surface.along_u = frame_about(surface.normal).tangent;
    surface.along_v = glm::cross(surface.normal, surface.tangent);
    surface.handedness = 1;
}

/// Fills in the position, the plane and the clearance, and returns the two edges from the first corner.
TT_INLINE glm::mat2x3 place_triangle(Surface& surface, const ObjectRecord& object, const Triangle& triangle,
                                     vec2 weights, vec3 fallback_normal) {
    glm::mat2x3 edges(triangle.b - triangle.a, triangle.c - triangle.a);
    surface.position = triangle.a + edges * weights;
    const vec3 across = accurate_cross(edges[0], edges[1]);
    if (!object.is(ObjectFlags::instance)) {
        surface.normal = normalize_or(across, fallback_normal) * object.facing;
        surface.clearance = triangle_clearance(triangle.a, triangle.b, triangle.c, surface.normal);
        return edges;
    }
    const vec3 normal = normalize_or(across, {0, 0, 1});
    place_in_world(surface, object, surface.position, normal,
                   triangle_clearance(triangle.a, triangle.b, triangle.c, normal), fallback_normal);
    return object.to_world * edges;
}

/// Finds the lift of Hanika's "Hacking the Shadow Terminator" (2021). `normals` are in the mesh's space.
TT_INLINE void lift_triangle(Surface& surface, const ObjectRecord& object, const glm::mat3& normals,
                             const glm::mat2x3& edges, vec3 shares) {
    const vec3 from_a = edges * vec2(shares.y, shares.z);
    const vec3 offsets[3] = {from_a, from_a - edges[0], from_a - edges[1]};
    float least_cosine = 1;
    TT_UNROLL
    for (int i = 0; i < 3; ++i) {
        const vec3 normal = is_black(normals[i]) ? surface.normal : glm::normalize(normals[i] * object.to_local);
        surface.lift -= shares[i] * glm::dot(offsets[i], normal) * normal;
        least_cosine = lesser(least_cosine, fabsf(glm::dot(normal, surface.normal)));
    }
    surface.bend = safe_sqrt(1 - square(least_cosine));
}

/// Interpolates the corners' normals.
TT_INLINE void smooth_triangle(Surface& surface, const ObjectRecord& object, const Vertex (&corners)[3],
                               const glm::mat2x3& edges, vec2 weights, bool with_lift) {
    surface.smooth_normal = surface.normal;
    if (corners[0].normal == no_direction && corners[1].normal == no_direction) return;

    const bool alike = corners[0].normal == corners[1].normal && corners[0].normal == corners[2].normal;
    const vec3 first = unpack_direction(corners[0].normal), shares(1 - weights.x - weights.y, weights.x, weights.y);
    const glm::mat3 normals =
        alike ? glm::mat3(first, first, first)
              : glm::mat3(first, unpack_direction(corners[1].normal), unpack_direction(corners[2].normal));
    const vec3 smooth = normalize_or((normals * shares) * object.to_local, surface.normal);
    surface.smooth_normal = glm::dot(smooth, surface.normal) < 0 ? -smooth : smooth;
    if (with_lift) lift_triangle(surface, object, normals, edges, shares);
}

TT_INLINE void orient_triangle(Surface& surface, const ObjectRecord& object, const Vertex (&corners)[3],
                               const glm::mat2x3& edges, vec2 weights) {
    const vec2 first = object.has_uvs ? corners[1].uv - corners[0].uv : vec2(1, 0);
    const vec2 second = object.has_uvs ? corners[2].uv - corners[0].uv : vec2(1, 1);
    const float determinant = difference_of_products(first.x, second.y, first.y, second.x);
    const Frame any = frame_about(surface.smooth_normal);
    if (fabsf(determinant) > 1e-20f) {
        surface.along_u = edges * vec2(second.y, -first.y) / determinant;
        surface.along_v = edges * vec2(-second.x, first.x) / determinant;
    } else {
        surface.along_u = any.tangent;
        surface.along_v = glm::cross(any.normal, any.tangent);
    }
    surface.tangent = normalize_or(surface.along_u, any.tangent);
    surface.handedness = copysignf(1, glm::dot(glm::cross(surface.normal, surface.tangent), surface.along_v));
    if (!object.has_tangents) return;

    const vec3 stored =
        interpolate(unpack_direction(corners[0].tangent & ~1U), unpack_direction(corners[1].tangent & ~1U),
                    unpack_direction(corners[2].tangent & ~1U), weights);
    surface.tangent = normalize_or(object.to_world * stored, surface.tangent);
    surface.handedness = (corners[0].tangent & 1) != 0 ? -object.facing : object.facing;
}

TT_INLINE Surface surface_at(const SceneView& scene, const Ray& ray, const Hit& hit, bool with_lift = false,
                             bool with_tangents = true) {
    const ObjectRecord& object = scene.objects[hit.object];
    Surface surface;
    surface.lift = vec3(0);
    surface.bend = 0;
    if (!object.has_triangles()) {
        const bool oriented = with_tangents && object.oriented;
        if (object.is(ObjectFlags::plane)) {
            place_plane(surface, object, hit.where);
        } else if (object.is(ObjectFlags::beads)) {
            place_bead(surface, scene, object, hit.triangle, outward_on_bead(scene, object, ray, hit), oriented);
        } else {
            place_sphere(surface, object, outward_at(object, ray, hit.where.x), oriented);
        }
        return surface;
    }
    surface.triangle = hit.triangle;
    surface.point = texture_point_on_triangle(scene, object, hit.triangle, hit.where);
    const Vertex* vertices = scene.vertices + object.first_vertex;
    const glm::uvec3 indices = surface.point.corners;
    const Vertex corners[3] = {vertices[indices.x], vertices[indices.y], vertices[indices.z]};

    const glm::mat2x3 edges =
        place_triangle(surface, object, triangle_at(scene, object, indices), hit.where, -ray.direction);
    smooth_triangle(surface, object, corners, edges, hit.where, with_lift);
    if (with_tangents && object.oriented) orient_triangle(surface, object, corners, edges, hit.where);
    return surface;
}

/// Where a ray starts that leaves on the front or the back.
TT_INLINE vec3 departure_point(const Surface& surface, bool on_front) {
    return surface.position + surface.normal * (on_front ? surface.clearance : -surface.clearance);
}

/// Whether rays that leave on that side may need lifting, so that a coarse mesh does not shadow itself along its
/// facets. That is the convex side, unless the normals were averaged across a sharp corner and describe no curve.
TT_INLINE bool has_lift(const Surface& surface, bool on_front) {
    return surface.bend > 0 && surface.bend < 0.7f &&
           glm::dot(surface.lift, surface.normal) * (on_front ? 1.0f : -1.0f) > 0;
}

/// How much of the lift a ray needs, which only a grazing one does. `bend` is zero for a surface that has no lift.
TT_INLINE float lift_share(const Surface& surface, bool on_front, float bend, vec3 direction) {
    return bend > 0 ? saturate(2 - glm::dot(direction, surface.normal) / (on_front ? bend : -bend)) : 0;
}

}  // namespace tintype::kernel
