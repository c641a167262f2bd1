#pragma once

#include "kernel/lobes/albedo_table.h"
#include "kernel/lobes/microfacet.h"
#include "kernel/materials/texture.h"

// What the lobes have in common. A lobe is made for one point and one direction of view, and folds into its colours all
// that depends on those alone. Directions are in its own frame, with +z the normal, and point away from the surface.
// Each lobe has these members, besides any of LobeDefaults that it replaces:
//
//   Lobe(const LobeInputs&)
//   vec3 albedo                    how much it scatters in all
//   LobeSample sample(vec3 u)      `u.x` and `u.y` choose the direction, and `u.z` anything else
//   LobeValue eval(vec3 to_light)  with the density too, since the two share most of their work
//   float pdf(vec3 to_light)
//
// A lobe that can be specular also has `width()`, which decides whether it casts a caustic.

namespace tintype::kernel {

struct LobeValue {
    vec3 value{0};  // f * |cos|; zero for a specular lobe, which only sampling finds
    float pdf = 0;  // per steradian
};

struct LobeSample {
    vec3 to_light{0};       // zero if the sample is lost
    vec3 weight{0};         // f * |cos| / pdf
    float pdf = 0;          // per steradian; zero for a specular lobe
    float eta = 1;          // the index where the path goes on over the index where it was
    bool straight = false;  // through a pane: the path keeps its direction, whatever `to_light` says

    TT_INLINE LobeValue value() const { return {weight * pdf, pdf}; }
};

TT_INLINE float alpha_from(float roughness, RoughnessScale scale) {
    if (scale == RoughnessScale::squared) return square(saturate(roughness));
    return scale == RoughnessScale::alpha ? greater(0, roughness) : safe_sqrt(roughness);
}

/// Photons follow lobes up to this width, and land on wider ones.
inline constexpr float widest_sharp_alpha = 0.03f;

/// They also follow transmitting lobes up to this width. Behind wider ones, shadow rays find a light well enough.
inline constexpr float widest_frosted_alpha = 0.17f;

TT_INLINE float width_of(const Microfacets& facets) { return greater(facets.alpha.x, facets.alpha.y); }

TT_INLINE Microfacets make_microfacets(const LobeModel& model, vec2 roughness, float anisotropy,
                                       float outside_ior = 1) {
    vec2 alpha(alpha_from(roughness.x, model.roughness_scale), alpha_from(roughness.y, model.roughness_scale));
    alpha.x += (1 - alpha.x) * square(saturate(anisotropy));
    // Between equal indices no facet bends light.
    const bool invisible = model.kind == LobeKind::refraction && fabsf(model.ior - outside_ior) < 1e-3f;
    const bool specular = invisible || greater(alpha.x, alpha.y) < Microfacets::least_alpha;
    return {model.distribution, model.masking, specular ? vec2(0) : glm::max(alpha, vec2(Microfacets::least_alpha))};
}

struct LobeInputs {
    const LobeRecord& record;
    const LobeRecord::Header& header;  // the record's, with constants for what the kernel leaves out
    const TextureValues& textures;
    const AlbedoTable* table;  // null if the lobe asked for none
    vec3 to_viewer;            // above the surface, unless the lobe is Lambertian
    bool inside;               // the viewer is behind the surface
    int channel;               // this and the next are as in ShadingView
    float outside_ior = 1;

    TT_INLINE vec3 color() const { return textures.color(record.color); }

    TT_INLINE Microfacets facets() const {
        vec2 roughness(textures.number(record.roughness));
        if (header.has_roughness_v) roughness.y = textures.number(record.roughness_v);
        return make_microfacets(header.model, roughness, header.is_anisotropic ? textures.number(record.anisotropy) : 0,
                                outside_ior);
    }

    TT_INLINE Albedos albedos(const Microfacets& facets, bool from_inside = false) const {
        return look_up_albedos(*table, from_inside, mean_alpha(facets.alpha), saturate(to_viewer.z));
    }

    /// Whether to scale the lobe up by the light that single scattering loses: Turquin, "Practical Multiple Scattering
    /// Compensation for Microfacet Models" (2019).
    TT_INLINE bool restores_energy(const Microfacets& facets) const {
        return header.model.keep_energy && !facets.specular();
    }

    /// For that, anisotropic facets have totals of their own.
    TT_INLINE bool needs_anisotropic_total(const Microfacets& facets) const {
        return header.is_anisotropic && restores_energy(facets) && facets.alpha.x != facets.alpha.y;
    }
};

/// What the scene's compiler asks of a lobe, where it does not say otherwise.
struct LobeDefaults {
    static constexpr bool is_lambertian = false;  // it does not depend on the viewer, and so needs no repaired normal
    static constexpr bool transmits = false;      // lights behind the surface matter to it
    static constexpr bool can_be_specular = false;
    static constexpr bool is_guided = false;  // it is sampled by the cosine, which a guiding cell can improve on

    /// A lobe's inputs, with every texture taken to be mid-grey.
    struct Typical {
        float color, transmission, f0;
    };

    /// Only the choice of which lobe to sample depends on this.
    static float typical_albedo(const LobeModel& /*model*/, Typical inputs) { return inputs.color; }

    /// What it reads of an AlbedoTable.
    struct TableUse {
        bool any = false;
        bool sheen = false, depends_on_ior = false, inside = false, coat = false;
    };
    static TableUse table_use(const LobeModel& /*model*/) { return {}; }
};

TT_INLINE vec3 flip_z(vec3 v) { return {v.x, v.y, -v.z}; }

}  // namespace tintype::kernel
