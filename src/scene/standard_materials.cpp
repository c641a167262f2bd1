#include "scene/standard_materials.h"

namespace tintype {
namespace {

Lobe microfacet_lobe(const MetallicRoughness& surface, LobeKind kind, const Input& weight) {
    return {.model = {.kind = kind, .ior = surface.ior, .film_ior = surface.iridescence_ior},
            .weight = weight,
            .roughness = surface.roughness,
            .anisotropy = surface.anisotropy,
            .tangent_map = surface.tangent_map,
            .tangent_rotation = surface.tangent_rotation,
            .film_weight = surface.iridescence,
            .film_thickness = surface.iridescence_thickness};
}

/// Drops the lobes that no light reaches.
std::vector<Lobe> prune(const std::vector<Lobe>& stack) {
    std::vector<Lobe> kept;
    for (const Lobe& lobe : stack) {
        if (lobe.weight.is_zero()) continue;
        kept.push_back(lobe);
        if (lobe.model.cover == Cover::opaque && lobe.weight.texture == none && lobe.weight.factor.x >= 1) break;
    }
    return kept;
}

}  // namespace

float head_on_reflectance(float ior) { return (ior - 1) * (ior - 1) / ((ior + 1) * (ior + 1)); }

std::vector<Lobe> matte_lobes(const Input& color) { return {{.color = color}}; }

std::vector<Lobe> glass_lobes(float ior, const Input& roughness, const Input& tint) {
    return {{.model = {.kind = LobeKind::refraction, .ior = ior}, .transmission = tint, .roughness = roughness}};
}

std::vector<Lobe> metallic_roughness_lobes(const MetallicRoughness& surface) {
    const Lobe clearcoat{.model = {.kind = LobeKind::reflection, .cover = Cover::coat},
                         .weight = surface.clearcoat,
                         .f0 = head_on_reflectance(1.5f),
                         .roughness = surface.clearcoat_roughness,
                         .relief = surface.clearcoat_relief};
    const Lobe sheen{.model = {.kind = LobeKind::sheen, .cover = Cover::coat},
                     .weight = surface.sheen_color.is_zero() ? 0.0f : 1.0f,
                     .color = surface.sheen_color,
                     .roughness = surface.sheen_roughness};

    Lobe metal = microfacet_lobe(surface, LobeKind::reflection, surface.metallic);
    metal.f0 = surface.base_color;

    // A solid reflects by itself, so that light inside it is totally reflected where it should be.
    Lobe solid = microfacet_lobe(surface, LobeKind::refraction, surface.solid ? surface.transmission : 0);
    solid.model.dispersion = surface.dispersion;
    solid.transmission = surface.base_color;

    Lobe specular = microfacet_lobe(surface, LobeKind::reflection, surface.specular);
    specular.model.cover = Cover::coat;
    specular.f0 = {surface.specular_color.factor * head_on_reflectance(surface.ior), surface.specular_color.texture};

    Lobe sheet = microfacet_lobe(surface, LobeKind::thin_transmission, surface.solid ? 0 : surface.transmission);
    sheet.color = surface.base_color;

    const Lobe translucency{.model = {.kind = LobeKind::diffuse_transmission},
                            .weight = surface.diffuse_transmission,
                            .color = surface.diffuse_transmission_color};
    return prune({clearcoat, sheen, metal, solid, specular, sheet, translucency, {.color = surface.base_color}});
}

}  // namespace tintype
