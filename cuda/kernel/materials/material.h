#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/materials/features.h"

namespace tintype::kernel {

/// How a surface is being looked at.
struct ShadingView {
    vec3 to_viewer;
    bool repair_normals;
    int channel;            // the one colour channel that the path carries since it was dispersed, or -1
    float outside_ior = 1;  // of the solid that the surface's front lies against
};

/// Whether the viewer is in front. Without repair the interpolated normal decides, as in pbrt and Mitsuba.
TT_INLINE bool sees_front(const Surface& surface, const ShadingView& view) {
    return glm::dot(view.to_viewer, view.repair_normals ? surface.normal : surface.smooth_normal) >= 0;
}

struct ChosenMaterial {
    const MaterialRecord* record;
    bool front;  // it is to act as on its front
};

/// Follows a material's choices down to one that has lobes.
template <uint32_t features = SurfaceFeatures::all>
TT_INLINE ChosenMaterial choose_material(const SceneView& scene, const Surface& surface, const ShadingView& view,
                                         float u) {
    ChosenMaterial chosen{scene.materials + surface.point.object->material, sees_front(surface, view)};
    while ((features & SurfaceFeatures::choice) != 0 && chosen.record->first_choice != none) {
        const MaterialRecord& fork = *chosen.record;
        bool second = !chosen.front;
        if (fork.choice_by_side) {
            chosen.front = true;
        } else {
            const float amount = saturate(eval_textured(scene, fork.choice_amount, surface.point).x);
            second = u < amount;
            u = lesser(below_one, second ? u / amount : (u - amount) / (1 - amount));
        }
        chosen.record = scene.materials + (second ? fork.second_choice : fork.first_choice);
    }
    return chosen;
}

/// The width of the top lobe if it is a reflection that hides nearly all below it, and otherwise 1.
TT_INLINE float alpha_if_metal(const SceneView& scene, const MaterialRecord& material, const TextureValues& textures) {
    if (material.lobe_count == 0) return 1;
    const LobeRecord& top = scene.lobes[material.first_lobe];
    const LobeModel& model = top.header.model;
    const bool metal =
        model.kind == LobeKind::reflection && model.cover == Cover::opaque && textures.number(top.weight) > 0.9f;
    return metal ? alpha_from(textures.number(top.roughness), model.roughness_scale) : 1;
}

}  // namespace tintype::kernel
