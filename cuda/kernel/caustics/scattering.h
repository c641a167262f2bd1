#pragma once

#include "kernel/materials/bsdf.h"

// A material as photons see it: they follow its sharp and frosted lobes, and are gathered by all but the sharp.

namespace tintype::kernel {

struct PhotonScattering {
    BsdfSample sample;  // of the lobes that it follows, and weighted for power instead of radiance
    float leading_albedo = 0, rough_albedo = 0;
};

/// The BSDF's viewer is the light. `u.w` chooses the lobe.
TT_INLINE PhotonScattering scatter_photon(const Bsdf<>& bsdf, vec4 u) {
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

        // Power does not grow in a denser medium, and a shading normal is not symmetric: Veach's thesis (1997), chapter
        // 5. The second factor has no bound at grazing angles, so it is given one.
        const vec3 in = bsdf.view.to_viewer, out = sample.to_light, shading = layer.frame.normal,
                   flat = bsdf.surface.normal;
        const float adjoint = fabsf(glm::dot(in, shading) * glm::dot(out, flat)) /
                              greater(1e-12f, fabsf(glm::dot(in, flat) * glm::dot(out, shading)));
        sample.weight *= square(sample.eta) * lesser(8, adjoint);
    });
    found.sample.weight *= found.leading_albedo;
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
