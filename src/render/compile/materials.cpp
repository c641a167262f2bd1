#include "render/compile/materials.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "kernel/materials/features.h"
#include "kernel/media/medium.h"
#include "render/compile/albedo_tables.h"
#include "render/compile/textures.h"
#include "scene/geometry/solids.h"

namespace tintype {
namespace {

/// Unset if a texture varies them.
std::optional<kernel::Microfacets> constant_facets(const Lobe& lobe) {
    const Input& roughness_v = lobe.roughness_v.value_or(lobe.roughness);
    for (const Input& input : {lobe.roughness, roughness_v, lobe.anisotropy}) {
        if (!is_constant(input)) return std::nullopt;
    }
    return kernel::make_microfacets(lobe.model, {lobe.roughness.factor.x, roughness_v.factor.x},
                                    lobe.anisotropy.factor.x);
}

bool may_be_pane(const Lobe& lobe) {
    if (lobe.model.kind != LobeKind::thin_transmission) return false;
    const auto facets = constant_facets(lobe);
    return !facets || facets->specular();
}

bool can_be_specular(const Lobe& lobe) {
    return kernel::ask_lobe(lobe.model.kind,
                            []<class Kind>(std::type_identity<Kind>) { return Kind::can_be_specular; });
}

bool transmits(const Lobe& lobe) {
    return kernel::ask_lobe(lobe.model.kind, []<class Kind>(std::type_identity<Kind>) { return Kind::transmits; });
}

bool may_spread(const Lobe& lobe) {
    const auto facets = constant_facets(lobe);
    return !can_be_specular(lobe) || !facets || !facets->specular();
}

bool may_be_rough(const Lobe& lobe) {
    const auto facets = constant_facets(lobe);
    return !can_be_specular(lobe) || !facets || kernel::width_of(*facets) > kernel::widest_sharp_alpha;
}

/// A smooth pane is sharp, but does not turn light.
bool may_cast_caustics(const Lobe& lobe) {
    const auto facets = constant_facets(lobe);
    if (!can_be_specular(lobe) || !facets) return can_be_specular(lobe);
    const float widest = transmits(lobe) ? kernel::widest_frosted_alpha : kernel::widest_sharp_alpha;
    return kernel::width_of(*facets) <= widest && !may_be_pane(lobe);
}

bool may_be_rough_glass(const Lobe& lobe) { return can_be_specular(lobe) && transmits(lobe) && may_be_rough(lobe); }

bool is_polished(const Lobe& lobe) { return !may_spread(lobe) && !may_be_pane(lobe); }

bool may_be_smooth_glass(const Lobe& lobe) {
    const auto facets = constant_facets(lobe);
    return lobe.model.kind == LobeKind::refraction && (!facets || facets->specular());
}

bool is_black_matte(const Lobe& lobe) { return lobe.model.kind == LobeKind::diffuse && lobe.color.is_zero(); }

bool is_anisotropic(const Lobe& lobe) { return lobe.roughness_v || !lobe.anisotropy.is_zero(); }

bool tilts(const Relief& relief) { return relief.normal_map != none || !is_constant(relief.height); }

/// A texture is taken to be mid-grey.
float typical(const Input& input) { return kernel::mean_of(input.factor) * (is_constant(input) ? 1 : 0.4f); }

float typical_albedo(const Lobe& lobe) {
    return kernel::ask_lobe(lobe.model.kind, [&]<class Kind>(std::type_identity<Kind>) {
        return Kind::typical_albedo(lobe.model, {typical(lobe.color), typical(lobe.transmission), typical(lobe.f0)});
    });
}

/// The same for a stack of lobes.
float typical_albedo(std::span<const Lobe> lobes) {
    if (lobes.empty()) return 0;
    const Lobe& top = lobes.front();
    const float weight = is_constant(top.weight) ? top.weight.factor.x : std::min(0.5f, top.weight.factor.x / 2);
    const float own = weight * typical_albedo(top);
    const float passed = top.model.cover == Cover::opaque ? 1 - weight
                         : top.model.cover == Cover::coat ? std::max(0.05f, 1 - own)
                                                          : 1;
    return own + std::max(0.0f, passed) * typical_albedo(lobes.subspan(1));
}

kernel::LobeRecord compile_lobe(const Lobe& lobe, std::span<const Lobe> below, TextureCompiler& textures,
                                AlbedoTables& tables) {
    return {.header = {.model = lobe.model,
                       .table = tables.require(lobe.model, constant_facets(lobe), is_anisotropic(lobe)),
                       .albedo_below = typical_albedo(below),
                       .tangent_rotation = lobe.tangent_rotation,
                       .has_roughness_v = lobe.roughness_v.has_value(),
                       .has_relief = lobe.relief.has_value(),
                       .is_anisotropic = is_anisotropic(lobe),
                       .has_film = !lobe.film_weight.is_zero()},
            .weight = textures.input(lobe.weight),
            .color = textures.input(lobe.color),
            .transmission = textures.input(lobe.transmission),
            .f0 = textures.input(lobe.f0),
            .eta = textures.input(lobe.eta),
            .k = textures.input(lobe.k),
            .roughness = textures.input(lobe.roughness),
            .roughness_v = textures.input(lobe.roughness_v.value_or(0)),
            .anisotropy = textures.input(lobe.anisotropy),
            .tangent_map = textures.input({1, lobe.tangent_map}),
            .film_weight = textures.input(lobe.film_weight),
            .film_thickness = textures.input(lobe.film_thickness),
            .relief = textures.relief(lobe.relief.value_or(Relief{}))};
}

bool disperses(const Lobe& lobe) { return lobe.model.kind == LobeKind::refraction && lobe.model.dispersion > 0; }

/// Without those of the materials that it chooses between, since only the kernel that has everything chooses.
uint32_t features_of(const Material& material, bool needs_tangents) {
    using Features = kernel::SurfaceFeatures;
    uint32_t features = (needs_tangents ? Features::tangents : 0) | (material.choice ? Features::choice : 0);
    for (const Lobe& lobe : material.lobes) {
        features |= 1U << static_cast<int>(lobe.model.kind);
        if (is_anisotropic(lobe)) features |= Features::anisotropy;
        if (lobe.model.distribution == Distribution::beckmann) features |= Features::beckmann;
        if (!lobe.film_weight.is_zero()) features |= Features::thin_film;
        if (disperses(lobe)) features |= Features::dispersion;
    }
    return features;
}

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
    for (const Object& object : scene.objects) {
        const MediumId outside = object.media ? object.media->outside.value_or(none) : none;
        if (outside != none) media[outside].may_be_endless = true;
    }
    if (scene.camera_medium.value_or(none) != none) media[*scene.camera_medium].may_be_endless = true;
    return media;
}

void add_material(MaterialData& data, const Material& material, const MaterialTraits& traits,
                  TextureCompiler& textures) {
    if (material.lobes.size() > max_lobes) {
        throw Error({"", fmt::format("there are more than {} lobes", max_lobes), "use fewer layers"});
    }
    const MaterialChoice choice = material.choice.value_or(MaterialChoice{});
    const std::span lobes(material.lobes);
    const auto first_lobe = static_cast<uint32_t>(data.lobes.size());
    textures.begin_material();
    for (size_t i = 0; i < lobes.size(); ++i)
        data.lobes.push_back(compile_lobe(lobes[i], lobes.subspan(i + 1), textures, data.albedos));
    const kernel::ReliefRecord relief = textures.relief(material.relief);
    const bool transparent = (traits.flags & kernel::ObjectFlags::transparent) != 0;

    data.materials.push_back({.first_lobe = first_lobe,
                              .lobe_count = static_cast<uint32_t>(lobes.size()),
                              .first_slot = textures.slots().first,
                              .slot_count = textures.slots().count,
                              .first_choice = choice.first,
                              .second_choice = choice.second,
                              .opacity_cutoff = material.opacity_cutoff.value_or(-1),
                              .sides = material.sides,
                              .choice_by_side = choice.by_side,
                              .emits_both_sides = material.emits_both_sides,
                              .unlit = material.unlit,
                              .boundary_only = material.boundary_only,
                              .disperses = std::ranges::any_of(lobes, disperses),
                              .transparent = transparent,
                              .free_panes = transparent && material.free_panes,
                              .scatters = material.choice || !std::ranges::all_of(lobes, is_black_matte),
                              .spreads = std::ranges::any_of(lobes, may_spread),
                              .transmits = std::ranges::any_of(lobes, transmits),
                              .gathers = traits.gathers,
                              .choice_amount = textures.value(choice.amount),
                              .emission = textures.value(material.emission),
                              .opacity = textures.value(material.opacity),
                              .relief = relief});
}

/// Without those of the materials that it chooses between.
MaterialTraits own_traits(const Material& material) {
    using kernel::ObjectFlags, kernel::Precedence;
    const auto any_lobe = [&](const auto& test) { return std::ranges::any_of(material.lobes, test); };
    const auto is_oriented = [](const Lobe& lobe) {
        return is_anisotropic(lobe) || (lobe.relief && tilts(*lobe.relief));
    };
    const bool is_pane = any_lobe(may_be_pane);
    return {.flags = (is_cut_out(material) ? ObjectFlags::cut_out : 0) |
                     (material.sides == Sides::culled ? ObjectFlags::culled : 0) |
                     (material.boundary_only || is_pane ? ObjectFlags::transparent : 0) |
                     (material.unlit ? ObjectFlags::unlit : 0),
            .precedence = material.boundary_only ? Precedence::boundary
                          : refracts(material)   ? Precedence::glass
                          : is_pane              ? Precedence::pane
                          : is_cut_out(material) ? Precedence::decal
                                                 : Precedence::opaque,
            .oriented = tilts(material.relief) || any_lobe(is_oriented),
            .gathers = any_lobe(may_be_rough),
            .casts_caustics = any_lobe(may_cast_caustics),
            .is_rough_glass = any_lobe(may_be_rough_glass),
            .is_polished = any_lobe(is_polished),
            .is_smooth_glass = any_lobe(may_be_smooth_glass) && !is_pane && !is_cut_out(material)};
}

}  // namespace

