#include "scene/edit/material_edits.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include <glm/trigonometric.hpp>
#include <utility>
#include "scene/presets.h"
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

/// Lays an edit's textures over a material's.
class Retexturing {
public:
    Retexturing(const MaterialEdit& edit, const TexturePlacer& place) : edit_(edit), place_(place) {}

    void apply(std::string_view map_key, TextureId& texture) const {
        const auto entry = edit_.textures.find(map_key);
        if (entry == edit_.textures.end()) return;
        const auto parameter = std::ranges::find(material_parameters(), map_key, &MaterialParameter::map_key);
        texture = entry->second && place_ ? place_(entry->second, *parameter) : none;
    }

    /// A first normal map has green up, whereas v runs down.
    void apply(std::string_view map_key, Relief& relief, std::optional<float> strength) const {
        const bool had_one = relief.normal_map != none;
        apply(map_key, relief.normal_map);
        if (!had_one && relief.normal_map != none) relief.normal_scale = {1, -1};
        if (strength) relief.normal_scale = *strength * glm::sign(relief.normal_scale);
    }

private:
    const MaterialEdit& edit_;
    const TexturePlacer& place_;
};

std::vector<Lobe> rebuilt_lobes(MetallicRoughness surface, const MaterialEdit& edit, const Retexturing& textures) {
    for (const MaterialParameter& parameter : material_parameters()) {
        if (parameter.input != nullptr) textures.apply(parameter.map_key, (surface.*parameter.input).texture);
        if (!parameter.is_set(edit) || parameter.keeps_model) continue;
        if (parameter.input != nullptr) (surface.*parameter.input).factor = parameter.value_in(edit);
        if (parameter.constant != nullptr) surface.*parameter.constant = parameter.value_in(edit).x;
    }
    textures.apply("clearcoat_normal_map", surface.clearcoat_relief, edit.clearcoat_normal_strength);
    textures.apply("anisotropy_map", surface.tangent_map);
    if (edit.anisotropy_rotation) surface.tangent_rotation = glm::radians(*edit.anisotropy_rotation);
    if (edit.thin) surface.solid = !*edit.thin;
    return metallic_roughness_lobes(surface);
}

void start_from_preset(Material& material, const MaterialPreset& preset) {
    if (std::exchange(material.unlit, false)) material.emission = 0;
    material.lobes = metallic_roughness_lobes(preset.surface);
    material.choice.reset();
    material.sides = Sides::both;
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
    const auto note = [&](std::string_view map_key, TextureId texture) {
        if (texture != none) values.textures.emplace(map_key, nullptr);
    };
    note("emission", material.emission.texture);
    note("opacity", material.opacity.texture);
    if (material.choice) return values;

    MetallicRoughness surface = standard_surface(material.lobes);
    surface.base_color.factor = glm::min(surface.base_color.factor, 1.0f);
    for (const MaterialParameter& parameter : material_parameters()) {
        if (parameter.constant != nullptr) values.*parameter.number = surface.*parameter.constant;
        if (parameter.input == nullptr) continue;
        const Input& input = surface.*parameter.input;
        note(parameter.map_key, input.texture);
        if (parameter.number != nullptr) values.*parameter.number = input.factor.x;
        if (parameter.color != nullptr) values.*parameter.color = input.factor;
    }
    values.thin = !surface.solid;
    values.anisotropy_rotation = glm::degrees(surface.tangent_rotation);
    values.normal_strength = std::abs(material.relief.normal_scale.x);
    values.clearcoat_normal_strength = std::abs(surface.clearcoat_relief.normal_scale.x);
    values.bump_height = material.relief.height.factor.x;
    note("anisotropy_map", surface.tangent_map);
    note("normal_map", material.relief.normal_map);
    note("clearcoat_normal_map", surface.clearcoat_relief.normal_map);
    note("bump_map", material.relief.height.texture);
    return values;
}

Material edited(Material material, const MaterialEdit& edit, const TexturePlacer& place) {
    if (material.boundary_only) return material;
    const MaterialPreset* preset = edit.preset.empty() ? nullptr : &preset_named(edit.preset);
    if (preset != nullptr) start_from_preset(material, *preset);
    const Retexturing textures(edit, place);
    material.emission.factor = rejoin_brightness(material.emission.factor, edit.emission, edit.emission_strength);
    set_factor(material.opacity, edit.opacity);
    textures.apply("emission", material.emission.texture);
    textures.apply("opacity", material.opacity.texture);
    if (material.choice) return material;

    textures.apply("normal_map", material.relief, edit.normal_strength);
    textures.apply("bump_map", material.relief.height.texture);
    set_factor(material.relief.height, edit.bump_height);
    if (rebuilds_lobes(edit))
        material.lobes =
            rebuilt_lobes(preset != nullptr ? preset->surface : standard_surface(material.lobes), edit, textures);
    if (material.lobes.empty() && edit.color) material.lobes = matte_lobes(0);
    edit_in_place(material.lobes, edit);
    // Light must be able to leave again.
    if (edit.transmission.value_or(0) > 0 || edit.diffuse_transmission.value_or(0) > 0) material.sides = Sides::both;
    return material;
}

bool rebuilds_lobes(const MaterialEdit& edit) {
    return edit.thin || std::ranges::any_of(material_parameters(), [&](const MaterialParameter& parameter) {
               const bool is_in_a_lobe = parameter.input != nullptr || !parameter.keeps_model;
               return (parameter.is_set(edit) && !parameter.keeps_model) ||
                      (is_in_a_lobe && edit.textures.contains(parameter.map_key));
           });
}

void recolor(MaterialEdit& edit, const MaterialEdit& own, glm::vec3 color) {
    const float strength = split_brightness(own.sheen.value_or(glm::vec3(0))).strength;
    const auto sheen_for = [&](glm::vec3 base) {
        return strength * glm::mix(split_brightness(base).color, glm::vec3(1), 0.1f);
    };
    if (strength > 0 && (!edit.sheen || (edit.color && edit.sheen == sheen_for(*edit.color))))
        edit.sheen = sheen_for(color);
    edit.color = color;
}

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
