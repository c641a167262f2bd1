#include "import/additions.h"

#include <fmt/core.h>

#include "import/toml/additions.h"
#include "import/toml/parse.h"
#include "import/toml/write.h"
#include "scene/check_scene.h"
#include "scene/edit/apply_edits.h"

namespace tintype {
namespace {

std::string text_in(const toml::node& entry, std::string_view key) { return entry.at_path(key).value_or(""); }

/// Calls `visit` with the array of each kind of part.
template <class Visit>
std::string rewritten(const std::string& additions, const Visit& visit) {
    toml::table root = toml::parse(additions);
    for (auto&& [key, node] : root) {
        if (toml::array* entries = node.as_array()) visit(*entries);
    }
    return native::additions_in(native::text_of(root), {});
}

}  // namespace

void set_additions(Scene& scene, const std::string& additions, Warnings& warnings) {
    if (additions == begin_editing(scene).edits.additions) return;
    const native::Value root = native::parse(additions, "the additions");
    const auto read = [&](const native::Value& tables, const ImportOptions& options) {
        return native::read_content(tables, options, warnings);
    };
    change_parts(scene, true, [&] { native::place_additions(scene, root, read, warnings); });
    SceneEdits edits = scene.edited->edits;
    edits.additions = additions;
    apply_edits(scene, edits);
    check_scene(scene, "the additions");
}

std::string join_additions(const std::string& first, const std::string& second) {
    toml::table all = toml::parse(first);
    for (auto&& [key, node] : toml::parse(second)) {
        if (toml::array* entries = node.as_array()) {
            for (toml::node& entry : *entries) native::append_table(all, key.str()) = *entry.as_table();
        } else {
            toml::table& known = native::add_table(all, key.str());
            for (auto&& [name, entry] : *node.as_table()) {
                if (*known.insert(name, entry).first->second.as_table() == *entry.as_table()) continue;
                throw Error({"", fmt::format("the base adds another {} named \"{}\"", key.str(), name.str()),
                             "rename one of them"});
            }
        }
    }
    return all.empty() ? "" : native::text_of(all);
}

bool belongs_to(std::string_view part, std::string_view addition) {
    return part.starts_with(addition) && (part.size() == addition.size() || part[addition.size()] == '/');
}

std::optional<std::string> addition_of(const std::string& additions, const std::string& part) {
    std::optional<std::string> owner;
    for (auto&& [key, node] : toml::parse(additions)) {
        if (!node.is_array()) continue;
        for (const toml::node& entry : *node.as_array()) {
            if (belongs_to(part, text_in(entry, "name"))) owner = text_in(entry, "name");
        }
    }
    return owner;
}

std::string without_addition(const std::string& additions, const std::string& name) {
    return rewritten(additions, [&](toml::array& entries) {
        for (auto entry = entries.begin(); entry != entries.end();) {
            const bool goes = text_in(*entry, "name") == name || belongs_to(text_in(*entry, "of"), name);
            entry = goes ? entries.erase(entry) : entry + 1;
        }
    });
}

std::string with_duplicate(const std::string& additions, const std::string& name, const std::string& new_name) {
    return rewritten(additions, [&](toml::array& entries) {
        const auto original = std::find_if(entries.begin(), entries.end(),
                                           [&](const toml::node& entry) { return text_in(entry, "name") == name; });
        if (original == entries.end()) return;
        toml::table second = *original->as_table();
        second.insert_or_assign("name", new_name);
        entries.push_back(std::move(second));
    });
}

}  // namespace tintype
