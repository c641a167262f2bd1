#include "import/toml/base.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/files.h"
#include "import/additions.h"
#include "import/edit_files.h"
#include "import/toml/edits.h"
#include "import/toml/view.h"
#include "scene/edit/apply_edits.h"
#include "scene/presets.h"

namespace tintype::native {
namespace {

std::string read_define(const Value& value) {
    if (value.kind == Value::Kind::boolean) return value.boolean() ? "true" : "false";
    return value.kind == Value::Kind::number ? fmt::format("{}", value.number()) : value.text();
}

glm::dvec3 read_direction(const Value& value) {
    if (glm::length(value.vector()) > 0) return value.vector();
    throw value.error(fmt::format("{} has no length", value.key), "use a direction, such as [0, 0, 1]");
}

ImportOptions read_import_options(Table& table) {
    ImportOptions options{.variant = table.text("variant", ""), .animation = table.text("animation", "")};
    if (const Value* time = table.find("frame_time")) options.frame_time = time->number(not_negative);
    if (const Value* angle = table.find("smooth"))
        options.crease_angle = angle->number({0, 180, "use 0 to 180 degrees"});
    if (const Value* size = table.find("point_size")) options.point_size = size->number(point_widths);
    if (const Value* preset = table.find("default_material"))
        options.default_material = naming(preset->where, [&] { return preset_named(preset->text()).name; });
    if (const Value* defines = table.find("defines")) {
        for (const Value& entry : defines->entries()) options.defines[entry.key] = read_define(entry);
    }
    return options;
}

Scene load_base(const Value& base, const fs::path& folder, ImportOptions options, const BaseLoader& load,
                Warnings& warnings) {
    const Value *name = &base, *environment = nullptr, *up_axis = nullptr;
    if (base.kind == Value::Kind::table) {
        Table table(base, "the base");
        name = &table.require("file");
        environment = table.find("environment");
        up_axis = table.find("up_axis");
        options = amended(read_import_options(table), options);
        table.finish();
    }
    Scene scene = name->text() == builtin_base ? builtin_scene() : load(*name, options);
    if (environment != nullptr) {
        replace_environment(scene, read_environment_choice(*environment, folder, warnings), warnings);
    }
    if (up_axis != nullptr) set_up_axis(scene, read_direction(*up_axis));
    return scene;
}

}  // namespace

Scene read_edited_scene(Table& root, std::string_view text, const fs::path& file, const ImportOptions& options,
                        const BaseLoader& load, const ContentReader& read_additions, Warnings& warnings) {
    const Value *cameras = root.find("camera"), *render = root.find("render"), *edits = root.find("edit");
    if (const Value* environment = root.find("environment"))
        throw environment->error("a scene with a base cannot have its own \"environment\"",
                                 "change the base's under [edit.environment]");
    bool has_additions = false;
    for (const std::string_view key : addition_keys) has_additions |= root.find(key) != nullptr;
    root.finish();
    const std::vector<Camera> views = read_cameras(cameras);

    Scene scene = load_base(root.require("base"), file.parent_path(), options, load, warnings);
    scene.conventions.is_model = false;
    if (has_additions)
        change_parts(scene, false, [&] { place_additions(scene, root.value(), read_additions, warnings); });
    EditRecord record = begin_editing(scene);
    if (has_additions) {
        const std::string own = additions_in(text, file.parent_path());
        record.edits.additions = naming(file.string(), [&] { return join_additions(record.edits.additions, own); });
    }
    scene.cameras.insert(scene.cameras.begin(), views.begin(), views.end());
    if (render != nullptr) read_render_settings(*render, scene);

    record.file = fs::absolute(file);
    record.cameras.assign(views.begin() + (views.empty() ? 0 : 1), views.end());
    record.sources.insert(record.sources.begin(), file);
    scene.sources.insert(scene.sources.begin(), file);
    scene.edited = std::make_shared<EditRecord>(record);
    if (edits != nullptr) apply_edits(scene, read_edits(*edits, file.parent_path(), record.edits, scene, warnings));
    return scene;
}

}  // namespace tintype::native
