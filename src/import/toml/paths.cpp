#include "import/toml/paths.h"

#include <algorithm>
#include <array>

#include "import/environment_file.h"

namespace tintype::native {
namespace {

/// Any other key takes a texture, a colour or a word, and only the first has a dot in it.
bool is_path(std::string_view key, const std::string& text) {
    constexpr auto names =
        std::to_array<std::string_view>({"name", "of", "material", "medium", "light_group", "variant", "animation"});
    if (key == "file" || key == "use") return key == "file" || names_environment_file(text);
    return std::ranges::count(names, key) == 0 && text.find('.') != std::string::npos;
}

void visit_paths(std::string_view key, toml::node& node, const std::function<void(std::string&)>& visit) {
    if (toml::table* table = node.as_table()) {
        for (auto&& [inner, child] : *table) visit_paths(inner.str(), child, visit);
    } else if (toml::array* items = node.as_array()) {
        for (toml::node& item : *items) visit_paths(key, item, visit);
    } else if (toml::value<std::string>* text = node.as_string(); text != nullptr && is_path(key, **text)) {
        visit(**text);
    }
}

}  // namespace

void for_each_path(toml::table& root, const std::function<void(std::string&)>& visit) { visit_paths("", root, visit); }

}  // namespace tintype::native
