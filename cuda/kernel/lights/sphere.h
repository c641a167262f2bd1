#pragma once

#include "kernel/lights/area.h"

namespace tintype::kernel {

/// From outside it is sampled by the cone that it fills, and from inside by area.
struct SphereLight {
    Sphere ball;
    EmissiveSurface surface;
    float facing;              // its object's
    float more_clearance = 0;  // for a bead, which is intersected in its cloud's own space

    TT_INLINE float area() const { return 4 * pi * square(ball.radius); }
    TT_INLINE LightBounds bounds() const { return bounds_of_ball(ball, {0, 0, 1}, pi, false); }

    TT_INLINE LightSample sample(const SceneView& scene, const Receiver& receiver, vec3 u) const {
        const vec3 from = receiver.position;
        const float height = cone_height(from);
        const vec3 direction = sample_cone(height > 0 ? height : 2, vec2(u));
        vec3 outward = direction;
        if (height > 0) {
            // From the direction in the cone to the point that it meets, by the sine rule. Lengths are in radii.
            const float distance = glm::distance(ball.center, from), ratio = distance / ball.radius;
            const float sin2 = direction.x * direction.x + direction.y * direction.y;
            const float half_chord = safe_sqrt(1 - sin2 * ratio * ratio);
            const vec2 across = vec2(direction) * (ratio * direction.z - half_chord);
            const float depth = sin2 * ratio + direction.z * half_chord;
            outward = glm::normalize(frame_about((ball.center - from) * (1 / distance)).to_world({across, -depth}));
        }
        const vec3 position = ball.center + ball.radius * outward;
        return surface.connect(from, position, outward * facing, clearance_at(outward), radiance_at(scene, outward),
                               height > 0 ? pdf_cone(height) : pdf_of_area(area(), from, position, outward));
    }

    TT_INLINE EmittedRay emit(const SceneView& scene, Sphere target, const EmissionNumbers& u) const {
        // The poles lie in line with the target, so that one number decides whether a point faces it.
        const vec3 outward = Cone{cone_around(target, ball.center).axis, 2}.sample(u.place);
        return surface.emit(target, u.aim, ball.center + ball.radius * outward, outward * facing, clearance_at(outward),
                            radiance_at(scene, outward), area());
    }

    TT_INLINE float clearance_at(vec3 outward) const {
        return sphere_clearance(ball.center, ball.radius, outward) + more_clearance;
    }

    TT_INLINE vec3 radiance_at(const SceneView& scene, vec3 outward) const {
        if (!surface.varies) return surface.radiance;
        return eval_emitter(scene, texture_point_on_sphere(scene.objects[surface.object], outward));
    }

    TT_INLINE float pdf(const SceneView& /*scene*/, const Receiver& receiver, const Surface& hit) const {
        const float height = cone_height(receiver.position);
        if (!(height > 0)) return pdf_of_area(area(), receiver.position, hit.position, hit.normal);
        // Only the near side is sampled, though a ray may pass through that and find the far side.
        return glm::dot(hit.position - ball.center, receiver.position - hit.position) < 0 ? 0 : pdf_cone(height);
    }

    /// See sample_cone. It is 0 from inside the sphere or on its surface.
    TT_INLINE float cone_height(vec3 from) const {
        const float sin2 = square(ball.radius) / length_squared(ball.center - from);
        return sin2 < 0.999f ? cone_height_for(sin2) : 0;
    }
};

}  // namespace tintype::kernel
