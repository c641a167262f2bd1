#pragma once

#include "kernel/lobes/fresnel.h"
#include "kernel/lobes/lobe.h"

// What the lobes that are made of microfacets share.

namespace tintype::kernel {

/// An iridescent film over the facets.
struct ThinFilm {
    float weight = 0, thickness = 0, ior = 1;

    /// `plain` is the reflectance without it at that cosine, and `f0` the same head-on.
    TT_INLINE vec3 over(vec3 plain, vec3 f0, float cosine) const {
        return weight == 0 ? plain : glm::mix(plain, fresnel_film(f0, ior, thickness, cosine), weight);
    }

    TT_INLINE vec3 over_dielectric(float eta, float cosine) const {
        return over(vec3(fresnel_dielectric(eta, cosine)), vec3(square((eta - 1) / (eta + 1))), cosine);
    }
};

TT_INLINE ThinFilm read_film(const LobeInputs& in) {
    if (!in.header.has_film) return {};
    const float thickness = in.textures.number(in.record.film_thickness);
    return {thickness > 0 ? saturate(in.textures.number(in.record.film_weight)) : 0, thickness,
            in.header.model.film_ior};
}

/// The facets that one viewer sees. Sampling those leaves only Fresnel's term and the shadowing in a sample's weight.
struct VisibleFacets {
    Microfacets facets;
    vec3 to_viewer;

    TT_INLINE vec3 sample(vec2 u) const {
        return facets.specular() ? vec3(0, 0, 1) : sample_visible_normal(facets, to_viewer, u);
    }

    TT_INLINE float cosine(vec3 facet) const { return saturate(glm::dot(to_viewer, facet)); }

    /// The facet that reflects the viewer to `to_light` or, with the far side's index `eta`, refracts it.
    TT_INLINE vec3 facet_for(vec3 to_light, float eta = 1) const {
        const vec3 sum = to_viewer + eta * to_light;
        return glm::normalize(sum.z < 0 ? -sum : sum);
    }

    /// The density of the viewer's mirror image in a facet.
    TT_INLINE float pdf_mirrored(vec3 facet) const {
        return normal_density(facets, facet) / (4 * to_viewer.z * (1 + smith_lambda(facets, to_viewer)));
    }

    /// Adds the shadowing to `weight`.
    TT_INLINE LobeSample scatter(vec3 to_light, vec3 weight, float pdf) const {
        return pdf > 0 ? LobeSample{to_light, weight * unshadowed(facets, to_viewer, to_light), pdf} : LobeSample{};
    }

    TT_INLINE LobeSample reflect(vec3 to_light, vec3 facet, vec3 weight) const {
        if (!(to_light.z > 0)) return {};
        return facets.specular() ? LobeSample{to_light, weight} : scatter(to_light, weight, pdf_mirrored(facet));
    }
};

/// The albedos of rough facets, with the total of a mirror made right for anisotropic ones.
TT_INLINE Albedos mirror_albedos(const LobeInputs& in, const Microfacets& facets) {
    Albedos albedos = in.albedos(facets);
    if (in.needs_anisotropic_total(facets)) {
        const float total = look_up_anisotropic(*in.table, AlbedoTable::of_mirror, facets.alpha, in.to_viewer);
        albedos.grazing *= total / albedos.mirrored;
        albedos.mirrored = total;
    }
    return albedos;
}

}  // namespace tintype::kernel
