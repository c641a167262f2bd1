#include "import/pbrt/materials.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/exponential.hpp>

#include "import/pbrt/media.h"
#include "import/spectra.h"
#include "scene/standard_materials.h"

namespace tintype::pbrt {
namespace {

constexpr size_t max_mix_depth = 16;

std::vector<double> key_of(MaterialId plain, const Finish& finish) {
    std::vector<double> key{static_cast<double>(plain), finish.emits_both_sides ? 1.0 : 0.0};
    for (const Input& input : {finish.opacity, finish.emission, finish.displacement}) {
        key.insert(key.end(), {input.factor.x, input.factor.y, input.factor.z, static_cast<double>(input.texture)});
    }
    return key;
}

}  // namespace

MaterialId Materials::find(const Appearance& appearance, const Finish& finish) {
    const MaterialId plain = appearance.material ? find_plain(*appearance.material, appearance.material->type)
                                                 : find_named(appearance.material_name);
    const std::vector<double> key = key_of(plain, finish);
    if (key == key_of(plain, {})) return plain;
    if (const auto found = finished_.find(key); found != finished_.end()) return found->second;

    Material material = context_.scene.materials[plain];
    material.opacity = finish.opacity;
    if (!finish.displacement.is_zero()) material.relief.height = finish.displacement;
    if (!finish.emission.is_zero()) {
        const std::string where = appearance.area_light->where.text();
        if (material.boundary_only) {
            context_.warnings.add({where, "as in pbrt, a shape with the interface material does not emit", ""});
        } else {
            material.emission = finish.emission;
            material.emits_both_sides = finish.emits_both_sides;
        }
        if (finish.opacity.is_zero()) {
            context_.warnings.add({where, "an area light with an alpha of 0 blocks no light, but can be seen", ""});
            material = {.name = material.name,
                        .lobes = thin_dielectric_lobes(1),
                        .emission = material.emission,
                        .emits_both_sides = material.emits_both_sides};
        }
    }
    return finished_[key] = add(context_.scene.materials, std::move(material));
}

MaterialId Materials::find_named(const Reference& reference) {
    return find_plain(resolve(description_.materials, reference, "material"), reference.name);
}

MaterialId Materials::find_plain(const Entity& entity, const std::string& name) {
    if (const auto found = made_.find(&entity); found != made_.end()) return found->second;
    if (!being_made_.insert(&entity).second || being_made_.size() > max_mix_depth) {
        throw Error(
            entity.problem(fmt::format("mixes itself, or lies more than {} deep", max_mix_depth), "simplify it"));
    }
    Material material = make(entity);
    material.name = name;
    entity.warn_of_unused(context_.warnings);
    being_made_.erase(&entity);
    return made_[&entity] = add(context_.scene.materials, std::move(material));
}

Material Materials::make(const Entity& entity) {
    if (entity.type == "interface" || entity.type == "none" || entity.type.empty()) return {.boundary_only = true};
    if (entity.type == "mix") return {.choice = read_choice(entity)};
    if (entity.type == "thindielectric") context_.warnings.note(Correction::pbrt_light_through_panes);
    return {.lobes = read_lobes(entity), .relief = read_relief(entity)};
}

MaterialChoice Materials::read_choice(const Entity& entity) {
    const Parameter* names = entity.find("materials");
    if (names == nullptr || names->strings.size() != 2) {
        throw Error(entity.problem("needs two materials", R"(add "string materials" ["first" "second"])"));
    }
    MaterialChoice choice{find_named({names->strings[0], names->where}), find_named({names->strings[1], names->where}),
                          textures_.scalar(entity, "amount", 0.5f)};
    if (context_.scene.materials[choice.first].boundary_only || context_.scene.materials[choice.second].boundary_only) {
        throw Error(entity.problem("cannot hold the interface material", "give the shape an alpha instead"));
    }
    return choice;
}

Relief Materials::read_relief(const Entity& entity) {
    const Input height = textures_.scalar(entity, "displacement", 0);
    const TextureId normal_map = textures_.image_file(entity, "normalmap", Texels::data, Wrap::repeat);
    if (normal_map != none) return {.normal_map = normal_map};
    return {.height = height.texture != none ? height : Input()};
}

std::vector<Lobe> Materials::read_lobes(const Entity& entity) {
    if (entity.type == "diffuse") return matte_lobes(textures_.reflectance(entity, "reflectance", 0.5f));
    if (entity.type == "thindielectric") return thin_dielectric_lobes(read_index(entity).ior);
    if (entity.type == "dielectric") {
        const RefractiveIndex index = read_index(entity);
        return {dielectric_lobe(index.ior, index.dispersion, read_roughness(entity))};
    }
    if (entity.type == "conductor") {
        const Metal metal = read_metal(entity);
        return {conductor_lobe(metal, read_roughness(entity))};
    }
    if (entity.type == "diffusetransmission") {
        const auto scale = static_cast<float>(entity.number("scale", 1, not_negative));
        const Input reflectance = textures_.reflectance(entity, "reflectance", 0.25f, scale);
        return diffuse_transmission_lobes(reflectance, textures_.reflectance(entity, "transmittance", 0.25f, scale));
    }
    if (entity.type == "coateddiffuse") {
        const Coat coat = read_coat(entity);
        return coated_diffuse_lobes(coat, textures_.reflectance(entity, "reflectance", 0.5f));
    }
    if (entity.type == "coatedconductor") {
        context_.warnings.add(entity.problem("is approximated by two lobes"));
        const Coat coat = read_coat(entity, "interface.");
        const Metal metal = read_metal(entity, "conductor.");
        return coated_conductor_lobes(coat, metal, read_roughness(entity, "conductor."));
    }
    return read_stand_in(entity);
}

std::vector<Lobe> Materials::read_stand_in(const Entity& entity) {
    Coat coat{.roughness = {0.1f}, .thickness = 0};
    Input color = 0.5f;
    if (entity.type == "subsurface") {
        coat = {.ior = entity.has("eta") ? read_index(entity).ior : 1.33f,
                .roughness = read_roughness(entity),
                .thickness = 0,
                .max_depth = 100};
        color = subsurface_color(entity);
    } else if (entity.type == "hair") {
        color = hair_color(entity);
    } else if (entity.type != "measured") {
        throw entity.unknown_type({"diffuse", "coateddiffuse", "conductor", "coatedconductor", "dielectric",
                                   "thindielectric", "diffusetransmission", "mix", "interface", "subsurface", "hair",
                                   "measured"});
    }
    context_.warnings.add(entity.problem("is replaced by a coated diffuse one"));
    entity.ignore_rest();
    return coated_diffuse_lobes(coat, color);
}

/// The reflectance of a deep slab, by the dipole of Jensen et al. (2001) with no change of index: the coat adds that.
Input Materials::subsurface_color(const Entity& entity) {
    if (entity.has("reflectance")) return textures_.reflectance(entity, "reflectance", 0.5f);
    const std::optional<Medium> medium = preset_medium(entity.text("name", "Wholemilk"));
    if (!medium) throw entity.find("name")->error("is not one of pbrt's measured media", "use one such as Skin1");
    const glm::vec3 absorption = glm::max(textures_.color(entity, "sigma_a", medium->absorption).factor, 0.0f);
    const glm::vec3 scattering = glm::max(textures_.color(entity, "sigma_s", medium->scattering).factor, 0.0f) *
                                 static_cast<float>(1 - entity.number("g", 0, {-1, 1}));
    const glm::vec3 albedo = scattering / glm::max(scattering + absorption, FLT_MIN);
    const glm::vec3 decay = glm::sqrt(3.0f * (1.0f - albedo));
    return albedo / 2.0f * (1.0f + glm::exp(-4 / 3.0f * decay)) * glm::exp(-decay);
}

/// Melanin's absorption is from d'Eon et al. (2011), and the colour that absorption gives from Chiang et al. (2016).
Input Materials::hair_color(const Entity& entity) {
    for (const std::string_view name : {"reflectance", "color"}) {
        if (entity.has(name)) return textures_.reflectance(entity, name, 0.5f);
    }
    const float brown = entity.has("pheomelanin") ? 0 : 1.3f;
    const glm::vec3 melanin = textures_.scalar(entity, "eumelanin", brown).factor * glm::vec3(0.419f, 0.697f, 1.37f) +
                              textures_.scalar(entity, "pheomelanin", 0).factor * glm::vec3(0.187f, 0.4f, 1.05f);
    return glm::exp(-5.89f * glm::sqrt(glm::max(textures_.color(entity, "sigma_a", melanin).factor, 0.0f)));
}

RefractiveIndex Materials::read_index(const Entity& entity, const std::string& prefix) {
    const Parameter* eta = entity.find(prefix + "eta");
    if (eta == nullptr) return {};
    if (eta->type != ValueType::texture) return refractive_index(*eta, context_);
    context_.warnings.add(entity.problem("cannot have a textured index, and gets 1.5"));
    return {};
}

Roughness Materials::read_roughness(const Entity& entity, const std::string& prefix) {
    const auto read = [&](const char* name, const Input& fallback) {
        Input input = textures_.scalar(entity, prefix + name, fallback);
        if (input.factor.x < 0) throw entity.find(prefix + name)->error("is negative", "use 0 for a perfect polish");
        input.factor = glm::min(input.factor, 1e4f);
        return input;
    };
    const Input both = read("roughness", 0), u = read("uroughness", both), v = read("vroughness", both);
    const bool isotropic = u.factor == v.factor && u.texture == v.texture;
    return {u, isotropic ? std::nullopt : std::optional(v), entity.flag("remaproughness", true)};
}

Metal Materials::read_metal(const Entity& entity, const std::string& prefix) {
    if (entity.has("reflectance")) return {.reflectance = textures_.reflectance(entity, "reflectance", 1)};
    return {textures_.color(entity, prefix + "eta", glm::vec3(*metal_spectrum("metal-Cu-eta"))),
            textures_.color(entity, prefix + "k", glm::vec3(*metal_spectrum("metal-Cu-k")))};
}

Coat Materials::read_coat(const Entity& entity, const std::string& prefix) {
    entity.ignore({"nsamples", "g"});
    Input thickness = textures_.scalar(entity, "thickness", 0.01f);
    if (thickness.texture != none) {
        context_.warnings.add(entity.problem("cannot have a textured thickness, and gets 0.01"));
        thickness = 0.01f;
    }
    if (const Input albedo = textures_.color(entity, "albedo", 0); !albedo.is_zero()) {
        context_.warnings.add(entity.problem("has a coat that absorbs as asked, but does not scatter"));
        thickness.factor *= 1 - std::clamp(luminance_of(albedo.factor), 0.0, 1.0);
    }
    return {.ior = read_index(entity, prefix).ior,
            .roughness = read_roughness(entity, prefix),
            .thickness = std::max(thickness.factor.x, 0.0f),
            .max_depth = entity.integer("maxdepth", 10)};
}

}  // namespace tintype::pbrt
