#include "import/toml/base.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/files.h"
#include "import/edit_files.h"
#include "import/toml/edits.h"
#include "import/toml/view.h"
#include "scene/edit/apply_edits.h"

namespace tintype::native {
namespace {

void refuse_content(const Value& root) {
    constexpr auto content = std::to_array<std::string_view>(
        {"environment", "light", "material", "medium", "model", "sphere", "box", "cylinder", "quad", "disk"});
    for (const Value& entry : root.children) {
        if (std::ranges::count(content, entry.key) == 0) continue;
        throw entry.error(fmt::format("a scene with a base cannot have its own \"{}\"", entry.key),
                          "change the base under [edit], or place it with [[model]] to add to it");
    }
}

std::string read_define(const Value& value) {
    if (value.kind == Value::Kind::boolean) return value.boolean() ? "true" : "false";
    return value.kind == Value::Kind::number ? fmt::format("{}", value.number()) : value.text();
}

glm::dvec3 read_direction(const Value& value) {
    if (glm::length(value.vector()) > 0) return value.vector();
    throw value.error(fmt::format("{} has no length", value.key), "use a direction, such as [0, 0, 1]");
}

Scene load_base(const Value& base, const fs::path& folder, ImportOptions options, const BaseLoader& load,
                Warnings& warnings) {
    const Value *name = &base, *environment = nullptr, *up_axis = nullptr;
    if (base.kind == Value::Kind::table) {
        Table table(base, "the base");
        name = &table.require("file");
        environment = table.find("environment");
        const std::string variant = table.text("variant", "");
        const Value* time = table.find("frame_time");
        up_axis = table.find("up_axis");
        if (const Value* defines = table.find("defines")) {
            for (const Value& entry : defines->entries()) options.defines.try_emplace(entry.key, read_define(entry));
        }
        table.finish();
        if (options.variant.empty()) options.variant = variant;
        if (time != nullptr) options.frame_time = options.frame_time.value_or(time->number(not_negative));
    }
    Scene scene = name->text() == builtin_base ? builtin_scene() : load(*name, options);
    if (environment != nullptr) {
        replace_environment(scene, read_environment_choice(*environment, folder, warnings), warnings);
    }
    if (up_axis != nullptr) set_up_axis(scene, read_direction(*up_axis));
    return scene;
}

}  // namespace

Scene read_edited_scene(Table& root, const fs::path& file, const ImportOptions& options, const BaseLoader& load,
                        Warnings& warnings) {
    const Value *cameras = root.find("camera"), *render = root.find("render"), *edits = root.find("edit");
    refuse_content(root.value());
    root.finish();
    const std::vector<Camera> views = read_cameras(cameras);

    Scene scene = load_base(root.require("base"), file.parent_path(), options, load, warnings);
    EditRecord record = begin_editing(scene);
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
