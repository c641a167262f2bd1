#pragma once

#include "kernel/guiding/mixture.h"
#include "kernel/materials/layer.h"
#include "kernel/materials/material.h"
#include "kernel/materials/relief.h"

namespace tintype::kernel {

/// What a path needs of a stack of lobes. Each lobe competes with the light by its own density, so none needs the
/// others'.
struct Scattering {
    vec3 lit{0};  // f * |cos| towards the light, weighted against sampling the lobes
    bool lit_from_behind = false;
    BsdfSample sample;      // with the weight and density of its own lobe alone
    float diffuse_pdf = 0;  // if that lobe can be guided, the density that it gives the direction by itself
    float guided_odds = 1;  // the density with guiding over that without; the sample allows for it
};

/// The same, while the first diffuse lobe has still to allow for its guide.
struct UnguidedScattering : Scattering {
    BsdfValue diffuse;  // towards the light, and not in `lit` yet
    float diffuse_chance = 0;

    /// `share` and `guided` are those of the Mixture, towards the light and the sample. They are zero without one.
    TT_INLINE Scattering guided_by(float share, vec2 guided, float light_pdf) const {
        Scattering found = *this;
        if (share > 0 && diffuse_pdf > 0) {
            found.guided_odds = 1 - share + guided.y / diffuse_pdf;
            found.sample.weight *= 1 / found.guided_odds;
            found.sample.pdf *= found.guided_odds;
        }
        found.lit += diffuse.value * weigh_light(light_pdf, (1 - share) * diffuse.pdf + diffuse_chance * guided.x);
        return found;
    }

    TT_INLINE static float weigh_light(float light_pdf, float pdf) {
        return light_pdf > 0 ? mis_weight(light_pdf, pdf) : 1;
    }
};

/// The stack of lobes at one point, as seen from one direction. Directions are in world space and point away from the
/// surface. The lobes are made one at a time and never stored: a list of them would not fit a GPU's registers.
template <uint32_t features = SurfaceFeatures::all>
struct Bsdf {
    const SceneView& scene;
    const Surface& surface;
    ShadingView view;
    ChosenMaterial material;
    const TextureValues& textures;  // of that material

    TT_INLINE BsdfValue eval(vec3 to_light) const {
        BsdfValue sum;
        for_each_layer([&](const auto& layer) {
            const BsdfValue own = layer.eval(to_light);
            sum = {sum.value + own.value, sum.pdf + own.pdf, sum.transmitted || own.transmitted};
        });
        return sum;
    }

    TT_INLINE float pdf(vec3 to_light) const { return eval(to_light).pdf; }

    /// Unless the sample is specular, its weight and density are those of the whole stack.
    TT_INLINE BsdfSample sample(vec3 u) const {
        BsdfSample chosen;
        for_each_layer([&](const auto& layer) { layer.offer_sample(u, chosen); });
        const BsdfValue whole = chosen.pdf > 0 ? eval(chosen.to_light) : BsdfValue{};
        if (whole.pdf > 0) {
            chosen.weight = whole.value / whole.pdf;
            chosen.pdf = whole.pdf;
        }
        return chosen;
    }

    /// What a path needs of `eval` and `sample`, in a third of their visits. `light_pdf` is zero for a light without
    /// size, and `to_light` for no light. Lobes that photons follow take only `caustic_share` of the light. A `cell`
    /// guides the first diffuse lobe.
    TT_INLINE Scattering scatter(vec3 to_light, float light_pdf, vec3 u, float caustic_share = 1,
                                 const GuidingCell* cell = nullptr) const {
        const UnguidedScattering found = visit_lobes(to_light, light_pdf, u, caustic_share, [&] {
            return cell != nullptr ? Mixture{*cell, surface.position}.choose_meridian(u.y) : Meridian({}, u.y);
        });
        const float share = cell != nullptr && found.diffuse_chance > 0 ? Mixture{*cell, surface.position}.share() : 0;
        const vec2 guided = share > 0 ? Mixture{*cell, surface.position}.pdf(to_light, found.sample.to_light) : vec2(0);
        return found.guided_by(share, guided, light_pdf);
    }

    /// The first half of `scatter`. `meridian()` gives what `u.y` chooses for the first diffuse lobe.
    template <class FindMeridian>
    TT_INLINE UnguidedScattering visit_lobes(vec3 to_light, float light_pdf, vec3 u, float caustic_share,
                                             const FindMeridian& meridian) const {
        UnguidedScattering found;
        for_each_layer([&]<class Lobe>(const Layer<Lobe>& layer) {
            const BsdfValue own = is_black(to_light) ? BsdfValue{} : layer.eval(to_light);
            if (!is_black(own.value)) found.lit_from_behind = own.transmitted;
            if constexpr (Lobe::is_guided) {
                if (found.diffuse_chance == 0) {
                    found.diffuse = own;
                    found.diffuse_chance = layer.chance;
                    if (!layer.is_chosen_by(u.x)) return;
                    found.sample = layer.sample_towards(sample_diffuse(layer.frame, meridian(), layer.rest_of(u.x)));
                    found.diffuse_pdf = found.sample.pdf / layer.chance;
                    return;
                }
            }
            const float share = layer.leads_photons() ? caustic_share : 1;
            if (!is_black(own.value)) found.lit += own.value * (share * found.weigh_light(light_pdf, own.pdf));
            layer.offer_sample(u, found.sample);
        });
        return found;
    }

