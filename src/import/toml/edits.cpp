#include "import/toml/edits.h"

#include <fmt/core.h>

#include "core/files.h"
#include "import/edit_files.h"
#include "import/environment_file.h"
#include "import/image_loader.h"
#include "scene/edit/apply_edits.h"
#include "scene/edit/material_parameters.h"
#include "scene/presets.h"

namespace tintype::native {
namespace {

std::optional<float> number_in(Table& table, std::string_view key, const Range& range) {
    const Value* value = table.find(key);
    return value != nullptr ? std::optional<float>(value->number(range)) : std::nullopt;
}

std::optional<glm::vec3> color_in(Table& table, std::string_view key) {
    const Value* value = table.find(key);
    return value != nullptr ? std::optional(value->color({0, 1, "use values from 0 to 1, or \"#rrggbb\""}))
                            : std::nullopt;
}

ObjectEdit read_object_edit(Table& table) {
    ObjectEdit edit{.visible = table.boolean("visible", true),
                    .move = table.vector("move", glm::dvec3(0)),
                    .rotation = table.vector("rotation", glm::dvec3(0))};
    if (const Value* scale = table.find("scale")) edit.scale = scale->vector_or_number();
    return edit;
}

EnvironmentEdit read_environment_edit(const Value& value, const fs::path& folder, Warnings& warnings) {
    Table table(value, "an edit of the environment");
    EnvironmentEdit edit{.rotation = table.number("rotation", 0),
                         .strength = static_cast<float>(table.number("strength", 1, not_negative))};
    if (const Value* up = table.find("up")) {
        edit.up = up->vector();
        if (glm::length(*edit.up) < positive.least) throw up->error("up has no length", "use [0, 1, 0]");
    }
    const Value* choice = table.find("use");
    table.finish();
    if (choice != nullptr) {
        edit.replacement = std::make_shared<LoadedEnvironment>(
            load_environment_choice(read_environment_choice(*choice, folder, warnings), warnings));
    }
    return edit;
}

/// A missing image is a warning, as it is anywhere, and leaves the material its own.
void read_textures(const Value& value, const fs::path& folder, MaterialEdit& edit, Warnings& warnings) {
    Table table(value, "the textures of an edited material");
    for (const MaterialParameter& parameter : material_parameters()) {
        const Value* name = parameter.map != MaterialParameter::Map::absent ? table.find(parameter.map_key) : nullptr;
        if (name == nullptr) continue;
        const bool removes = name->text() == "none";
        auto texture = removes ? nullptr : load_texture(folder, name->text(), parameter, name->where, warnings);
        if (removes || texture) edit.textures.emplace(parameter.map_key, std::move(texture));
    }
    table.finish();
}

Spin read_spin(const Value& value) {
    Table table(value, "a spin");
    const Spin spin{table.require("angle").number(), table.vector("pivot", glm::dvec3(0)),
                    table.vector("axis", {0, 1, 0})};
    table.finish();
    if (glm::length(spin.axis) < positive.least) throw value.error("the axis has no length", "use [0, 1, 0]");
    return spin.angle != 0 ? spin : Spin{};
}

/// Calls `take(table, part, index)` for each of the tables, where `index` is unset if the scene has no such part.
template <class Take>
void for_each_entry(const Value* tables, const PartNames& names, Warnings& warnings, const Take& take) {
    if (tables == nullptr) return;
    for (const Value& entry : tables->one_or_more()) {
        Table table(entry, fmt::format("an edited {}", tables->key));
        PartName part{table.require("name").text()};
        if (const Value* number = table.find("number")) part.number = number->integer({1, 4e9, "count from 1"});
        const std::optional<uint32_t> index = names.find(part);
        take(table, part, index);
        table.finish();
        if (index) continue;
        warnings.add({entry.where,
                      fmt::format("the scene has no {} \"{}\"{}, so its edit does nothing", tables->key, part.name,
                                  part.number > 1 ? fmt::format(" number {}", part.number) : ""),
                      "correct the name or remove the edit"});
    }
}

}  // namespace

MaterialEdit read_material_edit(Table& table) {
    MaterialEdit edit;
    if (const Value* name = table.find("preset"))
        edit.preset = naming(name->where, [&] { return preset_named(name->text()).name; });
    if (const Value* thin = table.find("thin")) edit.thin = thin->boolean();
    for (const MaterialParameter& parameter : material_parameters()) {
        const std::string advice = fmt::format("use a value from {:g} to {:g}", parameter.least, parameter.most);
        if (parameter.color != nullptr) edit.*parameter.color = color_in(table, parameter.key);
        if (parameter.number != nullptr)
            edit.*parameter.number = number_in(table, parameter.key, {parameter.least, parameter.most, advice});
    }
    return edit;
}

LightEdit read_light_edit(Table& table) {
    const Value* position = table.find("position");
    return {.visible = table.boolean("visible", true),
            .color = color_in(table, "color"),
            .strength = number_in(table, "strength", not_negative),
            .position = position != nullptr ? std::optional(position->vector()) : std::nullopt,
            .azimuth = number_in(table, "azimuth", any_number),
            .elevation = number_in(table, "elevation", {-90, 90, "use -90 to 90 degrees"}),
            .angle = number_in(table, "angle", {0.01, 180, "use the cone's full width in degrees, up to 180"}),
            .softness = number_in(table, "softness", fraction),
            .size = number_in(table, "size", {0, 90, "use the sun's diameter in degrees, from 0 to 90"})};
}

SceneEdits read_edits(const Value& value, const fs::path& folder, SceneEdits edits, Scene& scene, Warnings& warnings) {
    const SceneParts& parts = *begin_editing(scene).parts;
    Table table(value, "the edits");
    const Value *objects = table.find("object"), *materials = table.find("material"), *lights = table.find("light");
    const Value *environment = table.find("environment"), *spin = table.find("spin");
    table.finish();

    for_each_entry(objects, parts.object_names, warnings, [&](Table& entry, const PartName& part, auto index) {
        const ObjectEdit edit = read_object_edit(entry);
        if (index) check_transform(placement_after(parts, *index, edit), entry.value().where);
        set_edit(edits.objects, part, edit);
    });
    for_each_entry(materials, parts.material_names, warnings, [&](Table& entry, const PartName& part, auto /*index*/) {
        MaterialEdit edit = read_material_edit(entry);
        if (const Value* textures = entry.find("textures")) read_textures(*textures, folder, edit, warnings);
        set_edit(edits.materials, part, edit);
    });
    for_each_entry(lights, parts.light_names, warnings, [&](Table& entry, const PartName& part, auto /*index*/) {
        set_edit(edits.lights, part, read_light_edit(entry));
    });
    if (environment != nullptr) edits.environment = read_environment_edit(*environment, folder, warnings);
    if (spin != nullptr) edits.spin = read_spin(*spin);
    return edits;
}

std::string read_environment_choice(const Value& value, const fs::path& folder, Warnings& warnings) {
    if (!names_environment_file(value.text())) {
        check_environment_choice(value.string, value.where);
        return value.string;
    }
    if (const auto file = locate_file(folder, value.string, value.where, warnings)) return fs::absolute(*file).string();
    throw value.error(fmt::format("the environment \"{}\" is missing", value.string),
                      "give its path from this file's folder, or R,G,B, studio, sky or none");
}

}  // namespace tintype::native
