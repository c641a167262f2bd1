#include "import/toml/materials.h"

#include <fmt/core.h>

#include <glm/exponential.hpp>
#include <glm/trigonometric.hpp>

#include "scene/standard_materials.h"

namespace tintype::native {
namespace {

enum class MaterialType { standard, matte, glass };
constexpr auto type_names = std::to_array<std::string_view>({"standard", "matte", "glass"});

constexpr float default_color = 0.8f;
constexpr Range roughness_range{0, 1, "use a value from 0 (mirror) to 1 (matte)"};
constexpr Range color_range{0, 1, "use values from 0 to 1, or \"#rrggbb\""};
constexpr Range ior_range{1, 10, "use a value from 1 to 10: water is 1.33, glass 1.5 and diamond 2.42"};
constexpr Range dispersion_range{0, 10, "use 20 / the Abbe number: crown glass is 0.33 and dense flint 0.7"};

/// Normal maps have green pointing up the image, whereas v runs down it.
Relief read_normal_map(Table& table, TextureReader& textures, std::string_view map, std::string_view strength) {
    return {.normal_map = textures.vectors(table, map),
            .normal_scale = glm::vec2(1, -1) * static_cast<float>(table.number(strength, 1))};
}

std::vector<Lobe> read_standard(Table& table, TextureReader& textures) {
    const MetallicRoughness usual;
    return metallic_roughness_lobes({
        .base_color = textures.color(table, "color", default_color, color_range),
        .metallic = textures.scalar(table, "metallic", 0),
        .roughness = textures.scalar(table, "roughness", 0.5f, roughness_range),
        .ior = static_cast<float>(table.number("ior", usual.ior, ior_range)),
        .specular = textures.scalar(table, "specular", 1),
        .specular_color = textures.color(table, "specular_color", 1, color_range),
        .transmission = textures.scalar(table, "transmission", 0),
        .solid = !table.boolean("thin", false),
        .dispersion = static_cast<float>(table.number("dispersion", 0, dispersion_range)),
        .diffuse_transmission = textures.scalar(table, "diffuse_transmission", 0),
        .diffuse_transmission_color = textures.color(table, "diffuse_transmission_color", 1, color_range),
        .clearcoat = textures.scalar(table, "clearcoat", 0),
        .clearcoat_roughness = textures.scalar(table, "clearcoat_roughness", 0, roughness_range),
        .clearcoat_relief = read_normal_map(table, textures, "clearcoat_normal_map", "clearcoat_normal_strength"),
        .sheen_color = textures.color(table, "sheen", 0, color_range),
        .sheen_roughness = textures.scalar(table, "sheen_roughness", 0.5f),
        .anisotropy = textures.scalar(table, "anisotropy", 0),
        .tangent_map = textures.vectors(table, "anisotropy_map"),
        .tangent_rotation = static_cast<float>(glm::radians(table.number("anisotropy_rotation", 0))),
        .iridescence = textures.scalar(table, "iridescence", 0),
        .iridescence_thickness =
            textures.scalar(table, "iridescence_thickness", 400, {0, 1e4, "use nanometres, from 0 to 10000"}),
        .iridescence_ior = static_cast<float>(table.number("iridescence_ior", usual.iridescence_ior, ior_range)),
    });
}

std::vector<Lobe> read_glass(Table& table, TextureReader& textures) {
    const Input tint = textures.color(table, "color", 1, color_range);
    const Input roughness = textures.scalar(table, "roughness", 0, roughness_range);
    std::vector<Lobe> lobes = glass_lobes(table.number("ior", 1.5, ior_range), roughness, tint);
    lobes.front().model.dispersion = table.number("dispersion", 0, dispersion_range);
    return lobes;
}

Material read_material(const Value& value, std::string name, TextureReader& textures) {
    Table table(value, "a material");
    const Value* type_name = table.find("type");
    const MaterialType type = type_name != nullptr ? type_name->as<MaterialType>(type_names) : MaterialType::standard;
    table.set_subject(fmt::format("a {} material", type_names[static_cast<int>(type)]));

    Material material{.name = std::move(name)};
    switch (type) {
        case MaterialType::standard: material.lobes = read_standard(table, textures); break;
        case MaterialType::glass: material.lobes = read_glass(table, textures); break;
        case MaterialType::matte:
            material.lobes = matte_lobes(textures.color(table, "color", default_color, color_range));
            break;
    }
    material.emission = textures.color(table, "emission", 0, not_negative);
    material.emission.factor *= table.number("emission_strength", 1, not_negative);
    material.emits_both_sides = table.boolean("emission_both_sides", false);
    material.light_group = table.text("light_group", "");
    material.opacity = textures.scalar(table, "opacity", 1);
    if (const Value* cutoff = table.find("opacity_cutoff")) material.opacity_cutoff = cutoff->number(fraction);

    material.relief = read_normal_map(table, textures, "normal_map", "normal_strength");
    if (const Input bump = textures.scalar(table, "bump_map", 0); table.find("bump_map") != nullptr) {
        material.relief.height = {bump.factor * static_cast<float>(table.require("bump_height").number()),
                                  bump.texture};
    }
    table.finish();
    return material;
}

Medium read_medium(const Value& value, std::string name) {
    Table table(value, "a medium");
    table.exclude("absorption", "color");
    Medium medium{.name = std::move(name),
                  .absorption = table.color("absorption", glm::vec3(0), not_negative),
                  .scattering = table.color("scattering", glm::vec3(0), not_negative),
                  .anisotropy = static_cast<float>(table.number(
                      "anisotropy", 0, {-0.99, 0.99, "use a value from -0.99 (backwards) to 0.99 (forwards)"}))};
    if (const Value* color = table.find("color")) {
        const glm::vec3 surviving = glm::max(color->color(color_range), 1e-6f);
        medium.absorption = glm::log(1.0f / surviving) / static_cast<float>(table.number("distance", 1, positive));
    }
    table.finish();
    return medium;
}

uint32_t look_up(const Value& name, const std::map<std::string, uint32_t>& defined) {
    if (const auto found = defined.find(name.text()); found != defined.end()) return found->second;
    std::vector<std::string_view> names;
    names.reserve(defined.size());
    for (const auto& entry : defined) names.emplace_back(entry.first);
    throw name.error(
        fmt::format("there is no {} named \"{}\"", name.key, name.string),
        names.empty() ? fmt::format("define it under [{}.{}]", name.key, name.string) : suggest(name.string, names));
}

/// Catches [material] and [[material]], which lack the name.
std::span<const Value> named_tables(const Value& named) {
    const Value* stray = named.kind != Value::Kind::table ? &named : nullptr;
    for (const Value& entry : named.children) {
        if (stray == nullptr && entry.kind != Value::Kind::table) stray = &entry;
    }
    if (stray == nullptr) return named.children;
    throw stray->error(fmt::format("this {} has no name", named.key),
                       fmt::format("start it with [{}.NAME]", named.key));
}

}  // namespace

void Materials::define_materials(const Value& named) {
    for (const Value& entry : named_tables(named)) materials_[entry.key] = material(entry, entry.key);
}

void Materials::define_media(const Value& named) {
    for (const Value& entry : named_tables(named)) media_[entry.key] = medium(entry, entry.key);
}

MaterialId Materials::material(const Value& value, const std::string& owner) {
    if (value.kind != Value::Kind::table) return look_up(value, materials_);
    return add(scene_.materials, read_material(value, owner, textures_));
}

MediumId Materials::medium(const Value& value, const std::string& owner) {
    if (value.kind != Value::Kind::table) return look_up(value, media_);
    return add(scene_.media, read_medium(value, owner));
}

MaterialId Materials::plain() {
    if (plain_ == none) plain_ = add(scene_.materials, {.name = "default", .lobes = matte_lobes(default_color)});
    return plain_;
}

MaterialId Materials::invisible() {
    if (invisible_ == none) invisible_ = add(scene_.materials, {.name = "invisible", .boundary_only = true});
    return invisible_;
}

}  // namespace tintype::native