std::vector<MaterialTraits> traits_of_materials(const Scene& scene) {
    std::vector<MaterialTraits> all;
    for (const Material& material : scene.materials) {
        MaterialTraits traits = own_traits(material);
        if (material.choice) {
            for (const MaterialTraits& chosen : {all[material.choice->first], all[material.choice->second]}) {
                traits.flags |= chosen.flags & kernel::ObjectFlags::transparent;
                traits.oriented |= chosen.oriented;
                traits.gathers |= chosen.gathers;
                traits.casts_caustics |= chosen.casts_caustics;
                traits.is_rough_glass |= chosen.is_rough_glass;
                traits.is_polished |= chosen.is_polished;
            }
        }
        all.push_back(traits);
    }
    return all;
}

MaterialData compile_materials(const Scene& scene, const AlbedoTables& earlier) {
    MaterialData data{.media = compile_media(scene)};
    TextureCompiler textures(scene, data);
    const std::vector<MaterialTraits> traits = traits_of_materials(scene);
    for (const Material& material : scene.materials) {
        data.features.push_back(features_of(material, traits[data.materials.size()].oriented));
        try {
            add_material(data, material, traits[data.materials.size()], textures);
        } catch (const Error& error) {
            const std::string name =
                material.name.empty() ? std::to_string(data.materials.size()) : '"' + material.name + '"';
            throw Error({"", fmt::format("in the material {}, {}", name, error.problem().cause), error.problem().fix});
        }
    }
    data.albedo_tables = data.albedos.integrate(earlier);
    return data;
}

}  // namespace tintype
