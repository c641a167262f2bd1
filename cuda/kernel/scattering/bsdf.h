#pragma once

#include "kernel/scattering/lobe.h"

// All the lobes at a point, as seen from one direction. Directions are in world space and point away from the surface.
// Lobes are handed over one at a time and never stored: a list of them would not fit a GPU's registers.

namespace tintype::kernel {

/// Keeps a tilted shading normal from letting light through an opaque surface.
struct Horizons {
    vec3 smooth, flat;        // light is reflected from above either of these, and transmitted from below either
    float relief_alpha2 = 0;  // for Relief::self_shadowing

    /// The share of the light that counts. The shadowing is from Estevez, Lecocq and Stein, "A Microfacet-Based
    /// Shadowing Function to Solve the Bump Terminator Problem" (2019).
    TT_INLINE float admit(vec3 to_light, bool transmitted) const {
        const float sign = transmitted ? -1.0f : 1.0f, cosine = glm::dot(to_light, smooth);
        if (!(sign * cosine > 0 || sign * glm::dot(to_light, flat) > 0)) return 0;
        return relief_alpha2 == 0 ? 1 : 2 / (1 + sqrtf(1 + relief_alpha2 * tangent_squared(cosine)));
    }
};

/// A lobe in its place in the stack.
struct Layer {
    Lobe lobe;
    Frame frame;
    vec3 to_viewer;  // in that frame
    Horizons horizons;
    float odds;   // of sampling this lobe rather than a later one
    vec3 albedo;  // its share of the whole stack's, towards the viewer
};

struct BsdfSample {
    vec3 to_light{0};
    vec3 weight{0};  // f * |cos| / pdf; black ends the path
    float pdf = 0;   // per steradian, of choosing this lobe and direction; zero for a polished lobe
    float eta = 1;   // the index where the path goes on over the index where it was
    bool transmitted = false;
    bool straight = false;  // through a pane: the path keeps its direction, whatever `to_light` says
};

/// Evaluates the lobes towards one sample of a light, and samples one of them. Each lobe competes with the light by
/// its own density, so no lobe needs to know the others'.
class Scattering {
public:
    /// `light_pdf` is zero for a light that has no size; `to_light` is zero for none. `u.x` chooses the lobe,
    /// and is then stretched to serve again, which keeps each lobe's directions stratified.
    TT_INLINE Scattering(vec3 to_light, float light_pdf, vec3 u) : to_light_(to_light), light_pdf_(light_pdf), u_(u) {}

    vec3 lit{0};  // f * |cos| towards the light, weighted against sampling the lobes
    bool lit_from_behind = false;
    BsdfSample sample;

    TT_INLINE void operator()(const Layer& layer) {
        const float chance = unclaimed_ * layer.odds;
        const float u = (u_.x - (1 - unclaimed_)) / chance;
        unclaimed_ -= chance;
        if (!is_black(to_light_)) gather(layer, chance);
        if (u >= 0 && u < 1) scatter(layer, chance, u);
    }

private:
    TT_INLINE void gather(const Layer& layer, float chance) {
        const vec3 local = layer.frame.to_local(to_light_);
        const float admitted = layer.horizons.admit(to_light_, local.z < 0);
        if (admitted == 0) return;
        const LobeValue found = eval_lobe(layer.lobe, layer.to_viewer, local);
        if (!(found.pdf > 0)) return;
        lit += found.value * (admitted * (light_pdf_ > 0 ? mis_weight(light_pdf_, chance * found.pdf) : 1));
        lit_from_behind = local.z < 0;
    }

    TT_INLINE void scatter(const Layer& layer, float chance, float u) {
        if (is_pane(layer.lobe)) {
            sample = {.weight = layer.lobe.color / chance, .transmitted = true, .straight = true};
            return;
        }
        const LobeSample local = sample_lobe(layer.lobe, layer.to_viewer, {u, u_.y, u_.z});
        if (local.to_light.z == 0) return;
        const vec3 direction = renormalize(layer.frame.to_world(local.to_light));
        const bool transmitted = local.to_light.z < 0;
        sample = {.to_light = direction,
                  .weight = local.weight * (layer.horizons.admit(direction, transmitted) * (1 / chance)),
                  .pdf = local.pdf * chance,
                  .eta = transmitted && layer.lobe.kind == LobeKind::refraction ? layer.lobe.eta : 1,
                  .transmitted = transmitted};
    }

    vec3 to_light_;
    float light_pdf_;
    vec3 u_;
    float unclaimed_ = 1;  // the chance that no lobe so far is the one sampled
};

}  // namespace tintype::kernel
