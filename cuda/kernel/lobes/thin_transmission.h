#pragma once

#include "kernel/lobes/facets.h"

namespace tintype::kernel {

/// Through a thin sheet, which blurs light but does not bend it: a microfacet reflection turned to the far side. With
/// no roughness it is a pane.
struct ThinTransmissionLobe : LobeDefaults {
    static constexpr bool transmits = true, can_be_specular = true;

    static TableUse table_use(const LobeModel& /*model*/) { return {.any = true}; }

    vec3 albedo;

    TT_INLINE explicit ThinTransmissionLobe(const LobeInputs& in)
        : albedo(in.color()), seen_{in.facets(), in.to_viewer}, color_(albedo) {
        if (in.restores_energy(seen_.facets)) color_ /= mirror_albedos(in, seen_.facets).mirrored;
    }

    /// What passes straight through, as shadow rays do.
    TT_INLINE vec3 transparency() const { return seen_.facets.specular() ? color_ : vec3(0); }

    TT_INLINE float width() const { return width_of(seen_.facets); }

    TT_INLINE LobeSample sample(vec3 u) const {
        if (seen_.facets.specular()) return {-seen_.to_viewer, color_, 0, 1, true};
        const vec3 facet = seen_.sample(vec2(u));
        LobeSample sample = seen_.reflect(mirror(seen_.to_viewer, facet), facet, color_);
        sample.to_light = flip_z(sample.to_light);
        return sample;
    }

    TT_INLINE LobeValue eval(vec3 to_light) const {
        if (seen_.facets.specular() || !(to_light.z < 0)) return {};
        return seen_.reflect(flip_z(to_light), seen_.facet_for(flip_z(to_light)), color_).value();
    }

    TT_INLINE float pdf(vec3 to_light) const { return eval(to_light).pdf; }

private:
    VisibleFacets seen_;
    vec3 color_;
};

}  // namespace tintype::kernel
