#pragma once

#include "kernel/lobes/lobe.h"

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

struct BsdfValue {
    vec3 value{0};  // f * |cos|
    float pdf = 0;  // per steradian
    bool transmitted = false;
};

/// As LobeSample, in world space.
struct BsdfSample {
    vec3 to_light{0};
    vec3 weight{0};  // black ends the path
    float pdf = 0;
    float eta = 1;
    bool transmitted = false;
    bool straight = false;
    bool sharp = false, frosted = false;  // its lobe is
};

/// A lobe in its place in a material's stack. Directions are in world space, and densities include `chance`.
template <class Lobe>
struct Layer {
    const Lobe& lobe;
    const Frame& frame;
    const Horizons& horizons;
    const ObjectRecord& object;
    float weight;         // of the light that reaches it, and that it acts on
    float chance;         // that it is the lobe which is sampled
    float chance_before;  // that an earlier one is

    TT_INLINE vec3 albedo() const { return weight * lobe.albedo; }

    TT_INLINE bool is_sharp() const {
        if constexpr (Lobe::can_be_specular) {
            return lobe.width() <= widest_sharp_alpha;
        } else {
            return false;
        }
    }

    /// Rough glass hides a light from shadow rays as smooth glass does, so photons follow it although they land on it.
    /// Paths seldom meet a bulb, however rough it is.
    TT_INLINE bool is_frosted() const {
        if constexpr (Lobe::can_be_specular && Lobe::transmits) {
            return !is_sharp() && (lobe.width() <= widest_frosted_alpha || object.is_bulb);
        } else {
            return false;
        }
    }

    TT_INLINE bool leads_photons() const { return is_sharp() || is_frosted(); }

    /// Along a caustic, the photons that frosted glass passes on have been gathered at an earlier vertex.
    TT_INLINE bool gathers(bool along_caustic) const { return along_caustic ? !leads_photons() : !is_sharp(); }

    TT_INLINE BsdfValue eval(vec3 to_light) const {
        const vec3 local = frame.to_local(to_light);
        const LobeValue found = lobe.eval(local);
        if (!(found.pdf > 0)) return {};
        return {found.value * (weight * horizons.admit(to_light, local.z < 0)), found.pdf * chance, local.z < 0};
    }

    /// A number that has chosen this layer is stretched to serve again, which keeps each lobe's directions stratified.
    TT_INLINE float rest_of(float u) const { return (u - chance_before) / chance; }
    TT_INLINE bool is_chosen_by(float u) const { return rest_of(u) >= 0 && rest_of(u) < 1; }

    /// Replaces `chosen` if `u.x` chooses this layer.
    TT_INLINE void offer_sample(vec3 u, BsdfSample& chosen) const {
        if (is_chosen_by(u.x)) chosen = in_world(lobe.sample({rest_of(u.x), u.y, u.z}), chance);
    }

    /// As if the lobe had sampled this direction of its own frame.
    TT_INLINE BsdfSample sample_towards(vec3 to_light) const {
        const LobeValue found = lobe.eval(to_light);
        return found.pdf > 0 ? in_world({to_light, found.value * (1 / found.pdf), found.pdf}, chance) : BsdfSample{};
    }

    /// A sample of the lobe, given that the lobe was chosen with those odds.
    TT_INLINE BsdfSample in_world(const LobeSample& local, float odds) const {
        if (local.to_light.z == 0) return {};
        const vec3 direction = renormalize(frame.to_world(local.to_light));
        const bool transmitted = local.to_light.z < 0;
        const float admitted = local.straight ? 1 : horizons.admit(direction, transmitted);
        return {direction,        local.weight * (admitted * weight / odds),
                local.pdf * odds, local.eta,
                transmitted,      local.straight,
                is_sharp(),       is_frosted()};
    }
};

}  // namespace tintype::kernel
