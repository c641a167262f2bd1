#pragma once

#include "kernel/geometry/surface.h"

namespace tintype::kernel {

/// A tangent-space vector in world space.
TT_INLINE vec3 from_tangent_space(const Surface& surface, vec3 v) {
    return frame_about(surface.smooth_normal, surface.tangent).to_world({v.x, v.y * surface.handedness, v.z});
}

/// The normal of the surface displaced along `normal` by the height (Blinn 1978).
TT_INLINE vec3 bumped_normal(const SceneView& scene, const ReliefRecord& relief, const Surface& surface, vec3 normal) {
    const auto height_at = [&](vec2 step) {
        TexturePoint point = surface.point;
        point.uv += step;
        return eval_input(scene, relief.height, point).x;
    };
    // Far from the origin of a tiled texture a smaller step would be lost to rounding.
    const float step = greater(relief.height_step, 1e-5f * (fabsf(surface.point.uv.x) + fabsf(surface.point.uv.y)));
    const float here = height_at({0, 0});
    const vec2 slope = (vec2(height_at({step, 0}), height_at({0, step})) - here) / step;
    const vec3 along_u = surface.along_u + normal * (slope.x - glm::dot(normal, surface.along_u));
    const vec3 along_v = surface.along_v + normal * (slope.y - glm::dot(normal, surface.along_v));
    const vec3 bumped = normalize_or(glm::cross(along_u, along_v), normal);
    return glm::dot(bumped, normal) < 0 ? -bumped : bumped;
}

/// The shading normal on the front side.
TT_INLINE vec3 eval_relief(const SceneView& scene, const ReliefRecord& relief, const Surface& surface) {
    vec3 normal = surface.smooth_normal;
    if (relief.normal_map != none) {
        const vec3 texel = eval_texture(scene, relief.normal_map, surface.point) * 2.0f - 1.0f;
        normal = normalize_or(from_tangent_space(surface, texel * vec3(relief.normal_scale, 1)), normal);
    }
    return relief.height.texture == none ? normal : bumped_normal(scene, relief, surface, normal);
}

/// Turns `normal` just far enough that the viewer's mirror image clears the true surface, where it would otherwise
/// make a black patch. Keller et al., "The Iray Light Transport Simulation and Rendering System" (2017), appendix 3.
TT_INLINE vec3 with_valid_reflection(vec3 normal, vec3 to_viewer, vec3 true_normal) {
    const vec3 reflected = mirror(to_viewer, normal);
    const float shortfall = lesser(0.02f, 0.9f * glm::dot(to_viewer, true_normal)) - glm::dot(reflected, true_normal);
    if (shortfall <= 0 && glm::dot(normal, to_viewer) > 0) return normal;
    const vec3 raised = normalize_or(reflected + greater(0, shortfall) * true_normal, true_normal);
    return normalize_or(to_viewer + raised, true_normal);
}

}  // namespace tintype::kernel
