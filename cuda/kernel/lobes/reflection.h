#pragma once

#include "kernel/lobes/facets.h"

namespace tintype::kernel {

/// A mirror or microfacet reflection, with any of the Fresnel terms.
struct ReflectionLobe : LobeDefaults {
    static constexpr bool can_be_specular = true;

    static float typical_albedo(const LobeModel& model, Typical in) {
        if (model.fresnel == Fresnel::dielectric || model.fresnel == Fresnel::thin_slab) return 0.07f * in.color;
        return in.color * (model.fresnel == Fresnel::conductor ? 0.8f : lesser(1, in.f0 + 0.03f));
    }
    static TableUse table_use(const LobeModel& model) {
        return {.any = true, .depends_on_ior = model.fresnel == Fresnel::dielectric};
    }

    vec3 albedo;

    TT_INLINE explicit ReflectionLobe(const LobeInputs& in)
        : seen_{in.facets(), in.to_viewer},
          color_(in.color()),
          fresnel_(in.header.model.fresnel),
          eta_(in.header.model.ior),
          film_(read_film(in)) {
        if (fresnel_ == Fresnel::schlick) {
            f0_ = glm::min(in.textures.color(in.record.f0), vec3(1));
        } else if (fresnel_ == Fresnel::conductor) {
            eta_ = in.textures.color(in.record.eta);
            k_ = in.textures.color(in.record.k);
        } else if (fresnel_ == Fresnel::conductor_reflectance) {
            const vec3 head_on = glm::min(in.textures.color(in.record.f0), vec3(0.9999f));
            eta_ = vec3(1);
            k_ = 2.0f * glm::sqrt(head_on / (1.0f - head_on));
        }

        const bool specular = seen_.facets.specular();
        const float cosine = saturate(in.to_viewer.z);
        const vec3 fresnel = reflectance(specular ? cosine : 1);
        if (specular) {
            albedo = color_ * fresnel;
            return;
        }
        const Albedos albedos = mirror_albedos(in, seen_.facets);
        if (in.restores_energy(seen_.facets)) color_ *= 1.0f + fresnel * (1 / albedos.mirrored - 1);
        albedo = color_ * (film_.weight > 0 ? reflectance(cosine) * albedos.mirrored
                           : fresnel_ == Fresnel::dielectric
                               ? vec3(albedos.reflected)
                               : fresnel * (albedos.mirrored - albedos.grazing) + albedos.grazing);
    }

    /// The share of the light that it keeps from the lobes below, as a coat. A pane passes what it does not reflect,
    /// however its reflection is tinted.
    TT_INLINE float coverage() const {
        return fresnel_ == Fresnel::thin_slab ? fresnel_slab(eta_.x, saturate(seen_.to_viewer.z)) : max_of(albedo);
    }

    TT_INLINE float width() const { return width_of(seen_.facets); }

    TT_INLINE LobeSample sample(vec3 u) const {
        const vec3 facet = seen_.sample(vec2(u));
        return reflect(mirror(seen_.to_viewer, facet), facet);
    }

    TT_INLINE LobeValue eval(vec3 to_light) const {
        if (seen_.facets.specular() || !(to_light.z > 0)) return {};
        return reflect(to_light, seen_.facet_for(to_light)).value();
    }

    TT_INLINE float pdf(vec3 to_light) const { return eval(to_light).pdf; }

private:
    /// Of one facet.
    TT_INLINE vec3 reflectance(float cosine) const {
        switch (fresnel_) {
            case Fresnel::schlick: return film_.over(fresnel_schlick(f0_, cosine), f0_, cosine);
            case Fresnel::dielectric: return film_.over_dielectric(eta_.x, cosine);
            case Fresnel::thin_slab: return vec3(fresnel_slab(eta_.x, cosine));
            default: return fresnel_conductor(eta_, k_, cosine);
        }
    }

    TT_INLINE LobeSample reflect(vec3 to_light, vec3 facet) const {
        return seen_.reflect(to_light, facet, color_ * reflectance(seen_.cosine(facet)));
    }

    VisibleFacets seen_;
    vec3 color_;
    Fresnel fresnel_;
    vec3 f0_{1};
    vec3 eta_, k_{0};  // the index of refraction is eta + i k
    ThinFilm film_;
};

}  // namespace tintype::kernel
