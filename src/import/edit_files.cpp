#include "import/edit_files.h"

#include <algorithm>

#include "core/files.h"
#include "core/unicode.h"
#include "import/additions.h"
#include "import/environment_file.h"
#include "import/image_loader.h"
#include "import/image_pool.h"
#include "import/toml/additions.h"
#include "import/toml/edits.h"
#include "import/toml/parse.h"
#include "import/toml/paths.h"
#include "import/toml/write.h"
#include "scene/edit/apply_edits.h"

namespace tintype {
namespace {

using native::put;

/// From `folder`, so that both can be moved together, unless that is empty or they share only the root.
std::string path_text(const fs::path& file, const fs::path& folder) {
    std::string text = file.string();
    if (!folder.empty()) {
        // Links among the folders are followed, or ".." would lead elsewhere. The file's own name is kept.
        std::error_code ignored;
        const fs::path from = fs::weakly_canonical(folder, ignored);
        const fs::path to = fs::weakly_canonical(file.parent_path(), ignored) / file.filename();
        const bool related = from.has_relative_path() && to.has_relative_path() &&
                             *from.relative_path().begin() == *to.relative_path().begin();
        if (related) text = to.lexically_relative(from).generic_string();
    }
    if (valid_utf8(text) == text) return text;
    throw Error({file.string(), "TOML cannot hold a path that is not UTF-8", "rename the file or its folder"});
}

std::string choice_text(const std::string& choice, const fs::path& folder) {
    if (!names_environment_file(choice)) return choice;
    const std::string path = path_text(choice, folder);
    return names_environment_file(path) ? path : "./" + path;
}

void write_edit(toml::table& out, const ObjectEdit& edit) {
    put(out, "visible", edit.visible, true);
    put(out, "move", edit.move, glm::dvec3(0));
    put(out, "rotation", edit.rotation, glm::dvec3(0));
    put(out, "scale", edit.scale, glm::dvec3(1));
}

void write_edit(toml::table& out, const MaterialEdit& edit) {
    put(out, "preset", edit.preset, "");
    put(out, "thin", edit.thin);
    for (const MaterialParameter& parameter : material_parameters())
        parameter.number != nullptr ? put(out, parameter.key, edit.*parameter.number)
                                    : put(out, parameter.key, edit.*parameter.color);
    for (const auto& [key, texture] : edit.textures)
        put(native::add_table(out, "textures"), key, texture ? path_text(texture->file, {}) : "none");
}

void write_edit(toml::table& out, const LightEdit& edit) {
    put(out, "visible", edit.visible, true);
    put(out, "color", edit.color);
    put(out, "strength", edit.strength);
    put(out, "position", edit.position);
    put(out, "azimuth", edit.azimuth);
    put(out, "elevation", edit.elevation);
    put(out, "angle", edit.angle);
    put(out, "softness", edit.softness);
    put(out, "size", edit.size);
}

toml::table tables_of(const SceneEdits& edits, const fs::path& folder) {
    toml::table root = toml::parse(edits.additions), all;
    const auto write_all = [&](std::string_view key, const auto& entries) {
        for (const auto& [part, edit] : entries) {
            toml::table& out = native::append_table(all, key);
            put(out, "name", part.name);
            put(out, "number", part.number, 1);
            write_edit(out, edit);
        }
    };
    write_all("object", edits.objects);
    write_all("material", edits.materials);
    write_all("light", edits.lights);

    if (const EnvironmentEdit& edit = edits.environment; edit != EnvironmentEdit{}) {
        toml::table& out = native::add_table(all, "environment");
        if (edit.replacement) put(out, "use", choice_text(edit.replacement->choice, {}));
        put(out, "rotation", edit.rotation, 0);
        put(out, "strength", edit.strength, 1);
        put(out, "up", edit.up);
    }
    if (const Spin& spin = edits.spin; spin.angle != 0) {
        toml::table& out = native::add_table(all, "spin");
        put(out, "angle", spin.angle);
        put(out, "pivot", spin.pivot);
        put(out, "axis", spin.axis);
    }
    if (!all.empty()) root.insert("edit", std::move(all));
    native::for_each_path(root, [&](std::string& path) { path = choice_text(path, folder); });
    root.insert("version", 1);
    return root;
}

void write_base(toml::table& root, const SceneOrigin& base, const fs::path& folder) {
    const std::string file = base.file.empty() ? std::string(builtin_base) : path_text(base.file, folder);
    if (base == SceneOrigin{.file = base.file}) return put(root, "base", file);
    toml::table& out = native::add_table(root, "base");
    put(out, "file", file);
    put(out, "variant", base.import.variant, "");
    put(out, "animation", base.import.animation, "");
    put(out, "frame_time", base.import.frame_time);
    put(out, "default_material", base.import.default_material, "");
    put(out, "smooth", base.import.crease_angle);
    put(out, "point_size", base.import.point_size);
    if (base.environment) put(out, "environment", choice_text(*base.environment, folder));
    put(out, "up_axis", base.up_axis);
    for (const auto& [name, value] : base.import.defines)
        put(native::add_table(out, "defines"), valid_utf8(name), value);
}

/// Unset if the text is damaged. Loading the scene will report that, and the picture can still be had.
std::optional<toml::table> parse_saved(const std::string& edits) {
    try {
        native::parse(edits, "the saved edits");  // which refuses what would exhaust the library's stack
        return toml::parse(edits);
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace

std::string edits_text(const SceneEdits& edits) { return native::text_of(tables_of(edits, {})); }

void apply_edits_text(Scene& scene, std::string_view text, const fs::path& folder, Warnings& warnings) {
    if (text.empty()) return;
    const native::Value root = native::parse(text, "the saved edits");
    native::Table table(root, "the saved edits");
    native::check_version(table.find("version"));
    const native::Value* edits = table.find("edit");
    for (const std::string_view key : native::addition_keys) table.find(key);
    table.finish();
    const SceneEdits added{.additions = native::additions_in(text, folder)};
    set_additions(scene, added.additions, warnings);
    apply_edits(scene, edits != nullptr ? native::read_edits(*edits, folder, added, scene, warnings) : added);
    EditRecord record = *scene.edited;
    record.file.clear();  // it no longer holds these edits
    scene.edited = std::make_shared<EditRecord>(std::move(record));
}

bool same_edits(const std::string& a, const std::string& b) {
    return a == b || (!a.empty() && !b.empty() && parse_saved(a) && parse_saved(a) == parse_saved(b));
}

std::string with_paths(std::string text, const std::function<fs::path(const fs::path&)>& change) {
    toml::table root = parse_saved(text).value_or(toml::table());
    bool has_paths = false;
    native::for_each_path(root, [&](std::string& path) {
        path = choice_text(change(path).string(), {});
        has_paths = true;
    });
    return has_paths ? native::text_of(root) : std::move(text);
}

std::shared_ptr<const LoadedTexture> load_texture(const fs::path& folder, std::string_view name,
                                                  const MaterialParameter& parameter, const std::string& where,
                                                  Warnings& warnings) {
    if (names_tiles(name)) throw Error({where, "an edit cannot bring UDIM tiles", "name them in the model's material"});
    const ImagePool apart(ImagePool::Sharing::apart);
    Scene holder;
    ImageLoader loader(holder, warnings);
    const Texels texels = parameter.map == MaterialParameter::Map::color ? Texels::reflectance : Texels::data;
    if (loader.request_file(folder, name, where, texels) == none) return nullptr;
    loader.finish();
    return std::make_shared<LoadedTexture>(
        LoadedTexture{full_path(holder.sources.front()), std::move(holder.images.front())});
}

bool is_edit_file(const fs::path& file) {
    try {
        const native::Value root = native::parse(read_text_file(file), file.string());
        return std::ranges::count(root.children, "base", &native::Value::key) > 0;
    } catch (const Error&) {
        return false;
    }
}

void save_edit_file(const fs::path& file, const EditFile& content) {
    if (lower_extension(file) != ".toml") {
        throw Error({file.string(), "a scene is saved as TOML", "end its name with .toml"});
    }
    if (is_present(file) && !is_edit_file(file)) {
        throw Error({file.string(), "this is not a file of edits, so it is not replaced", "choose another name"});
    }
    const fs::path folder = fs::absolute(file).parent_path();
    toml::table out = tables_of(content.edits, folder);
    write_base(out, content.base, folder);
    for (const Camera& camera : content.cameras) native::write_camera(native::append_table(out, "camera"), camera);
    native::write_settings(native::add_table(out, "render"), content.settings);
    write_file(file, native::text_of(out));
}

}  // namespace tintype