    /// What passes straight through.
    TT_INLINE vec3 transparency() const {
        vec3 sum(0);
        for_each_layer([&](const auto& layer) {
            if constexpr (requires { layer.lobe.transparency(); }) sum += layer.weight * layer.lobe.transparency();
        });
        return sum;
    }

    /// What smooth glass refracts, with a black weight if there is none.
    TT_INLINE BsdfSample refraction() const {
        BsdfSample found;
        for_each_layer([&](const auto& layer) {
            if constexpr (requires { layer.lobe.refraction(); }) found = layer.in_world(layer.lobe.refraction(), 1);
        });
        return found;
    }

    /// Calls `visit` with each Layer that light reaches, from the top down.
    template <class Visit>
    TT_INLINE void for_each_layer(const Visit& visit) const {
        const MaterialRecord& stack = *material.record;
        if (!material.front && stack.sides == Sides::front) return;
        const float side = sees_front(surface, view) ? 1.0f : -1.0f;
        Horizons horizons{side * surface.smooth_normal,
                          side * (view.repair_normals ? surface.normal : surface.smooth_normal)};
        const vec3 shared_normal = shading_normal(side, horizons);

        float remaining = 1, unclaimed = 1;  // of the light and of the chance of being sampled, after the layers so far
        for (uint32_t i = 0; i < stack.lobe_count && remaining > 0; ++i) {
            const LobeRecord& record = scene.lobes[stack.first_lobe + i];
            const LobeRecord::Header header = specialized<features>(record.header);
            const float weight = textures.number(record.weight);
            if (!(weight > 0)) continue;
            const vec3 own_normal =
                header.has_relief ? side * eval_relief(textures, record.relief, surface) : shared_normal;

            Lobes::visit<features>(static_cast<uint32_t>(header.model.kind), [&](auto kind) {
                using Lobe = typename decltype(kind)::type;
                const bool turned = !view.repair_normals && glm::dot(own_normal, view.to_viewer) < 0;
                vec3 normal = turned ? -own_normal : own_normal;
                if (view.repair_normals && !Lobe::is_lambertian)
                    normal = with_valid_reflection(normal, view.to_viewer, horizons.flat);
                const Frame frame =
                    header.is_anisotropic ? frame_about(normal, tangent_of(record)) : frame_about(normal);
                const vec3 to_viewer = frame.to_local(view.to_viewer);
                if (!Lobe::is_lambertian && to_viewer.z < 1e-6f) return;

                const AlbedoTable* table = header.table == none ? nullptr : scene.albedo_tables + header.table;
                const Lobe lobe(LobeInputs{record, header, textures, table, to_viewer, material.front == turned,
                                           view.channel, view.outside_ior});
                const float share = weight * remaining, importance = share * mean_of(lobe.albedo);
                remaining *= 1 - weight * covered_by(lobe, header.model.cover);
                if (!(importance > 0)) return;

                // The odds of sampling it compare its albedo with a guess at those below it.
                const float below = greater(0, remaining) * header.albedo_below;
                const float chance = below > 0 ? unclaimed * (importance / (importance + below)) : unclaimed;
                visit(Layer<Lobe>{lobe, frame, horizons, *surface.point.object, share, chance, 1 - unclaimed});
                unclaimed -= chance;
            });
        }
    }

private:
    /// In the lobe's own frame.
    TT_INLINE static vec3 sample_diffuse(const Frame& frame, const Meridian& along, float u) {
        return along.sharpness > 0 ? frame.to_local(along.sample(u)) : along.sample_cosine(u);
    }

    /// The material's own, on the viewer's side. It also gives `horizons` the shadowing of its bumps.
    TT_INLINE vec3 shading_normal(float side, Horizons& horizons) const {
        if ((features & SurfaceFeatures::tangents) == 0) return horizons.smooth;
        const ReliefRecord& relief = material.record->relief;
        vec3 normal = side * eval_relief(textures, relief, surface);
        if (relief.mirror_away_facing && glm::dot(normal, view.to_viewer) <= 0)
            normal = mirror(normal, horizons.smooth);
        if (relief.self_shadowing)
            horizons.relief_alpha2 = lesser(1, tangent_squared(glm::dot(normal, horizons.smooth)) / 8);
        return normal;
    }

    TT_INLINE vec3 tangent_of(const LobeRecord& record) const {
        const vec2 mapped =
            record.tangent_map.slot < 0 ? vec2(1, 0) : vec2(textures.color(record.tangent_map)) * 2.0f - 1.0f;
        const vec2 turn(cosf(record.header.tangent_rotation), sinf(record.header.tangent_rotation));
        const vec3 turned(mapped.x * turn.x - mapped.y * turn.y, mapped.x * turn.y + mapped.y * turn.x, 0);
        return normalize_or(from_tangent_space(surface, turned), surface.tangent);
    }

    template <class Lobe>
    TT_INLINE static float covered_by(const Lobe& lobe, Cover cover) {
        if (cover != Cover::coat) return cover == Cover::opaque ? 1 : 0;
        if constexpr (requires { lobe.coverage(); }) {
            return lobe.coverage();
        } else {
            return max_of(lobe.albedo);
        }
    }
};

}  // namespace tintype::kernel
