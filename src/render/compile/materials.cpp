#include "render/compile/materials.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "kernel/scattering/material.h"
#include "kernel/scattering/medium.h"
#include "render/compile/albedo_tables.h"
#include "render/compile/textures.h"

namespace tintype {
namespace {

static_assert(max_lobes == kernel::Bsdf::capacity);

/// Unset if a texture varies them.
std::optional<kernel::Microfacets> constant_facets(const Lobe& lobe) {
    const Input& roughness_v = lobe.roughness_v.value_or(lobe.roughness);
    for (const Input& input : {lobe.roughness, roughness_v, lobe.anisotropy}) {
        if (input.texture != none && !input.is_zero()) return std::nullopt;
    }
    return kernel::make_microfacets(lobe.model, {lobe.roughness.factor.x, roughness_v.factor.x},
                                    lobe.anisotropy.factor.x);
}

bool may_be_pane(const Lobe& lobe) {
    if (lobe.model.kind != LobeKind::thin_transmission) return false;
    const auto facets = constant_facets(lobe);
    return !facets || facets->polished();
}

kernel::LobeRecord compile_lobe(const Lobe& lobe, TextureCompiler& textures, AlbedoTables& tables) {
    kernel::LobeRecord record{
        .model = lobe.model,
        .table = tables.require(lobe.model, constant_facets(lobe), lobe.roughness_v || !lobe.anisotropy.is_zero()),
        .weight = textures.compile(lobe.weight),
        .color = textures.compile(lobe.color),
        .roughness = textures.compile(lobe.roughness),
        .roughness_v = textures.compile(lobe.roughness_v.value_or(0)),
        .anisotropy = textures.compile(lobe.anisotropy),
        .film_weight = textures.compile(lobe.film_weight),
        .film_thickness = textures.compile(lobe.film_thickness),
        .relief = textures.compile(lobe.relief.value_or(Relief{})),
        .tangent_map = textures.compile(lobe.tangent_map),
        .tangent_rotation = lobe.tangent_rotation,
        .has_roughness_v = lobe.roughness_v.has_value(),
        .has_relief = lobe.relief.has_value()};
    if (lobe.model.kind != LobeKind::reflection) {
        record.model.fresnel = Fresnel::dielectric;
        if (lobe.model.kind == LobeKind::refraction) record.first = textures.compile(lobe.transmission);
    } else if (lobe.model.fresnel == Fresnel::conductor) {
        record.first = textures.compile(lobe.eta);
        record.second = textures.compile(lobe.k);
    } else {
        record.first = textures.compile(lobe.f0);
    }
    return record;
}

bool disperses(const Lobe& lobe) { return lobe.model.kind == LobeKind::refraction && lobe.model.dispersion > 0; }

std::vector<kernel::MediumRecord> compile_media(const Scene& scene) {
    if (scene.media.size() > kernel::MediumStack::max_media) {
        throw Error({"", fmt::format("the scene has more than {} media", kernel::MediumStack::max_media),
                     "let objects share them"});
    }
    std::vector<kernel::MediumRecord> media;
    media.reserve(scene.media.size());
    for (const Medium& medium : scene.media) {
        media.push_back({.extinction = glm::min(medium.absorption + medium.scattering, kernel::far_away),
                         .scattering = glm::min(medium.scattering, kernel::far_away),
                         .anisotropy = std::clamp(medium.anisotropy, -0.999f, 0.999f)});
    }
    return media;
}

}  // namespace

std::vector<uint32_t> primitive_flags_of_materials(const Scene& scene) {
    std::vector<uint32_t> all;
    for (const Material& material : scene.materials) {
        uint32_t flags = 0;
        if (material.opacity.texture != none || material.opacity.factor.x < material.opacity_cutoff.value_or(1)) {
            flags |= kernel::Primitive::cut_out;
        }
        if (material.sides == Sides::culled) flags |= kernel::Primitive::culled;
        if (material.boundary_only || std::ranges::any_of(material.lobes, may_be_pane))
            flags |= kernel::Primitive::veil;
        if (material.choice)
            flags |= (all[material.choice->first] | all[material.choice->second]) & kernel::Primitive::veil;
        all.push_back(flags);
    }
    return all;
}

MaterialData compile_materials(const Scene& scene) {
    MaterialData data{.media = compile_media(scene)};
    TextureCompiler textures(scene, data);
    AlbedoTables tables;
    const std::vector<uint32_t> flags = primitive_flags_of_materials(scene);

    for (const Material& material : scene.materials) {
        if (material.lobes.size() > max_lobes) {
            throw Error({"", fmt::format("material \"{}\" has more than {} lobes", material.name, max_lobes), ""});
        }
        const MaterialChoice choice = material.choice.value_or(MaterialChoice{});
        data.materials.push_back({.first_lobe = static_cast<uint32_t>(data.lobes.size()),
                                  .lobe_count = static_cast<uint32_t>(material.lobes.size()),
                                  .first_choice = choice.first,
                                  .second_choice = choice.second,
                                  .choice_amount = textures.compile(choice.amount),
                                  .emission = textures.compile(material.emission),
                                  .opacity = textures.compile(material.opacity),
                                  .relief = textures.compile(material.relief),
                                  .opacity_cutoff = material.opacity_cutoff.value_or(-1),
                                  .sides = material.sides,
                                  .choice_by_side = choice.by_side,
                                  .emits_both_sides = material.emits_both_sides,
                                  .unlit = material.unlit,
                                  .boundary_only = material.boundary_only,
                                  .disperses = std::ranges::any_of(material.lobes, disperses),
                                  .veil = (flags[data.materials.size()] & kernel::Primitive::veil) != 0});
        for (const Lobe& lobe : material.lobes) data.lobes.push_back(compile_lobe(lobe, textures, tables));
    }
    data.albedo_tables = tables.integrate();
    return data;
}

}  // namespace tintype
