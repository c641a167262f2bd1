#pragma once

#include "kernel/geometry/surface.h"

namespace tintype::kernel {

/// A tangent-space vector in world space.
TT_INLINE vec3 from_tangent_space(const Surface& surface, vec3 v) {
    return frame_about(surface.smooth_normal, surface.tangent).to_world({v.x, v.y * surface.handedness, v.z});
}

/// The normal of the surface displaced along `normal` by the height (Blinn 1978).
TT_INLINE vec3 bumped_normal(const TextureValues& textures, const ReliefRecord& relief, const Surface& surface,
                             vec3 normal) {
    const int slot = relief.height.slot;
    const vec2 rise = vec2(textures.in_slot(slot + 1).x, textures.in_slot(slot + 2).x) - textures.in_slot(slot).x;
    const vec2 slope = rise * (relief.height.factor.x / (relief.height_step * shift_scale(surface.point.uv)));
    const vec3 along_u = surface.along_u + normal * (slope.x - glm::dot(normal, surface.along_u));
    const vec3 along_v = surface.along_v + normal * (slope.y - glm::dot(normal, surface.along_v));
    const vec3 bumped = normalize_or(glm::cross(along_u, along_v), normal);
    return glm::dot(bumped, normal) < 0 ? -bumped : bumped;
}

/// The shading normal on the front side.
TT_INLINE vec3 eval_relief(const TextureValues& textures, const ReliefRecord& relief, const Surface& surface) {
    vec3 normal = surface.smooth_normal;
    if (const InputRecord map = relief.normal_map; map.slot >= 0) {
        const vec3 texel = select_channel(textures.in_slot(map.slot), map.channel) * 2.0f - 1.0f;
        normal = normalize_or(from_tangent_space(surface, texel * map.factor), normal);
    }
    return relief.height.slot < 0 ? normal : bumped_normal(textures, relief, surface, normal);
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
