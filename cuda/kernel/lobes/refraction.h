#pragma once

#include "kernel/lobes/facets.h"

namespace tintype::kernel {

/// The boundary of a dielectric solid, which both reflects and refracts: Walter et al., "Microfacet Models for
/// Refraction through Rough Surfaces" (2007).
struct RefractionLobe : LobeDefaults {
    static constexpr bool transmits = true, can_be_specular = true;

    static float typical_albedo(const LobeModel& /*model*/, Typical in) { return greater(in.color, in.transmission); }
    static TableUse table_use(const LobeModel& /*model*/) {
        return {.any = true, .depends_on_ior = true, .inside = true};
    }

    vec3 albedo;

    TT_INLINE explicit RefractionLobe(const LobeInputs& in)
        : seen_{in.facets(), in.to_viewer},
          reflected_(in.color()),
          refracted_(in.textures.color(in.record.transmission)),
          eta_(in.header.model.ior),
          film_(in.inside ? ThinFilm{} : read_film(in)) {
        // As KHR_materials_dispersion has it.
        if (in.channel >= 0)
            eta_ += (eta_ - 1) * 0.025f * in.header.model.dispersion * static_cast<float>(in.channel - 1);
        eta_ = in.inside ? in.outside_ior / eta_ : eta_ / in.outside_ior;
        albedo = glm::max(reflected_, refracted_);
        // The table is for a solid in a vacuum. Inside another, restoring by it would make light.
        if (!in.restores_energy(seen_.facets) || in.outside_ior != 1) return;

        const Albedos albedos = in.albedos(seen_.facets, in.inside);
        float total = albedos.reflected + albedos.transmitted;
        if (in.needs_anisotropic_total(seen_.facets)) {
            const auto side = in.inside ? AlbedoTable::of_glass_inside : AlbedoTable::of_glass_outside;
            total = look_up_anisotropic(*in.table, side, seen_.facets.alpha, in.to_viewer);
        }
        reflected_ /= total;
        refracted_ /= total;
    }

    TT_INLINE float width() const { return width_of(seen_.facets); }

    TT_INLINE LobeSample sample(vec3 u) const {
        const vec3 facet = seen_.sample(vec2(u)), reflectance = film_.over_dielectric(eta_, seen_.cosine(facet));
        const bool refracts = u.z >= mean_of(reflectance);
        const vec3 to_light = refracts ? refract(seen_.to_viewer, facet, eta_) : mirror(seen_.to_viewer, facet);
        if (!(refracts ? to_light.z < 0 : to_light.z > 0)) return {};
        LobeSample sample = scatter(to_light, facet, reflectance);
        if (refracts) sample.eta = eta_;
        return sample;
    }

    /// The refracted ray of a smooth surface, weighted by the share of the light that takes it.
    TT_INLINE LobeSample refraction() const {
        const vec3 normal(0, 0, 1), share = 1.0f - film_.over_dielectric(eta_, seen_.cosine(normal));
        const vec3 to_light = refract(seen_.to_viewer, normal, eta_);
        if (!seen_.facets.specular() || !(to_light.z < 0)) return {};
        return {to_light, refracted_ * share * (1 / square(eta_)), 0, eta_};
    }

    TT_INLINE LobeValue eval(vec3 to_light) const {
        if (seen_.facets.specular() || to_light.z == 0) return {};
        const vec3 facet = seen_.facet_for(to_light, to_light.z < 0 ? eta_ : 1);
        if (!(seen_.cosine(facet) > 0)) return {};
        return scatter(to_light, facet, film_.over_dielectric(eta_, seen_.cosine(facet))).value();
    }

    TT_INLINE float pdf(vec3 to_light) const { return eval(to_light).pdf; }

private:
    TT_INLINE LobeSample scatter(vec3 to_light, vec3 facet, vec3 reflectance) const {
        const bool refracts = to_light.z < 0;
        const vec3 share = refracts ? 1.0f - reflectance : reflectance;
        const float chance = mean_of(share);
        if (!(chance > 0)) return {};
        // Radiance is concentrated by eta^2 in the denser medium.
        const vec3 weight =
            (refracts ? refracted_ : reflected_) * share * (1 / (refracts ? chance * square(eta_) : chance));
        if (seen_.facets.specular()) return {to_light, weight};
        return seen_.scatter(to_light, weight,
                             chance * (refracts ? pdf_refracted(to_light, facet) : seen_.pdf_mirrored(facet)));
    }

    TT_INLINE float pdf_refracted(vec3 to_light, vec3 facet) const {
        return pdf_visible_normal(seen_.facets, seen_.to_viewer, facet) * square(eta_) * -glm::dot(to_light, facet) /
               length_squared(seen_.to_viewer + eta_ * to_light);
    }

    VisibleFacets seen_;
    vec3 reflected_, refracted_;  // the colours of the two parts
    float eta_;                   // the far side's index over the viewer's
    ThinFilm film_;
};

}  // namespace tintype::kernel
