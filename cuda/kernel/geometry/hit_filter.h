#pragma once

#include "kernel/geometry/surface.h"

namespace tintype::kernel {

/// A random number that belongs to this ray and this surface, so that it does not matter how often, or in what order,
/// a tracer reports the pair.
TT_INLINE float hashed_chance(const Ray& ray, uint32_t object, uint32_t part) {
    return unit_float(hash(hash(hash(hash(object) + part), ray.origin), ray.direction));
}

TT_INLINE bool needs_filter(uint32_t flags, bool from_camera) {
    return (flags & (from_camera ? Primitive::cut_out | Primitive::culled : Primitive::cut_out)) != 0;
}

/// Whether an intersection counts, given opacity and culling. Every tracer asks this, with the ray in world space.
TT_OUTLINE bool passes_filter(const SceneView& scene, const Ray& ray, Hit hit, uint32_t flags) {
    const Primitive primitive = scene.primitives[hit.primitive];
    const ObjectRecord& object = scene.objects[hit.object];
    const bool is_sphere = (flags & Primitive::sphere) != 0;
    const vec3 outward = is_sphere ? outward_at(primitive, ray, hit.where.x)
                                   : glm::cross(primitive.b - primitive.a, primitive.c - primitive.a);
    const float facing = !object.instanced ? object.facing : object.inside_out ? -1.0f : 1.0f;
    const bool from_behind =
        glm::dot(object.instanced ? object.to_local * ray.direction : ray.direction, outward) * facing > 0;
    if (ray.from_camera && (flags & Primitive::culled) != 0 && from_behind) return false;
    if ((flags & Primitive::cut_out) == 0) return true;

    const TexturePoint point = is_sphere ? texture_point_on_sphere(object, outward)
                                         : texture_point_on_triangle(scene, object, primitive.index, hit.where);
    const uint32_t part = is_sphere ? static_cast<uint32_t>(from_behind) : primitive.index;
    return hashed_chance(ray, hit.object, part) < eval_opacity(scene, scene.materials[object.material], point);
}

/// Of two hits at the same distance the one listed first in the scene wins, whichever a tracer finds first.
TT_INLINE bool wins_tie(const SceneView& scene, const Hit& candidate, const Hit& best) {
    if (!best.found()) return false;
    if (candidate.object != best.object) return candidate.object < best.object;
    return scene.primitives[candidate.primitive].index < scene.primitives[best.primitive].index;
}

}  // namespace tintype::kernel
