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
    vec3 weight{0};    // for a polished lobe, the share of light that goes this way over the chance that it does
};

/// A polished lobe scatters into single directions: `eval_lobe` is zero, and `sample_lobe` gives the weight.
TT_INLINE bool is_polished(const Lobe& lobe) {
    return (lobe.kind == LobeKind::reflection || lobe.kind == LobeKind::refraction ||
            lobe.kind == LobeKind::thin_transmission) &&
           lobe.facets.polished();
}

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

/// Torrance and Sparrow's reflection for facets that reflect everything.
TT_INLINE LobeValue eval_mirror_facets(const Microfacets& facets, vec3 to_viewer, vec3 to_light, vec3 half) {
    const float pdf = normal_density(facets, half) / (4 * to_viewer.z * (1 + hidden_ratio(facets, to_viewer)));
    return {vec3(pdf * unshadowed(facets, to_viewer, to_light)), pdf};
}

/// Walter et al., "Microfacet Models for Refraction through Rough Surfaces" (2007).
TT_INLINE LobeValue eval_refracted(const Lobe& lobe, vec3 to_viewer, vec3 to_light) {
    const vec3 sum = to_viewer + lobe.eta * to_light;
    const vec3 half = normalize_or(sum.z < 0 ? -sum : sum, vec3(0));
    const float near = glm::dot(to_viewer, half), far = -glm::dot(to_light, half);
    if (near <= 0 || far <= 0) return {};
    const vec3 passed = 1.0f - eval_fresnel(lobe, near);
    const float pdf = pdf_visible_normal(lobe.facets, to_viewer, half) * square(lobe.eta) * far / length_squared(sum);
    // Radiance is concentrated by eta^2 in the denser medium.
    return {lobe.first * passed * (pdf * unshadowed(lobe.facets, to_viewer, to_light) / square(lobe.eta)),
            pdf * mean_of(passed)};
}

TT_INLINE LobeValue eval_lobe(const Lobe& lobe, vec3 to_viewer, vec3 to_light) {
    if (is_polished(lobe)) return {};
    if (lobe.kind == LobeKind::refraction && to_light.z < 0) return eval_refracted(lobe, to_viewer, to_light);
    if (lobe.kind == LobeKind::diffuse_transmission || lobe.kind == LobeKind::thin_transmission) {
        to_light = flip_z(to_light);
    }
    if (to_light.z <= 0) return {};

    const float cosine_pdf = pdf_cosine(to_light);
    switch (lobe.kind) {
        case LobeKind::diffuse:
        case LobeKind::diffuse_transmission: return {lobe.color * cosine_pdf, cosine_pdf};
        case LobeKind::coated_diffuse: {
            const Albedos coat = look_up_albedos(*lobe.table, false, mean_alpha(lobe.facets.alpha), to_light.z);
            return {lobe.color * (coat.transmitted * cosine_pdf), cosine_pdf};
        }
        case LobeKind::sheen: return {lobe.color * eval_sheen(lobe.facets.alpha.x, to_viewer, to_light), 1 / (2 * pi)};
        default: {
            const vec3 half = glm::normalize(to_viewer + to_light);
            const LobeValue white = eval_mirror_facets(lobe.facets, to_viewer, to_light, half);
            if (lobe.kind == LobeKind::thin_transmission) return {lobe.color * white.value, white.pdf};
            const vec3 reflected = eval_fresnel(lobe, saturate(glm::dot(to_viewer, half)));
            return {lobe.color * reflected * white.value,
                    lobe.kind == LobeKind::refraction ? white.pdf * mean_of(reflected) : white.pdf};
        }
    }
}

/// `u.x` and `u.y` choose the direction, and `u.z` between reflection and refraction.
TT_INLINE LobeSample sample_lobe(const Lobe& lobe, vec3 to_viewer, vec3 u) {
    if (lobe.kind == LobeKind::diffuse || lobe.kind == LobeKind::coated_diffuse) return {sample_cosine(vec2(u))};
    if (lobe.kind == LobeKind::diffuse_transmission) return {flip_z(sample_cosine(vec2(u)))};
    if (lobe.kind == LobeKind::sheen) return {sample_cone(1, vec2(u))};

    const vec3 facet = lobe.facets.polished() ? vec3(0, 0, 1) : sample_visible_normal(lobe.facets, to_viewer, vec2(u));
    const vec3 mirrored = mirror(to_viewer, facet);
    if (lobe.kind == LobeKind::thin_transmission) {
        return mirrored.z > 0 ? LobeSample{flip_z(mirrored), lobe.color} : LobeSample{};
    }
    const vec3 reflected = eval_fresnel(lobe, saturate(glm::dot(to_viewer, facet)));
    const float chance = lobe.kind == LobeKind::refraction ? mean_of(reflected) : 1;
    if (u.z < chance) return mirrored.z > 0 ? LobeSample{mirrored, lobe.color * reflected / chance} : LobeSample{};

    const vec3 refracted = refract(to_viewer, facet, lobe.eta);
    if (refracted.z >= 0) return {};
    return {refracted, lobe.first * (1.0f - reflected) / ((1 - chance) * square(lobe.eta))};
}

}  // namespace tintype::kernel
