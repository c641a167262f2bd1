#include "scene/edit/material_edits.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "scene/standard_materials.h"

namespace tintype {
namespace {

/// What a lobe is to an artist.
enum class Role { clearcoat, sheen, metal, solid, specular, sheet, translucency, base };

bool is_reflection(const Lobe& lobe) { return lobe.model.kind == LobeKind::reflection; }

/// A reflection that lies over the lobes below it, rather than in their place.
bool is_layer(const std::vector<Lobe>& lobes, size_t index) {
    const LobeModel& model = lobes[index].model;
    if (model.fresnel == Fresnel::dielectric || model.fresnel == Fresnel::thin_slab) return true;
    const bool faint = model.fresnel == Fresnel::schlick && lobes[index].f0.factor.y < 0.2f;
    return model.cover == Cover::coat || (model.cover == Cover::additive && faint && lobes.size() > 1);
}

Role role_of(const std::vector<Lobe>& lobes, size_t index) {
    switch (lobes[index].model.kind) {
        case LobeKind::diffuse_transmission: return Role::translucency;
        case LobeKind::sheen: return Role::sheen;
        case LobeKind::refraction: return Role::solid;
        case LobeKind::thin_transmission: return Role::sheet;
        case LobeKind::reflection: break;
        default: return Role::base;
    }
    if (!is_layer(lobes, index)) return Role::metal;
    const auto reflects = [](const Lobe& lobe) {
        return is_reflection(lobe) || lobe.model.kind == LobeKind::refraction;
    };
    const bool over_another = std::any_of(lobes.begin() + static_cast<ptrdiff_t>(index) + 1, lobes.end(), reflects);
    const bool has_own_relief = lobes[index].relief.has_value();
    return over_another || has_own_relief ? Role::clearcoat : Role::specular;
}

/// The first lobe with one of the roles, the roles being in order of preference.
const Lobe* find_lobe(const std::vector<Lobe>& lobes, std::initializer_list<Role> roles) {
    for (const Role role : roles) {
        for (size_t i = 0; i < lobes.size(); ++i) {
            if (role_of(lobes, i) == role) return &lobes[i];
        }
    }
    return nullptr;
}

/// On the scale where alpha is its square, which looks even.
float perceived_roughness(float value, RoughnessScale scale) {
    if (scale == RoughnessScale::squared) return value;
    return std::pow(std::max(value, 0.0f), scale == RoughnessScale::alpha ? 0.5f : 0.25f);
}

float stored_roughness(float perceived, RoughnessScale scale) {
    if (scale == RoughnessScale::squared) return perceived;
    return std::pow(perceived, scale == RoughnessScale::alpha ? 2.0f : 4.0f);
}

Input roughness_of(const Lobe& lobe) {
    return {perceived_roughness(lobe.roughness.factor.x, lobe.model.roughness_scale), lobe.roughness.texture};
}

/// What it reflects head-on.
Input metal_color(const Lobe& lobe) {
    const glm::vec3 eta = lobe.eta.factor, k = lobe.k.factor;
    const Input facing = lobe.model.fresnel != Fresnel::conductor
                             ? lobe.f0
                             : Input(((eta - 1.0f) * (eta - 1.0f) + k * k) / ((eta + 1.0f) * (eta + 1.0f) + k * k));
    return {facing.factor * lobe.color.factor, facing.texture != none ? facing.texture : lobe.color.texture};
}

Input color_of(const std::vector<Lobe>& lobes) {
    if (const Lobe* lobe = find_lobe(lobes, {Role::base, Role::sheet})) return lobe->color;
    if (const Lobe* lobe = find_lobe(lobes, {Role::solid})) return lobe->transmission;
    if (const Lobe* lobe = find_lobe(lobes, {Role::metal})) return metal_color(*lobe);
    const Lobe* lobe = find_lobe(lobes, {Role::translucency});
    return lobe != nullptr ? lobe->color : 0;
}

const Lobe* main_facets(const std::vector<Lobe>& lobes) {
    return find_lobe(lobes, {Role::specular, Role::solid, Role::metal, Role::sheet});
}

/// Undoes metallic_roughness_lobes, and comes near for any other stack.
MetallicRoughness standard_surface(const std::vector<Lobe>& lobes) {
    const auto weight = [&](std::initializer_list<Role> roles) {
        const Lobe* lobe = find_lobe(lobes, roles);
        return lobe != nullptr ? lobe->weight : Input(0);
    };
    MetallicRoughness surface{.base_color = color_of(lobes),
                              .metallic = weight({Role::metal}),
                              .specular = weight({Role::specular}),
                              .transmission = weight({Role::solid, Role::sheet}),
                              .solid = find_lobe(lobes, {Role::sheet}) == nullptr,
                              .diffuse_transmission = weight({Role::translucency}),
                              .clearcoat = weight({Role::clearcoat})};
    if (const Lobe* facets = main_facets(lobes)) {
        surface.roughness = roughness_of(*facets);
        surface.ior = facets->model.ior;
        surface.dispersion = facets->model.dispersion;
        surface.anisotropy = facets->anisotropy;
        surface.tangent_map = facets->tangent_map;
        surface.tangent_rotation = facets->tangent_rotation;
        surface.iridescence = facets->film_weight;
        surface.iridescence_thickness = facets->film_thickness;
        surface.iridescence_ior = facets->model.film_ior;
        if (find_lobe(lobes, {Role::specular, Role::base}) == nullptr) surface.specular = 1;  // for when it is bared
    }
    if (const Lobe* lobe = find_lobe(lobes, {Role::specular});
        lobe != nullptr && lobe->model.fresnel == Fresnel::schlick && surface.ior != 1) {
        surface.specular_color = {lobe->f0.factor / head_on_reflectance(surface.ior), lobe->f0.texture};
    }
    if (const Lobe* lobe = find_lobe(lobes, {Role::clearcoat})) {
        surface.clearcoat_roughness = roughness_of(*lobe);
        surface.clearcoat_relief = lobe->relief.value_or(Relief{});
    }
    if (const Lobe* lobe = find_lobe(lobes, {Role::sheen})) {
        surface.sheen_color = lobe->color;
        surface.sheen_roughness = lobe->roughness;
    }
    if (const Lobe* lobe = find_lobe(lobes, {Role::translucency})) {
        surface.diffuse_transmission_color = lobe->color;
        if (lobe->model.cover == Cover::additive) surface.diffuse_transmission = 0.5f;
    }
    return surface;
}

void set_factor(Input& input, std::optional<float> value) {
    if (value) input.factor = glm::vec3(*value);
}

std::vector<Lobe> rebuilt_lobes(const std::vector<Lobe>& lobes, const MaterialEdit& edit) {
    MetallicRoughness surface = standard_surface(lobes);
    set_factor(surface.metallic, edit.metallic);
    set_factor(surface.specular, edit.specular);
    set_factor(surface.clearcoat, edit.clearcoat);
    set_factor(surface.transmission, edit.transmission);
    if (edit.thin) surface.solid = !*edit.thin;
    return metallic_roughness_lobes(surface);
}

void set_color(Lobe& lobe, Role role, glm::vec3 color) {
    if (role == Role::base || role == Role::sheet) lobe.color.factor = color;
    if (role == Role::solid) lobe.transmission.factor = color;
    if (role != Role::metal) return;
    lobe.f0 = {color, metal_color(lobe).texture};
    lobe.color = 1;
    if (lobe.model.fresnel == Fresnel::conductor) lobe.model.fresnel = Fresnel::conductor_reflectance;
}

/// Anisotropy keeps its ratio.
void set_roughness(Lobe& lobe, float perceived) {
    const float before = lobe.roughness.factor.x, after = stored_roughness(perceived, lobe.model.roughness_scale);
    lobe.roughness.factor = glm::vec3(after);
    if (!lobe.roughness_v) return;
    lobe.roughness_v->factor = glm::vec3(before > 0 ? after * (lobe.roughness_v->factor.x / before) : after);
}

void set_ior(Lobe& lobe, Role role, float ior) {
    if (role == Role::specular && lobe.model.fresnel == Fresnel::schlick) {
        const float before = head_on_reflectance(lobe.model.ior);
        lobe.f0.factor = (before > 0 ? lobe.f0.factor / before : glm::vec3(1)) * head_on_reflectance(ior);
    }
    lobe.model.ior = ior;
}

void edit_in_place(std::vector<Lobe>& lobes, const MaterialEdit& edit) {
    const std::vector<Lobe> before = lobes;
    for (size_t i = 0; i < lobes.size(); ++i) {
        const Role role = role_of(before, i);
        if (role == Role::clearcoat || role == Role::sheen || role == Role::translucency) continue;
        if (edit.color) set_color(lobes[i], role, *edit.color);
        if (lobes[i].model.kind == LobeKind::diffuse) continue;
        if (edit.roughness) set_roughness(lobes[i], *edit.roughness);
        if (edit.ior) set_ior(lobes[i], role, *edit.ior);
    }
}

}  // namespace

MaterialEdit values_of(const Material& material) {
    if (material.boundary_only) return {};
    const Brightness glow = split_brightness(material.emission.factor);
    MaterialEdit values{
        .emission = glow.color, .emission_strength = glow.strength, .opacity = material.opacity.factor.x};
    if (material.choice) return values;

    const MetallicRoughness surface = standard_surface(material.lobes);
    values.color = glm::min(surface.base_color.factor, 1.0f);
    values.metallic = surface.metallic.factor.x;
    values.clearcoat = surface.clearcoat.factor.x;
    if (main_facets(material.lobes) != nullptr) values.roughness = surface.roughness.factor.x;
    if (find_lobe(material.lobes, {Role::specular, Role::solid}) != nullptr) values.ior = surface.ior;

    const auto is_full = [](const Input& weight) { return weight.texture == none && weight.factor.x >= 1; };
    if (is_full(surface.metallic)) return values;
    values.transmission = surface.transmission.factor.x;
    if (!surface.transmission.is_zero()) values.thin = !surface.solid;
    if (!surface.solid || !is_full(surface.transmission)) values.specular = surface.specular.factor.x;
    return values;
}

Material edited(Material material, const MaterialEdit& edit) {
    if (material.boundary_only) return material;
    material.emission.factor = rejoin_brightness(material.emission.factor, edit.emission, edit.emission_strength);
    set_factor(material.opacity, edit.opacity);
    if (material.choice) return material;

    if (rebuilds_lobes(edit)) material.lobes = rebuilt_lobes(material.lobes, edit);
    if (material.lobes.empty() && edit.color) material.lobes = matte_lobes(0);
    edit_in_place(material.lobes, edit);
    if (edit.transmission.value_or(0) > 0) material.sides = Sides::both;  // light must be able to leave again
    return material;
}

bool rebuilds_lobes(const MaterialEdit& edit) {
    return edit.metallic || edit.specular || edit.clearcoat || edit.transmission || edit.thin;
}

bool has_color_texture(const Material& material) { return color_of(material.lobes).texture != none; }

Brightness split_brightness(glm::vec3 light) {
    const float strength = std::max({light.x, light.y, light.z});
    return strength > 0 ? Brightness{light / strength, strength} : Brightness{};
}

glm::vec3 rejoin_brightness(glm::vec3 light, std::optional<glm::vec3> color, std::optional<float> strength) {
    if (!color && !strength) return light;
    const Brightness own = split_brightness(light);
    return color.value_or(own.color) * strength.value_or(own.strength);
}

}  // namespace tintype
