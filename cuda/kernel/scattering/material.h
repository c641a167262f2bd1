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
            const float amount = saturate(eval_input(scene, fork.choice_amount, surface.point).x);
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

TT_INLINE vec3 eval_color(const SceneView& scene, const InputRecord& input, const TexturePoint& point) {
    return glm::max(eval_input(scene, input, point), vec3(0));
}

/// The lobe with its textures read, before layering and energy compensation.
TT_INLINE Lobe read_lobe(const SceneView& scene, const LobeRecord& record, const TexturePoint& point) {
    const LobeModel& model = record.model;
    Lobe lobe{.kind = model.kind, .fresnel = model.fresnel, .color = eval_color(scene, record.color, point)};
    if (model.kind == LobeKind::diffuse || model.kind == LobeKind::diffuse_transmission) return lobe;

    vec2 roughness(eval_input(scene, record.roughness, point).x);
    if (record.has_roughness_v) roughness.y = eval_input(scene, record.roughness_v, point).x;
    lobe.facets = make_microfacets(model, roughness, eval_input(scene, record.anisotropy, point).x);
    lobe.eta = model.ior;
    lobe.table = record.table == none ? nullptr : scene.albedo_tables + record.table;
    lobe.first = eval_color(scene, record.first, point);
    if (model.fresnel == Fresnel::schlick) {
        lobe.first = glm::min(lobe.first, vec3(1));
    } else if (model.fresnel == Fresnel::conductor) {
        lobe.second = eval_color(scene, record.second, point);
    } else if (model.fresnel == Fresnel::conductor_reflectance) {
        const vec3 reflectance = glm::min(lobe.first, vec3(0.9999f));
        lobe.first = vec3(1);
        lobe.second = 2.0f * glm::sqrt(reflectance / (1.0f - reflectance));
    }
    if (record.film_weight.factor.x > 0) {
        lobe.film_thickness = eval_input(scene, record.film_thickness, point).x;
        lobe.film_weight = lobe.film_thickness > 0 ? saturate(eval_input(scene, record.film_weight, point).x) : 0;
        lobe.film_ior = model.film_ior;
    }
    return lobe;
}

TT_INLINE vec3 lobe_tangent(const SceneView& scene, const LobeRecord& record, const Surface& surface) {
    if (record.tangent_map == none && record.tangent_rotation == 0) return surface.tangent;
    vec2 mapped(1, 0);
    if (record.tangent_map != none) mapped = vec2(eval_texture(scene, record.tangent_map, surface.point)) * 2.0f - 1.0f;
    const vec2 turn(cosf(record.tangent_rotation), sinf(record.tangent_rotation));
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
    if (restore && lobe.facets.alpha.x != lobe.facets.alpha.y && model.kind != LobeKind::sheen) {
        const float mirrored = look_up_anisotropic(*lobe.table, lobe.facets.alpha, to_viewer);
        albedos.grazing *= mirrored / albedos.mirrored;
        albedos.mirrored = mirrored;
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
                lobe.color /= albedos.reflected + albedos.transmitted;
                lobe.first /= albedos.reflected + albedos.transmitted;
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

TT_INLINE void build_bsdf(Bsdf& bsdf, const SceneView& scene, const Surface& surface, const Sight& sight,
                          ChosenMaterial chosen) {
    const MaterialRecord& material = *chosen.record;
    const float side = sees_front(surface, sight) ? 1.0f : -1.0f;
    bsdf.to_viewer = sight.to_viewer;
    bsdf.horizons[0] = side * surface.smooth_normal;
    bsdf.horizons[1] = side * (sight.repair_normals ? surface.normal : surface.smooth_normal);
    if (!chosen.front && material.sides == Sides::front) return;

    vec3 shared_normal = side * eval_relief(scene, material.relief, surface);
    if (material.relief.mirror_away_facing && glm::dot(shared_normal, sight.to_viewer) <= 0) {
        shared_normal = mirror(shared_normal, surface.smooth_normal);
    }
    if (material.relief.self_shadowing) {
        bsdf.relief_alpha2 = lesser(1, tangent_squared(glm::dot(shared_normal, surface.smooth_normal)) / 8);
    }
    float remaining = 1;  // of the light, after the layers so far
    for (uint32_t i = 0; i < material.lobe_count && remaining > 0; ++i) {
        const LobeRecord& record = scene.lobes[material.first_lobe + i];
        const LobeModel& model = record.model;
        const float weight = greater(0, eval_input(scene, record.weight, surface.point).x);
        if (weight == 0) continue;

        Lobe lobe = read_lobe(scene, record, surface.point);
        vec3 normal = record.has_relief ? side * eval_relief(scene, record.relief, surface) : shared_normal;
        bool inside = model.kind == LobeKind::refraction && !chosen.front;
        if (!sight.repair_normals) {
            if (glm::dot(normal, sight.to_viewer) < 0) {
                normal = -normal;
                inside = model.kind == LobeKind::refraction && !inside;
            }
        } else if (model.kind != LobeKind::diffuse && model.kind != LobeKind::diffuse_transmission) {
            normal = with_valid_reflection(normal, sight.to_viewer, side * surface.normal);
        }
        if (model.kind == LobeKind::refraction) face_refraction(lobe, model, inside, sight.channel);

        const float cosine = glm::dot(normal, sight.to_viewer);
        if (cosine < 1e-6f && model.kind != LobeKind::diffuse && model.kind != LobeKind::diffuse_transmission) continue;
        const bool isotropic = lobe.facets.alpha.x == lobe.facets.alpha.y;
        const Frame frame = isotropic ? frame_about(normal) : frame_about(normal, lobe_tangent(scene, record, surface));
        const vec3 albedo = finish_lobe(lobe, model, inside, frame.to_local(sight.to_viewer));
        const float share = weight * remaining;
        lobe.color *= share;
        if (model.kind == LobeKind::refraction) lobe.first *= share;
        bsdf.add({lobe, frame, share * mean_of(albedo)});

        if (model.cover == Cover::opaque) remaining *= 1 - weight;
        if (model.cover == Cover::coat) remaining *= 1 - weight * max_of(albedo);
    }
}

}  // namespace tintype::kernel
