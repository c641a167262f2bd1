#pragma once

#include "kernel/lobes/lobe.h"

namespace tintype::kernel {

/// Lambertian reflection.
struct DiffuseLobe : LobeDefaults {
    static constexpr bool is_lambertian = true, is_guided = true;

    vec3 albedo;

    TT_INLINE explicit DiffuseLobe(const LobeInputs& in) : albedo(in.color()) {}

    TT_INLINE LobeSample sample(vec3 u) const {
        const vec3 to_light = sample_cosine(vec2(u));
        return {to_light, albedo, pdf(to_light)};
    }

    TT_INLINE LobeValue eval(vec3 to_light) const { return {albedo * pdf(to_light), pdf(to_light)}; }
    TT_INLINE static float pdf(vec3 to_light) { return pdf_cosine(to_light); }
};

}  // namespace tintype::kernel
