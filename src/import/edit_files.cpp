#include "import/edit_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/files.h"
#include "core/unicode.h"
#include "import/environment_file.h"
#include "import/toml/edits.h"
#include "import/toml/parse.h"
#include "import/toml/view.h"
#include "scene/apply_edits.h"

namespace tintype {
namespace {

namespace fs = std::filesystem;

/// Writes numbers with just the digits that read back as the same bits.
class TomlWriter {
public:
    void table(std::string_view header) { text_ += fmt::format("\n{}\n", header); }

    template <class Value>
    void key(std::string_view name, const Value& value) {
        text_ += fmt::format("{} = {}\n", name, literal(value));
    }

    template <class Value>
    void key(std::string_view name, const std::optional<Value>& value) {
        if (value) key(name, *value);
    }

    template <class Value>
    void key(std::string_view name, const Value& value, const std::type_identity_t<Value>& unless) {
        if (value != unless) key(name, value);
    }

    const std::string& text() const { return text_; }

private:
    template <class Number>
        requires std::is_arithmetic_v<Number>
    static std::string literal(Number number) {
        return fmt::format("{}", number);
    }

    template <int Count, class Number>
    static std::string literal(const glm::vec<Count, Number>& vector) {
        std::string items = literal(vector[0]);
        for (int i = 1; i < Count; ++i) items += ", " + literal(vector[i]);
        return "[" + items + "]";
    }

    static std::string literal(std::string_view words) {
        std::string quoted = "\"";
        while (!words.empty()) {
            const Character next = first_character(words);
            words.remove_prefix(next.bytes.size());
            if (!next.code || is_control(*next.code)) {
                quoted += fmt::format("\\u{:04X}", uint32_t{next.code.value_or(U'\ufffd')});
                continue;
            }
            if (next.bytes == "\"" || next.bytes == "\\") quoted += '\\';
            quoted += next.bytes;
        }
        return quoted + '"';
    }

    std::string text_;
};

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

void write_edit(TomlWriter& out, const ObjectEdit& edit) {
    out.key("visible", edit.visible, true);
    out.key("move", edit.move, glm::dvec3(0));
    out.key("rotation", edit.rotation, glm::dvec3(0));
    out.key("scale", edit.scale, glm::dvec3(1));
}

void write_edit(TomlWriter& out, const MaterialEdit& edit) {
    out.key("color", edit.color);
    out.key("metallic", edit.metallic);
    out.key("roughness", edit.roughness);
    out.key("specular", edit.specular);
    out.key("clearcoat", edit.clearcoat);
    out.key("transmission", edit.transmission);
    out.key("ior", edit.ior);
    out.key("thin", edit.thin);
    out.key("emission", edit.emission);
    out.key("emission_strength", edit.emission_strength);
    out.key("opacity", edit.opacity);
}

void write_edit(TomlWriter& out, const LightEdit& edit) {
    out.key("visible", edit.visible, true);
    out.key("color", edit.color);
    out.key("strength", edit.strength);
    out.key("position", edit.position);
    out.key("azimuth", edit.azimuth);
    out.key("elevation", edit.elevation);
    out.key("angle", edit.angle);
    out.key("softness", edit.softness);
    out.key("size", edit.size);
}

void write_edits(TomlWriter& out, const SceneEdits& edits, const fs::path& folder) {
    const auto write_all = [&](std::string_view header, const auto& entries) {
        for (const auto& [part, edit] : entries) {
            out.table(header);
            out.key("name", part.name);
            out.key("number", part.number, 1);
            write_edit(out, edit);
        }
    };
    write_all("[[edit.object]]", edits.objects);
    write_all("[[edit.material]]", edits.materials);
    write_all("[[edit.light]]", edits.lights);
    const EnvironmentEdit& environment = edits.environment;
    if (environment == EnvironmentEdit{}) return;
    out.table("[edit.environment]");
    if (environment.replacement) out.key("use", choice_text(environment.replacement->choice, folder));
    out.key("rotation", environment.rotation, 0);
    out.key("strength", environment.strength, 1);
    out.key("up", environment.up);
}

void write_base(TomlWriter& out, const SceneOrigin& base, const fs::path& folder) {
    const std::string file = base.file.empty() ? std::string(builtin_base) : path_text(base.file, folder);
    if (base == SceneOrigin{.file = base.file}) return out.key("base", file);
    out.table("[base]");
    out.key("file", file);
    out.key("variant", base.variant, "");
    out.key("frame_time", base.frame_time);
    if (base.environment) out.key("environment", choice_text(*base.environment, folder));
}

void write_camera(TomlWriter& out, const Camera& camera) {
    out.table("[[camera]]");
    out.key("name", camera.name, "");
    out.key("eye", camera.eye);
    out.key("target", camera.target);
    out.key("up", camera.up);
    out.key("mirrored", camera.mirrored, false);
    if (camera.projection == Projection::orthographic) {
        out.key("orthographic", camera.orthographic_extent);
    } else {
        out.key("fov", camera.fov_degrees);
    }
    out.key("fov_axis", native::axis_names[static_cast<int>(camera.fov_axis)], native::axis_names[0]);
    out.key("aperture", 2 * camera.aperture_radius, 0);
    out.key("focus", camera.focus_distance);
    out.key("near_clip", camera.near_clip, 0);
}

void write_render_settings(TomlWriter& out, const RenderHints& hints, bool repair_normals) {
    out.table("[render]");
    out.key("resolution", hints.resolution);
    out.key("samples", hints.samples);
    out.key("max_bounces", hints.max_bounces);
    if (!hints.max_bounces) out.key("max_bounces", std::string_view("none"));
    if (hints.filter) out.key("filter", native::filter_names[static_cast<int>(*hints.filter)]);
    if (hints.sampler) out.key("sampler", native::sampler_names[static_cast<int>(*hints.sampler)]);
    if (hints.seed.value_or(0) > native::largest_plain_seed) {
        out.key("seed", std::to_string(*hints.seed));
    } else {
        out.key("seed", hints.seed);
    }
    out.key("transparent", hints.transparent);
    out.key("repair_normals", repair_normals);
    out.key("exposure", hints.exposure);
    if (hints.tone_map) out.key("tonemap", tone_map_names[static_cast<int>(*hints.tone_map)]);
}

}  // namespace

std::string edits_text(const SceneEdits& edits) {
    TomlWriter out;
    out.key("version", 1);
    write_edits(out, edits, {});
    return out.text();
}

void apply_edits_text(Scene& scene, std::string_view text, const fs::path& folder, Warnings& warnings) {
    if (text.empty()) return;
    const native::Value root = native::parse(text, "the saved edits");
    native::Table table(root, "the saved edits");
    native::check_version(table.find("version"));
    const native::Value* edits = table.find("edit");
    table.finish();
    apply_edits(scene, edits != nullptr ? native::read_edits(*edits, folder, {}, scene, warnings) : SceneEdits{});
    EditRecord record = *scene.edited;
    record.file.clear();  // it no longer holds these edits
    scene.edited = std::make_shared<EditRecord>(std::move(record));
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
    if (std::error_code ignored; fs::exists(file, ignored) && !is_edit_file(file)) {
        throw Error({file.string(), "this is not a file of edits, so it is not replaced", "choose another name"});
    }
    const fs::path folder = fs::absolute(file).parent_path();
    TomlWriter out;
    out.key("version", 1);
    write_base(out, content.base, folder);
    for (const Camera& camera : content.cameras) write_camera(out, camera);
    write_render_settings(out, content.hints, content.repair_normals);
    write_edits(out, content.edits, folder);
    write_file(file, out.text());
}

}  // namespace tintype
