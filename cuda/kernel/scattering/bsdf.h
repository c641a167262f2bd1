#pragma once

#include "kernel/scattering/lobe.h"

// All the lobes at a point, as seen from one direction. Directions are in world space and point away from the surface.

namespace tintype::kernel {

struct Bsdf {
    static constexpr int capacity = 8;

    struct Part {
        Lobe lobe;
        Frame frame;
        float importance;  // about its albedo: lobes are sampled in proportion
    };

    /// Leaves the parts uninitialised: most surfaces fill only one or two.
    TT_INLINE Bsdf() {}

    vec3 to_viewer;
    vec3 horizons[2];         // light is reflected from above either of these, and transmitted from below either
    float relief_alpha2 = 0;  // see `self_shadowing`
    float total_importance = 0;
    int count = 0;
    bool has_spread = false;  // some lobe is not polished, so sampling a light is worth while
    union {
        Part parts[capacity];
    };

    TT_INLINE void add(const Part& part) {
        if (!(part.importance > 0)) return;
        parts[count++] = part;
        total_importance += part.importance;
        has_spread = has_spread || !is_polished(part.lobe);
    }

    /// Keeps a tilted shading normal from letting light through an opaque surface.
    TT_INLINE bool allows(vec3 to_light, bool transmitted) const {
        const float sign = transmitted ? -1.0f : 1.0f;
        return sign * glm::dot(to_light, horizons[0]) > 0 || sign * glm::dot(to_light, horizons[1]) > 0;
    }

    /// Estevez, Lecocq and Stein, "A Microfacet-Based Shadowing Function to Solve the Bump Terminator Problem" (2019).
    TT_INLINE float self_shadowing(vec3 to_light) const {
        if (relief_alpha2 == 0) return 1;
        return 2 / (1 + sqrtf(1 + relief_alpha2 * tangent_squared(glm::dot(to_light, horizons[0]))));
    }
};

struct BsdfValue {
    vec3 value{0};  // f * |cos|
    float pdf = 0;  // per steradian
    bool transmitted = false;
};

struct BsdfSample {
    vec3 to_light{0};
    vec3 weight{0};  // f * |cos| / pdf; black ends the path
    float pdf = 0;   // per steradian; zero for a polished lobe
    float eta = 1;   // the index where the path goes on over the index where it was
    bool transmitted = false;
    bool straight = false;  // through a polished pane, which shadow rays also pass
};

TT_INLINE BsdfValue eval_bsdf(const Bsdf& bsdf, vec3 to_light) {
    const bool may_reflect = bsdf.allows(to_light, false), may_transmit = bsdf.allows(to_light, true);
    BsdfValue sum;
    for (int i = 0; i < bsdf.count; ++i) {
        const Bsdf::Part& part = bsdf.parts[i];
        const vec3 local = part.frame.to_local(to_light);
        if (!(local.z < 0 ? may_transmit : may_reflect)) continue;
        const LobeValue lobe = eval_lobe(part.lobe, part.frame.to_local(bsdf.to_viewer), local);
        if (!(lobe.pdf > 0)) continue;
        sum.value += lobe.value;
        sum.pdf += lobe.pdf * part.importance / bsdf.total_importance;
        sum.transmitted = local.z < 0;
    }
    sum.value *= bsdf.self_shadowing(to_light);
    return sum;
}

TT_INLINE bool is_pane(const Lobe& lobe) { return lobe.kind == LobeKind::thin_transmission && lobe.facets.polished(); }

/// `u.z` chooses the lobe. The weight is that of all the lobes together (Veach's one-sample balance heuristic).
TT_INLINE BsdfSample sample_bsdf(const Bsdf& bsdf, vec3 u) {
    if (bsdf.count == 0) return {};
    int chosen = 0;
    float rest = u.z * bsdf.total_importance;
    while (chosen + 1 < bsdf.count && rest >= bsdf.parts[chosen].importance) rest -= bsdf.parts[chosen++].importance;
    const Bsdf::Part& part = bsdf.parts[chosen];
    u.z = lesser(below_one, rest / part.importance);

    const float boost = bsdf.total_importance / part.importance;
    if (is_pane(part.lobe)) {
        return {.to_light = -bsdf.to_viewer, .weight = part.lobe.color * boost, .transmitted = true, .straight = true};
    }
    const LobeSample local = sample_lobe(part.lobe, part.frame.to_local(bsdf.to_viewer), u);
    if (local.to_light.z == 0) return {};
    BsdfSample sample{.to_light = glm::normalize(part.frame.to_world(local.to_light)),
                      .transmitted = local.to_light.z < 0};
    if (!bsdf.allows(sample.to_light, sample.transmitted)) return {};
    if (sample.transmitted && part.lobe.kind == LobeKind::refraction) sample.eta = part.lobe.eta;

    if (is_polished(part.lobe)) {
        sample.weight = local.weight * (boost * bsdf.self_shadowing(sample.to_light));
    } else if (const BsdfValue all = eval_bsdf(bsdf, sample.to_light); all.pdf > 0) {
        sample.weight = all.value / all.pdf;
        sample.pdf = all.pdf;
    }
    return sample;
}

/// The share of light that passes straight through.
TT_INLINE vec3 pane_transmittance(const Bsdf& bsdf) {
    vec3 sum(0);
    for (int i = 0; i < bsdf.count; ++i) {
        if (is_pane(bsdf.parts[i].lobe)) sum += bsdf.parts[i].lobe.color;
    }
    return sum;
}

}  // namespace tintype::kernel
