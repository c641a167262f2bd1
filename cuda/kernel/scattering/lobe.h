#pragma once

#include "kernel/scattering/albedo_table.h"
#include "kernel/scattering/fresnel.h"
#include "kernel/scattering/microfacet.h"

// One lobe at one point. Directions are in its own frame, and `to_viewer.z` > 0 for all but the Lambertian kinds.

namespace tintype::kernel {

struct Lobe {
    LobeKind kind = LobeKind::diffuse;
    Fresnel fresnel = Fresnel::schlick;
    Microfacets facets{};
    vec3 color{1};  // multiplies what is reflected; for the two transmitting kinds, what is transmitted

    // reflection: f0 (schlick), or eta and k (conductor). refraction: `first` multiplies what is refracted.
    vec3 first{1}, second{0};
    float eta = 1.5f;  // the far side's index over the viewer's
    float film_weight = 0, film_thickness = 0, film_ior = 1;
    const AlbedoTable* table = nullptr;  // coated_diffuse
};

struct LobeValue {
    vec3 value{0};  // f * |cos|
    float pdf = 0;  // per steradian
};

struct LobeSample {
    vec3 to_light{0};  // zero if the sample is lost
    vec3 weight{0};    // f * |cos| / pdf
    float pdf = 0;     // per steradian; zero for a polished lobe
};

TT_INLINE bool has_facets(LobeKind kind) {
    return kind == LobeKind::reflection || kind == LobeKind::refraction || kind == LobeKind::thin_transmission;
}

TT_INLINE bool is_lambertian(LobeKind kind) {
    return kind == LobeKind::diffuse || kind == LobeKind::diffuse_transmission;
}

/// A polished lobe scatters into single directions: `eval_lobe` is zero, and only `sample_lobe` finds them.
TT_INLINE bool is_polished(const Lobe& lobe) { return has_facets(lobe.kind) && lobe.facets.polished(); }

/// Light passes straight through a pane, so shadow rays do too.
TT_INLINE bool is_pane(const Lobe& lobe) { return lobe.kind == LobeKind::thin_transmission && lobe.facets.polished(); }

TT_INLINE vec3 with_film(const Lobe& lobe, vec3 plain, vec3 f0, float cosine) {
    if (lobe.film_weight == 0) return plain;
    return glm::mix(plain, fresnel_film(f0, lobe.film_ior, lobe.film_thickness, cosine), lobe.film_weight);
}

/// The reflectance of one facet.
TT_INLINE vec3 eval_fresnel(const Lobe& lobe, float cosine) {
    switch (lobe.fresnel) {
        case Fresnel::schlick: return with_film(lobe, fresnel_schlick(lobe.first, cosine), lobe.first, cosine);
        case Fresnel::dielectric:
            return with_film(lobe, vec3(fresnel_dielectric(lobe.eta, cosine)),
                             vec3(square((lobe.eta - 1) / (lobe.eta + 1))), cosine);
        case Fresnel::thin_slab: return vec3(fresnel_slab(lobe.eta, cosine));
        default: return fresnel_conductor(lobe.first, lobe.second, cosine);
    }
}

TT_INLINE vec3 flip_z(vec3 v) { return {v.x, v.y, -v.z}; }

/// The density of the viewer's mirror image in a visible facet.
TT_INLINE float pdf_mirrored(const Microfacets& facets, vec3 to_viewer, vec3 facet) {
    return normal_density(facets, facet) / (4 * to_viewer.z * (1 + hidden_ratio(facets, to_viewer)));
}

/// Walter et al., "Microfacet Models for Refraction through Rough Surfaces" (2007).
TT_INLINE float pdf_refracted(const Lobe& lobe, vec3 to_viewer, vec3 to_light, vec3 facet) {
    return pdf_visible_normal(lobe.facets, to_viewer, facet) * square(lobe.eta) * -glm::dot(to_light, facet) /
           length_squared(to_viewer + lobe.eta * to_light);
}

/// What a viewer's facet sends to `to_light`, which it either mirrors or refracts to. Sampling the visible normals
/// leaves only Fresnel's term and the shadowing in the weight.
TT_INLINE LobeSample scatter_from_facet(const Lobe& lobe, vec3 to_viewer, vec3 to_light, vec3 facet, vec3 reflectance) {
    const bool refracted = to_light.z < 0;
    const vec3 share = refracted ? 1.0f - reflectance : reflectance;
    const float chance = lobe.kind == LobeKind::refraction ? mean_of(share) : 1;
    if (!(chance > 0)) return {};
    // Radiance is concentrated by eta^2 in the denser medium.
    const vec3 weight =
        (refracted ? lobe.first : lobe.color) * share * (1 / (refracted ? chance * square(lobe.eta) : chance));
    if (lobe.facets.polished()) return {to_light, weight};
    const float pdf = chance * (refracted ? pdf_refracted(lobe, to_viewer, to_light, facet)
                                          : pdf_mirrored(lobe.facets, to_viewer, facet));
    return pdf > 0 ? LobeSample{to_light, weight * unshadowed(lobe.facets, to_viewer, to_light), pdf} : LobeSample{};
}

TT_INLINE vec3 facet_reflectance(const Lobe& lobe, vec3 to_viewer, vec3 facet) {
    return lobe.kind == LobeKind::thin_transmission ? vec3(1)
                                                    : eval_fresnel(lobe, saturate(glm::dot(to_viewer, facet)));
}

/// The same for the kinds that have no facets to sample. `to_light` is above the surface.
TT_INLINE LobeSample scatter_broadly(const Lobe& lobe, vec3 to_viewer, vec3 to_light) {
    if (lobe.kind == LobeKind::sheen) {
        return {to_light, lobe.color * (2 * pi * eval_sheen(lobe.facets.alpha.x, to_viewer, to_light)), 1 / (2 * pi)};
    }
    const float through_coat =
        lobe.kind == LobeKind::coated_diffuse
            ? look_up_albedos(*lobe.table, false, mean_alpha(lobe.facets.alpha), to_light.z).transmitted
            : 1;
    return {to_light, lobe.color * through_coat, pdf_cosine(to_light)};
}

/// These kinds are reflections turned to the far side.
TT_INLINE bool is_turned_over(const Lobe& lobe) {
    return lobe.kind == LobeKind::diffuse_transmission || lobe.kind == LobeKind::thin_transmission;
}

TT_INLINE LobeValue eval_lobe(const Lobe& lobe, vec3 to_viewer, vec3 to_light) {
    if (is_turned_over(lobe)) to_light = flip_z(to_light);
    const bool refracted = lobe.kind == LobeKind::refraction && to_light.z < 0;
    if (is_polished(lobe) || !(refracted || to_light.z > 0)) return {};

    LobeSample scattered;
    if (has_facets(lobe.kind)) {
        const vec3 sum = to_viewer + (refracted ? lobe.eta : 1) * to_light;
        const vec3 facet = glm::normalize(sum.z < 0 ? -sum : sum);
        if (!(glm::dot(to_viewer, facet) > 0)) return {};
        scattered = scatter_from_facet(lobe, to_viewer, to_light, facet, facet_reflectance(lobe, to_viewer, facet));
    } else {
        scattered = scatter_broadly(lobe, to_viewer, to_light);
    }
    return {scattered.weight * scattered.pdf, scattered.pdf};
}

/// `u.x` and `u.y` choose the direction, and `u.z` between reflection and refraction.
TT_INLINE LobeSample sample_lobe(const Lobe& lobe, vec3 to_viewer, vec3 u) {
    LobeSample sample;
    if (has_facets(lobe.kind)) {
        const vec3 facet =
            lobe.facets.polished() ? vec3(0, 0, 1) : sample_visible_normal(lobe.facets, to_viewer, vec2(u));
        const vec3 reflectance = facet_reflectance(lobe, to_viewer, facet);
        const bool refracted = lobe.kind == LobeKind::refraction && u.z >= mean_of(reflectance);
        const vec3 to_light = refracted ? refract(to_viewer, facet, lobe.eta) : mirror(to_viewer, facet);
        if (!(refracted ? to_light.z < 0 : to_light.z > 0)) return {};
        sample = scatter_from_facet(lobe, to_viewer, to_light, facet, reflectance);
    } else {
        sample = scatter_broadly(lobe, to_viewer,
                                 lobe.kind == LobeKind::sheen ? sample_cone(1, vec2(u)) : sample_cosine(vec2(u)));
    }
    if (is_turned_over(lobe)) sample.to_light = flip_z(sample.to_light);
    return sample;
}

}  // namespace tintype::kernel
