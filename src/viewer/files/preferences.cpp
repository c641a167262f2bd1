#include "viewer/files/preferences.h"

#include <fmt/core.h>

#include "core/files.h"
#include "core/text.h"
#include "core/unicode.h"
#include "import/toml/parse.h"
#include "import/toml/view.h"
#include "import/toml/write.h"
#include "viewer/files/migrate_preferences.h"

namespace tintype::viewer {
namespace {

constexpr int version = 2;
constexpr size_t most_recent = 10;
constexpr size_t max_file_bytes = size_t{8} << 20;  // some 25,000 bookmarks

/// TOML's text is UTF-8, so any other path is a list of its bytes.
void write_scene(toml::table& entry, const std::string& path) {
    if (valid_utf8(path) == path) return native::put(entry, "scene", path);
    toml::array bytes;
    for (const unsigned char byte : path) bytes.push_back(byte);
    entry.insert("scene", std::move(bytes));
}

std::string read_scene(native::Table& entry) {
    const native::Value& scene = entry.require("scene");
    if (scene.kind != native::Value::Kind::array) return scene.text();
    std::string path;
    for (const native::Value& byte : scene.children) path += static_cast<char>(byte.integer({0, 255, "use a byte"}));
    return path;
}

std::string text_of(const Preferences& preferences) {
    toml::table root{{"version", version}};
    for (const fs::path& scene : preferences.recent) write_scene(native::append_table(root, "recent"), scene);
    for (const auto& [scene, cameras] : preferences.bookmarks) {
        for (const Camera& camera : cameras) {
            toml::table& entry = native::append_table(root, "bookmark");
            write_scene(entry, scene);
            native::write_camera(native::add_table(entry, "camera"), camera);
        }
    }
    return native::text_of(root);
}

Preferences parse(std::string_view text, const std::string& file) {
    const native::Value document = native::parse(text, file);
    native::Table root(document, "the preferences");
    if (root.number("version", version) > version) {
        throw Error({file, "a later Tintype wrote it, so recent files and bookmarks are not kept",
                     "update Tintype, or move the file away"});
    }
    const auto for_each_entry = [&](std::string_view key, const std::function<void(native::Table&)>& read) {
        const native::Value* entries = root.find(key);
        if (entries == nullptr) return;
        for (const native::Value& value : entries->one_or_more()) {
            native::Table entry(value, fmt::format("a {} entry", key));
            read(entry);
            entry.finish();
        }
    };
    Preferences preferences;
    for_each_entry("recent", [&](native::Table& entry) { preferences.recent.emplace_back(read_scene(entry)); });
    for_each_entry("bookmark", [&](native::Table& entry) {
        preferences.bookmarks[read_scene(entry)].push_back(native::read_camera(entry.require("camera"), ""));
    });
    root.finish();
    return preferences;
}

std::optional<std::string> read_if_present(const fs::path& file) {
    std::error_code absent;
    if (!fs::exists(file, absent)) return std::nullopt;
    if (fs::file_size(file, absent) <= max_file_bytes || absent) return read_text_file(file);
    throw Error({file.string(),
                 fmt::format("it is over {}, so recent files and bookmarks are not kept", format_bytes(max_file_bytes)),
                 "shorten it, or move it away"});
}

}  // namespace

Preferences read_preferences(const fs::path& file) {
    if (file.empty()) return {};
    if (const std::optional<std::string> text = read_if_present(file)) return parse(*text, file.string());
    const fs::path earlier = fs::path(file).replace_extension(".txt");
    return parse_version_1(read_if_present(earlier).value_or(""), earlier.string());
}

Preferences change_preferences(const fs::path& file, const std::function<void(Preferences&)>& edit) {
    Preferences preferences = read_preferences(file);
    const std::string before = text_of(preferences);
    edit(preferences);
    if (const std::string after = text_of(preferences); !file.empty() && after != before) {
        parse(after, file.string());  // one absurd camera must not make the rest unreadable
        std::error_code reported_by_the_write;
        fs::create_directories(file.parent_path(), reported_by_the_write);
        write_file(file, after);
    }
    return preferences;
}

void add_recent(Preferences& preferences, const fs::path& scene) {
    std::erase(preferences.recent, scene);
    preferences.recent.insert(preferences.recent.begin(), scene);
    preferences.recent.resize(std::min(preferences.recent.size(), most_recent));
}

}  // namespace tintype::viewer
