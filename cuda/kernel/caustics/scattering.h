#pragma once

#include "kernel/materials/bsdf.h"

// A material as photons see it: they follow its sharp and frosted lobes, and are gathered by all but the sharp.

namespace tintype::kernel {

struct PhotonScattering {
    BsdfSample sample;  // of the lobes that it follows, and weighted for power instead of radiance
    float leading_albedo = 0, rough_albedo = 0;
};

TT_INLINE vec3 eval_frosted(const Bsdf<>& bsdf, vec3 to_light) {
    vec3 sum(0);
    bsdf.for_each_layer([&](const auto& layer) {
        if (layer.is_frosted()) sum += layer.eval(to_light).value;
    });
    return sum;
}

/// The light that a rough lobe restores, and the light that its coat takes, both depend on the viewer alone. A photon
/// that leaves towards `out` is therefore weighted by this, to get what a path that came from there would.
TT_INLINE vec3 frosted_adjoint(const Bsdf<>& bsdf, vec3 out, float material_choice) {
    const vec3 in = bsdf.view.to_viewer, flat = bsdf.surface.normal;
    ShadingView view = bsdf.view;
    view.to_viewer = out;
    const ChosenMaterial chosen = choose_material(bsdf.scene, bsdf.surface, view, material_choice);
    const TextureValues textures(bsdf.scene, *chosen.record, bsdf.surface.point);
    const vec3 for_path = eval_frosted({bsdf.scene, bsdf.surface, view, chosen, textures}, in);
    const vec3 for_photon = eval_frosted(bsdf, out);
    return for_path * fabsf(glm::dot(out, flat)) / glm::max(for_photon * fabsf(glm::dot(in, flat)), vec3(1e-20f));
}

/// The BSDF's viewer is the light, and `material_choice` is the number that chose its material. `u.w` chooses the lobe.
TT_INLINE PhotonScattering scatter_photon(const Bsdf<>& bsdf, vec4 u, float material_choice) {
    constexpr float most_adjoint = 8;  // since it has no bound at grazing angles
    PhotonScattering found;
    bsdf.for_each_layer([&](const auto& layer) {
        const float albedo = mean_of(layer.albedo());
        if (!layer.is_sharp()) found.rough_albedo += albedo;
        if (!layer.leads_photons()) return;
        found.leading_albedo += albedo;
        const float odds = albedo / found.leading_albedo;
        const bool is_chosen = u.w < odds;
        u.w = is_chosen ? u.w / odds : (u.w - odds) / (1 - odds);
        if (!is_chosen) return;
        BsdfSample& sample = found.sample = layer.in_world(layer.lobe.sample(vec3(u)), albedo);
        if (sample.straight) return;
        sample.pdf /= albedo;
        if (sample.frosted) return;

        // Power does not grow in a denser medium, and a shading normal is not symmetric: Veach's thesis (1997), chapter
        // 5.
        const vec3 in = bsdf.view.to_viewer, out = sample.to_light, shading = layer.frame.normal,
                   flat = bsdf.surface.normal;
        const float adjoint = fabsf(glm::dot(in, shading) * glm::dot(out, flat)) /
                              greater(1e-12f, fabsf(glm::dot(in, flat) * glm::dot(out, shading)));
        sample.weight *= square(sample.eta) * lesser(most_adjoint, adjoint);
    });
    BsdfSample& taken = found.sample;
    taken.weight *= found.leading_albedo;
    if (taken.frosted && !is_black(taken.weight)) {
        taken.weight *=
            glm::min(frosted_adjoint(bsdf, taken.to_light, material_choice), most_adjoint * square(taken.eta));
    }
    return found;
}

/// As Bsdf::eval, for the lobes that gather photons.
TT_INLINE vec3 eval_rough(const Bsdf<>& bsdf, vec3 to_light, bool along_caustic) {
    vec3 sum(0);
    bsdf.for_each_layer([&](const auto& layer) {
        if (layer.gathers(along_caustic)) sum += layer.eval(to_light).value;
    });
    return sum;
}

TT_INLINE vec3 rough_albedo(const Bsdf<>& bsdf, bool along_caustic) {
    vec3 sum(0);
    bsdf.for_each_layer([&](const auto& layer) {
        if (layer.gathers(along_caustic)) sum += layer.albedo();
    });
    return sum;
}

}  // namespace tintype::kernel
