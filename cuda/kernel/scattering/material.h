#pragma once

#include "kernel/scattering/bsdf.h"
#include "kernel/scattering/relief.h"

// From a material's records to the lobes at one point: textures are read, and each layer takes its share of the light.

namespace tintype::kernel {

/// How a surface is being looked at.
struct Sight {
    vec3 to_viewer;
    bool repair_normals;
    int channel;  // the one colour channel that the path carries since it was dispersed, or -1
};

/// Whether the viewer is in front. Without repair the interpolated normal decides, as in pbrt and Mitsuba.
TT_INLINE bool sees_front(const Surface& surface, const Sight& sight) {
    return glm::dot(sight.to_viewer, sight.repair_normals ? surface.normal : surface.smooth_normal) >= 0;
}

struct ChosenMaterial {
    const MaterialRecord* record;
    bool front;  // it is to act as on its front
};

/// Follows a material's choices down to one that has lobes.
TT_INLINE ChosenMaterial choose_material(const SceneView& scene, const Surface& surface, const Sight& sight, float u) {
    ChosenMaterial chosen{scene.materials + surface.point.object->material, sees_front(surface, sight)};
    while (chosen.record->first_choice != none) {
        const MaterialRecord& fork = *chosen.record;
        bool second = !chosen.front;
        if (fork.choice_by_side) {
            chosen.front = true;
        } else {
            const float amount = saturate(eval_textured(scene, fork.choice_amount, surface.point).x);
            second = u < amount;
            u = lesser(below_one, second ? u / amount : (u - amount) / (1 - amount));
        }
        chosen.record = scene.materials + (second ? fork.second_choice : fork.first_choice);
    }
    return chosen;
}

TT_INLINE float alpha_from(float roughness, RoughnessScale scale) {
    if (scale == RoughnessScale::squared) return square(saturate(roughness));
    return scale == RoughnessScale::alpha ? greater(0, roughness) : safe_sqrt(roughness);
}

TT_INLINE Microfacets make_microfacets(const LobeModel& model, vec2 roughness, float anisotropy) {
    vec2 alpha(alpha_from(roughness.x, model.roughness_scale), alpha_from(roughness.y, model.roughness_scale));
    alpha.x += (1 - alpha.x) * square(saturate(anisotropy));
    // Between equal indices no facet bends light.
    const bool invisible = model.kind == LobeKind::refraction && fabsf(model.ior - 1) < 1e-3f;
    const bool polished = invisible || greater(alpha.x, alpha.y) < Microfacets::least_alpha;
    return {model.distribution, model.masking, polished ? vec2(0) : glm::max(alpha, vec2(Microfacets::least_alpha))};
}

/// The width of the top lobe if it is a reflection that hides nearly all below it, and otherwise 1.
TT_INLINE float alpha_if_metal(const SceneView& scene, const MaterialRecord& material, const TextureValues& textures) {
    if (material.lobe_count == 0) return 1;
    const LobeRecord& top = scene.lobes[material.first_lobe];
    const LobeModel& model = top.header.model;
    const bool metal =
        model.kind == LobeKind::reflection && model.cover == Cover::opaque && textures.number(top.weight) > 0.9f;
    return metal ? alpha_from(textures.number(top.roughness), model.roughness_scale) : 1;
}

/// The lobe as its textures describe it, before layering and energy compensation.
TT_INLINE Lobe read_lobe(const SceneView& scene, const TextureValues& textures, const LobeRecord& record,
                         const LobeRecord::Header& header) {
    const LobeModel& model = header.model;
    Lobe lobe{.kind = model.kind, .fresnel = model.fresnel, .color = textures.color(record.color)};
    if (is_lambertian(model.kind)) return lobe;

    vec2 roughness(textures.number(record.roughness));
    if (header.has_roughness_v) roughness.y = textures.number(record.roughness_v);
    lobe.facets = make_microfacets(model, roughness, header.is_anisotropic ? textures.number(record.anisotropy) : 0);
    lobe.eta = model.ior;
    lobe.table = header.table == none ? nullptr : scene.albedo_tables + header.table;
    lobe.first = textures.color(record.first);
    if (model.fresnel == Fresnel::schlick) {
        lobe.first = glm::min(lobe.first, vec3(1));
    } else if (model.fresnel == Fresnel::conductor) {
        lobe.second = textures.color(record.second);
    } else if (model.fresnel == Fresnel::conductor_reflectance) {
        const vec3 reflectance = glm::min(lobe.first, vec3(0.9999f));
        lobe.first = vec3(1);
        lobe.second = 2.0f * glm::sqrt(reflectance / (1.0f - reflectance));
    }
    if (header.has_film) {
        lobe.film_thickness = textures.number(record.film_thickness);
        lobe.film_weight = lobe.film_thickness > 0 ? saturate(textures.number(record.film_weight)) : 0;
        lobe.film_ior = model.film_ior;
    }
    return lobe;
}

TT_INLINE vec3 lobe_tangent(const TextureValues& textures, const LobeRecord& record, const Surface& surface) {
    const vec2 mapped =
        record.tangent_map.slot < 0 ? vec2(1, 0) : vec2(textures.color(record.tangent_map)) * 2.0f - 1.0f;
    const vec2 turn(cosf(record.header.tangent_rotation), sinf(record.header.tangent_rotation));
    const vec3 turned(mapped.x * turn.x - mapped.y * turn.y, mapped.x * turn.y + mapped.y * turn.x, 0);
    return normalize_or(from_tangent_space(surface, turned), surface.tangent);
}

/// The sum over the times that light meets the base under a coat, each of which `returned` makes possible.
TT_INLINE vec3 base_under_coat(const LobeModel& model, vec3 color, float returned) {
    const vec3 ratio = glm::min(model.coat_saturates ? color * returned : vec3(returned), vec3(0.9999f));
    vec3 cut_off(0);
    if (model.coat_bounces > 0) cut_off = glm::pow(ratio, vec3(static_cast<float>(model.coat_bounces)));
    return color * (1.0f - cut_off) / (1.0f - ratio);
}

/// Folds into the lobe's colours all that depends on the viewer's direction alone, and returns its albedo. Lost energy
/// is restored by scaling: Turquin, "Practical Multiple Scattering Compensation for Microfacet Models" (2019).
TT_INLINE vec3 finish_lobe(Lobe& lobe, const LobeModel& model, bool inside, vec3 to_viewer) {
    const float cosine = saturate(to_viewer.z);
    if (lobe.table == nullptr) {
        if (lobe.kind == LobeKind::reflection) return lobe.color * eval_fresnel(lobe, cosine);
        return lobe.kind == LobeKind::refraction ? glm::max(lobe.color, lobe.first) : lobe.color;
    }
    const float alpha = mean_alpha(lobe.facets.alpha);
    Albedos albedos = look_up_albedos(*lobe.table, inside, alpha, cosine);
    const bool restore = model.keep_energy && !lobe.facets.polished();
    float scattered = lobe.kind == LobeKind::refraction ? albedos.reflected + albedos.transmitted : albedos.mirrored;
    if (restore && lobe.facets.alpha.x != lobe.facets.alpha.y && has_facets(lobe.kind)) {
        const AlbedoTable::Total glass = inside ? AlbedoTable::of_glass_inside : AlbedoTable::of_glass_outside;
        scattered = look_up_anisotropic(*lobe.table, lobe.kind == LobeKind::refraction ? glass : AlbedoTable::of_mirror,
                                        lobe.facets.alpha, to_viewer);
        albedos.grazing *= scattered / albedos.mirrored;
        albedos.mirrored = scattered;
    }
    switch (lobe.kind) {
        case LobeKind::coated_diffuse: {
            const float returned = look_up_returned(*lobe.table, alpha) * model.coat_return;
            lobe.color = base_under_coat(model, lobe.color, returned) * (albedos.transmitted / square(lobe.eta));
            return lobe.color * (square(lobe.eta) * (1 - returned));
        }
        case LobeKind::sheen: lobe.color /= greater(1, albedos.mirrored); return lobe.color * albedos.mirrored;
        case LobeKind::thin_transmission: {
            const vec3 albedo = lobe.color;
            if (restore) lobe.color /= albedos.mirrored;
            return albedo;
        }
        case LobeKind::refraction: {
            const vec3 albedo = glm::max(lobe.color, lobe.first);
            if (restore) {
                lobe.color /= scattered;
                lobe.first /= scattered;
            }
            return albedo;
        }
        default: {
            if (lobe.facets.polished()) return lobe.color * eval_fresnel(lobe, cosine);
            const vec3 f0 = eval_fresnel(lobe, 1);
            if (restore) lobe.color *= 1.0f + f0 * (1 / albedos.mirrored - 1);
            if (lobe.film_weight > 0) return lobe.color * eval_fresnel(lobe, cosine) * albedos.mirrored;
            if (lobe.fresnel == Fresnel::dielectric) return lobe.color * albedos.reflected;
            return lobe.color * (f0 * (albedos.mirrored - albedos.grazing) + albedos.grazing);
        }
    }
}

/// Sets a refraction lobe's index for the side and the colour that it is met with (KHR_materials_dispersion).
TT_INLINE void face_refraction(Lobe& lobe, const LobeModel& model, bool inside, int channel) {
    if (channel >= 0) lobe.eta += (lobe.eta - 1) * 0.025f * model.dispersion * static_cast<float>(channel - 1);
    if (!inside) return;
    lobe.eta = 1 / lobe.eta;
    lobe.film_weight = 0;
}

/// Calls `visit` with each Layer that light reaches, from the top down.
template <class Visit>
TT_INLINE void for_each_layer(const SceneView& scene, const Surface& surface, const Sight& sight, ChosenMaterial chosen,
                              const TextureValues& textures, Visit& visit) {
    const MaterialRecord& material = *chosen.record;
    if (!chosen.front && material.sides == Sides::front) return;
    const float side = sees_front(surface, sight) ? 1.0f : -1.0f;
    Horizons horizons{side * surface.smooth_normal,
                      side * (sight.repair_normals ? surface.normal : surface.smooth_normal)};

    vec3 shared_normal = side * eval_relief(textures, material.relief, surface);
    if (material.relief.mirror_away_facing && glm::dot(shared_normal, sight.to_viewer) <= 0) {
        shared_normal = mirror(shared_normal, horizons.smooth);
    }
    if (material.relief.self_shadowing) {
        horizons.relief_alpha2 = lesser(1, tangent_squared(glm::dot(shared_normal, horizons.smooth)) / 8);
    }

    float remaining = 1;  // of the light, after the layers so far
    const auto add_layer = [&](const LobeRecord& record, const LobeRecord::Header& header) {
        const LobeModel& model = header.model;
        const float weight = textures.number(record.weight);
        if (!(weight > 0)) return;

        vec3 normal = header.has_relief ? side * eval_relief(textures, record.relief, surface) : shared_normal;
        bool inside = !chosen.front;
        if (sight.repair_normals) {
            if (!is_lambertian(model.kind)) normal = with_valid_reflection(normal, sight.to_viewer, horizons.flat);
        } else if (glm::dot(normal, sight.to_viewer) < 0) {
            normal = -normal;
            inside = !inside;
        }
        inside = inside && model.kind == LobeKind::refraction;

        Layer layer{.lobe = read_lobe(scene, textures, record, header), .horizons = horizons};
        Lobe& lobe = layer.lobe;
        if (model.kind == LobeKind::refraction) face_refraction(lobe, model, inside, sight.channel);
        layer.frame =
            header.is_anisotropic ? frame_about(normal, lobe_tangent(textures, record, surface)) : frame_about(normal);
        layer.to_viewer = layer.frame.to_local(sight.to_viewer);
        if (layer.to_viewer.z < 1e-6f && !is_lambertian(model.kind)) return;

        const vec3 albedo = finish_lobe(lobe, model, inside, layer.to_viewer);
        const float share = weight * remaining, importance = share * mean_of(albedo);
        lobe.color *= share;
        if (model.kind == LobeKind::refraction) lobe.first *= share;
        if (model.cover == Cover::opaque) remaining *= 1 - weight;
        if (model.cover == Cover::coat) {
            // A pane passes what it does not reflect, however its reflection is tinted.
            const bool is_slab = model.fresnel == Fresnel::thin_slab;
            remaining *= 1 - weight * (is_slab ? fresnel_slab(lobe.eta, saturate(layer.to_viewer.z)) : max_of(albedo));
        }
        if (!(importance > 0)) return;
        const float below = greater(0, remaining) * header.albedo_below;
        layer.odds = below > 0 ? importance / (importance + below) : 1;
        layer.albedo = share * albedo;
        visit(layer);
    };
    for (uint32_t i = 0; i < material.lobe_count && remaining > 0; ++i) {
        const LobeRecord& record = scene.lobes[material.first_lobe + i];
        Loaded<LobeRecord::Header> header = record.header;
        if (header.model.kind == LobeKind::diffuse) {
            // With its model spelled out, the commonest lobe compiles to a fraction of the rest.
            add_layer(record, {.model = {.kind = LobeKind::diffuse, .cover = header.model.cover},
                               .albedo_below = header.albedo_below,
                               .has_relief = header.has_relief});
        } else {
            add_layer(record, header);
        }
    }
}

}  // namespace tintype::kernel
