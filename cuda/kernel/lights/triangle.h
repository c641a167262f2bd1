#pragma once

#include "kernel/lights/area.h"

namespace tintype::kernel {

struct TriangleLight {
    Triangle corners;  // anticlockwise from the front, unless the object's `facing` is -1
    EmissiveSurface surface;
    uint32_t triangle;  // within its mesh
    // `measure` fills these in.
    vec3 normal;  // of its front
    float area, clearance;
    float nearby_squared;  // within this distance of its centroid, it is sampled by solid angle

    TT_INLINE void measure(const ObjectRecord& object) {
        const vec3 a = corners.a, b = corners.b, c = corners.c;
        const vec3 across = accurate_cross(b - a, c - a), centroid = (a + b + c) / 3.0f;
        normal = normalize_or(across, vec3(0)) * object.facing;
        area = fabsf(glm::dot(across, normal)) / 2;
        // An instance is intersected in its own space, where rounding mixes the axes.
        clearance = triangle_clearance(a, b, c, object.is(ObjectFlags::instance) ? vec3(4) : normal);
        // From three radii away, no part is more than twice as far as another.
        nearby_squared =
            9 * max_of({length_squared(a - centroid), length_squared(b - centroid), length_squared(c - centroid)});
    }

    /// From a mesh's own space into the world.
    TT_INLINE TriangleLight placed_by(const ObjectRecord& instance) const {
        const auto place = [&](vec3 corner) { return instance.to_world * corner + instance.translation; };
        TriangleLight placed = *this;
        placed.corners = {place(corners.a), place(corners.b), place(corners.c)};
        placed.measure(instance);
        return placed;
    }

    TT_INLINE LightBounds bounds() const {
        return {glm::min(corners.a, glm::min(corners.b, corners.c)),
                glm::max(corners.a, glm::max(corners.b, corners.c)), normal, 0, surface.both_sides};
    }

    TT_INLINE LightSample sample(const SceneView& scene, const Receiver& receiver, vec3 u) const {
        const vec3 from = receiver.position;
        if (!surface.both_sides && glm::dot(from - corners.a, normal) < 0) return {};
        SphericalTriangle seen = project_if_worthwhile(from);
        vec2 weights = sample_triangle(vec2(u));
        if (seen.solid_angle > 0) {
            const vec3 first = corners.b - corners.a, second = corners.c - corners.a;
            const vec3 direction = sample_spherical_triangle(seen, vec2(u)),
                       moment = glm::cross(corners.a - from, direction);
            weights = vec2(glm::dot(second, moment), -glm::dot(first, moment)) /
                      glm::dot(direction, accurate_cross(first, second));
            weights = vec2(saturate(weights.x), saturate(weights.y));
        }
        const vec3 position = interpolate(corners.a, corners.b, corners.c, weights);
        const float density = seen.solid_angle > 0 ? 1 / seen.solid_angle : pdf_of_area(area, from, position, normal);
        return surface.connect(from, position, normal, clearance, radiance_at(scene, weights), density);
    }

    TT_INLINE EmittedRay emit(const SceneView& scene, Sphere target, const EmissionNumbers& u) const {
        const vec2 weights = sample_triangle(u.place);
        return surface.emit(target, u.aim, interpolate(corners.a, corners.b, corners.c, weights), normal, clearance,
                            radiance_at(scene, weights), area);
    }

    TT_INLINE vec3 radiance_at(const SceneView& scene, vec2 weights) const {
        if (!surface.varies) return surface.radiance;
        return eval_emitter(scene, texture_point_on_triangle(scene, scene.objects[surface.object], triangle, weights));
    }

    TT_INLINE float pdf(const SceneView& /*scene*/, const Receiver& receiver, const Surface& hit) const {
        return pdf_at(receiver.position, hit.position);
    }

    TT_INLINE float pdf_at(vec3 from, vec3 position) const {
        const float solid_angle = project_if_worthwhile(from).solid_angle;
        return solid_angle > 0 ? 1 / solid_angle : pdf_of_area(area, from, position, normal);
    }

    /// The triangle as it is to be sampled by solid angle. That is zero where sampling by area serves as well, and
    /// where the triangle looks so small, or fills so nearly half the sky, that precision would be lost.
    TT_INLINE SphericalTriangle project_if_worthwhile(vec3 from) const {
        const vec3 a = corners.a - from, b = corners.b - from, c = corners.c - from;
        if (length_squared(a + b + c) > 9 * nearby_squared) return {};
        SphericalTriangle seen = project_triangle(a, b, c);
        return seen.solid_angle > 0.02f && seen.solid_angle < 6 ? seen : SphericalTriangle{};
    }
};

}  // namespace tintype::kernel
