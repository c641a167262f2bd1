#pragma once

#include "kernel/lobes/lobe.h"

namespace tintype::kernel {

/// A Lambertian base seen through a dielectric coat, without the coat's own reflection.
struct CoatedDiffuseLobe : LobeDefaults {
    static constexpr bool is_guided = true;

    static float typical_albedo(const LobeModel& /*model*/, Typical in) {
        return in.color * (0.4f + 0.5f * lesser(in.color, 1));
    }
    static TableUse table_use(const LobeModel& /*model*/) {
        return {.any = true, .depends_on_ior = true, .coat = true};
    }

    vec3 albedo;

    TT_INLINE explicit CoatedDiffuseLobe(const LobeInputs& in) : table_(in.table) {
        const Microfacets coat = in.facets();
        alpha_ = mean_alpha(coat.alpha);
        const float returned = look_up_returned(*table_, alpha_), ior_squared = square(in.header.model.ior);
        color_ = base_under_coat(in.header.model, in.color(), returned) * (in.albedos(coat).transmitted / ior_squared);
        albedo = color_ * (ior_squared * (1 - returned));
    }

    TT_INLINE LobeSample sample(vec3 u) const { return scatter_to(sample_cosine(vec2(u))); }
    TT_INLINE LobeValue eval(vec3 to_light) const {
        return to_light.z > 0 ? scatter_to(to_light).value() : LobeValue{};
    }
    TT_INLINE static float pdf(vec3 to_light) { return pdf_cosine(to_light); }

private:
    /// The sum over the times that light meets the base, each of which `returned` makes possible.
    TT_INLINE static vec3 base_under_coat(const LobeModel& model, vec3 color, float returned) {
        const vec3 ratio = glm::min(model.coat_saturates ? color * returned : vec3(returned), vec3(0.9999f));
        vec3 cut_off(0);
        if (model.coat_bounces > 0) cut_off = glm::pow(ratio, vec3(static_cast<float>(model.coat_bounces)));
        return color * (1.0f - cut_off) / (1.0f - ratio);
    }

    TT_INLINE LobeSample scatter_to(vec3 to_light) const {
        return {to_light, color_ * look_up_albedos(*table_, false, alpha_, to_light.z).transmitted, pdf(to_light)};
    }

    const AlbedoTable* table_;
    float alpha_;
    vec3 color_;
};

}  // namespace tintype::kernel
