#pragma once

#include "kernel/lobes/lobe.h"

namespace tintype::kernel {

/// f * cos for cloth: the distribution of Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF" (2017), with
/// the visibility of Neubelt and Pettineo (2013).
TT_INLINE float eval_sheen(float alpha, vec3 to_viewer, vec3 to_light) {
    const float sharpness = 1 / greater(alpha, 0.005f);
    const float sin2 = greater(1e-12f, 1 - square(glm::normalize(to_viewer + to_light).z));
    const float density = (2 + sharpness) * powf(sin2, sharpness / 2) / (2 * pi);
    return density * to_light.z / (4 * (to_light.z + to_viewer.z - to_light.z * to_viewer.z));
}

/// The grazing glow of cloth.
struct SheenLobe : LobeDefaults {
    static float typical_albedo(const LobeModel& /*model*/, Typical in) { return 0.2f * in.color; }
    static TableUse table_use(const LobeModel& /*model*/) { return {.any = true, .sheen = true}; }

    vec3 albedo;

    TT_INLINE explicit SheenLobe(const LobeInputs& in) : to_viewer_(in.to_viewer) {
        const Microfacets fibres = in.facets();
        const float total = in.albedos(fibres).mirrored;
        alpha_ = fibres.alpha.x;
        color_ = in.color() / greater(1, total);
        albedo = color_ * total;
    }

    TT_INLINE LobeSample sample(vec3 u) const { return scatter_to(sample_cone(1, vec2(u))); }
    TT_INLINE LobeValue eval(vec3 to_light) const {
        return to_light.z > 0 ? scatter_to(to_light).value() : LobeValue{};
    }
    TT_INLINE static float pdf(vec3 to_light) { return to_light.z > 0 ? 1 / (2 * pi) : 0; }

private:
    TT_INLINE LobeSample scatter_to(vec3 to_light) const {
        return {to_light, color_ * (2 * pi * eval_sheen(alpha_, to_viewer_, to_light)), 1 / (2 * pi)};
    }

    vec3 to_viewer_, color_;
    float alpha_;
};

}  // namespace tintype::kernel
