#include "import/mitsuba/document.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <glm/ext/matrix_transform.hpp>
#include <set>
#include <unordered_map>

#include "core/text.h"
#include "import/mitsuba/element.h"
#include "import/mitsuba/values.h"

namespace tintype::mitsuba {
namespace {

constexpr size_t max_nesting = 64;  // of plugins, through references too, and of includes
constexpr size_t max_includes = 10'000;
constexpr size_t max_repeated_bytes = 16 << 20;  // of files that are included again
constexpr size_t max_search_folders = 256;
constexpr size_t max_elements = 10'000'000;

constexpr auto plugin_tags =
    std::to_array<std::string_view>({"bsdf", "emitter", "film", "integrator", "medium", "phase", "rfilter", "sampler",
                                     "sensor", "shape", "subsurface", "texture", "volume"});
constexpr auto other_tags =
    std::to_array<std::string_view>({"alias", "boolean", "default", "float", "include", "integer", "path", "point",
                                     "ref", "rgb", "spectrum", "string", "transform", "vector"});

bool is_plugin(const Element& element) {
    const std::string tag = element.tag();
    return std::ranges::count(plugin_tags, tag) > 0 || (tag == "spectrum" && element.has("type"));
}

/// Brings a plugin from before Mitsuba 2 up to date.
void upgrade(Plugin& plugin) {
    plugin.before_version_2 = true;
    for (Property& property : plugin.properties) {
        property.name = snake_case(property.name);
        if (auto* flat = std::get_if<FlatSpectrum>(&property.value)) flat->is_white = true;
        if (plugin.type == "diffuse" && property.name == "diffuse_reflectance") property.name = "reflectance";
    }
    if (plugin.kind != "texture") return;
    const double both = plugin.number("uvscale").value_or(1);
    const glm::dvec3 scale(plugin.number("uscale").value_or(both), plugin.number("vscale").value_or(both), 1);
    const glm::dvec3 offset(plugin.number("uoffset").value_or(0), plugin.number("voffset").value_or(0), 0);
    const glm::dmat4 to_uv = glm::translate(glm::scale(glm::dmat4(1), scale), offset);
    if (to_uv != glm::dmat4(1)) plugin.properties.push_back({"to_uv", plugin.where, to_uv});
}

/// Returns the length of the longest chain of plugins below `plugin`, which is `depth` below the scene.
size_t check_nesting(const Plugin& plugin, size_t depth, std::unordered_map<const Plugin*, size_t>& heights) {
    const auto known = heights.find(&plugin);
    size_t height = known == heights.end() ? 0 : known->second;
    if (depth + height > max_nesting) {
        plugin.fail(fmt::format("references form a cycle here, or are nested more than {} deep", max_nesting));
    }
    if (known != heights.end()) return height;
    for (const Property& property : plugin.properties) {
        if (property.plugin() == nullptr) continue;
        height = std::max(height, 1 + check_nesting(*property.plugin(), depth + 1, heights));
    }
    return heights[&plugin] = height;
}

class DocumentReader {
public:
    DocumentReader(Scene& scene, Warnings& warnings) : scene_(scene), warnings_(warnings) {}

    Document read(const fs::path& file, const Defines& defines) && {
        parameters_.values.insert(defines.begin(), defines.end());
        const XmlFile xml(file, parameters_);
        const Element root = xml.root();
        if (root.tag() != "scene") {
            root.fail(fmt::format("this is not a Mitsuba scene: it starts with <{}>", root.tag()), "expected <scene>");
        }
        Plugin& scene = document_.plugins.emplace_back(Plugin{.kind = "scene", .where = root.where()});
        read_root(file, root, scene, "", {});
        warn_of_unused(defines, file);
        resolve_references();
        std::unordered_map<const Plugin*, size_t> heights;
        check_nesting(scene, 0, heights);
        return std::move(document_);
    }

private:
    /// What an element inherits from those around it.
    struct Scope {
        SearchPath* folders = nullptr;
        bool old_names = false;
        size_t depth = 0;
    };

    struct Reference {
        Plugin* owner;
        size_t property;
        std::string id;
    };

    /// An included <scene> pours its contents into `parent`; any other root becomes one property of it, called `name`.
    void read_root(const fs::path& file, const Element& root, Plugin& parent, const std::string& name, Scope scope) {
        const SearchFolder own{file.parent_path()};
        SearchPath folders{own};
        if (scope.folders != nullptr) std::ranges::remove_copy(*scope.folders, std::back_inserter(folders), own);
        scope.folders = &document_.search_paths.emplace_back(std::move(folders));
        if (root.has("version")) {
            const std::string version = root.text("version");
            scope.old_names = version.starts_with("0.") || version.starts_with("1.");
        }

        open_files_.push_back(file.lexically_normal());
        if (root.tag() == "scene") {
            for (const Element& child : root.children()) read_element(child, parent, scope);
        } else {
            const Plugin* plugin = read_plugin(root, scope);
            parent.properties.push_back({name, root.where(), plugin});
        }
        open_files_.pop_back();
    }

    void read_element(const Element& element, Plugin& parent, Scope scope) {
        if (++scope.depth > max_nesting)
            element.fail(fmt::format("elements are nested more than {} deep", max_nesting));
        if (++elements_ > max_elements) element.fail(fmt::format("the scene has more than {} elements", max_elements));

        const std::string tag = element.tag();
        const bool is_leaf = tag != "transform" && !is_plugin(element) && std::ranges::count(other_tags, tag) > 0;
        if (is_leaf) element.allow_no_children();
        if (tag == "default") {
            parameters_.values.try_emplace(element.text("name"), element.text("value"));
        } else if (tag == "include") {
            read_include(element, parent, scope);
        } else if (tag == "path") {
            add_search_folder(element, *scope.folders);
        } else if (tag == "alias") {
            declare(element.text("as"), declared(element.text("id"), element.where()), element);
        } else if (tag == "ref") {
            references_.push_back({&parent, parent.properties.size(), element.text("id")});
            parent.properties.push_back({element.text_or_empty("name"), element.where()});
        } else if (is_plugin(element)) {
            const Plugin* plugin = read_plugin(element, scope);
            parent.properties.push_back({element.text_or_empty("name"), plugin->where, plugin});
        } else {
            Value value = read_literal(element, scope);
            parent.properties.push_back({element.text("name"), element.where(), std::move(value)});
        }
    }

    const Plugin* read_plugin(const Element& element, Scope scope) {
        const std::string tag = element.tag();
        Plugin& plugin = document_.plugins.emplace_back(Plugin{.kind = tag == "spectrum" ? "texture" : tag,
                                                               .type = lower_case(element.text("type")),
                                                               .id = element.text_or_empty("id"),
                                                               .where = element.where(),
                                                               .folders = scope.folders});
        if (!plugin.id.empty()) declare(plugin.id, &plugin, element);
        for (const Element& child : element.children()) read_element(child, plugin, scope);
        if (scope.old_names) upgrade(plugin);
        return &plugin;
    }

    Value read_literal(const Element& element, Scope scope) {
        const std::string tag = element.tag();
        if (tag == "spectrum" && element.has("filename")) {
            const fs::path file = locate(element, scope);
            return to_spectrum(read_spectrum_file(file), file.string());
        }
        if (tag == "animation" && !element.children().empty()) {
            warnings_.add({element.where(), "animated transforms are not supported; the first key frame is used"});
            if (std::optional<Value> first = read_value(element.children().front(), warnings_))
                return std::move(*first);
        }
        if (std::optional<Value> value = read_value(element, warnings_)) return std::move(*value);

        auto nearest = nearest_word(tag, plugin_tags);
        if (!nearest) nearest = nearest_word(tag, other_tags);
        element.fail(fmt::format("<{}> cannot appear here", tag),
                     nearest ? fmt::format("did you mean <{}>?", *nearest) : "");
    }

    void read_include(const Element& element, Plugin& parent, Scope scope) {
        if (++includes_ > max_includes) element.fail(fmt::format("the scene has more than {} includes", max_includes));
        const fs::path file = locate(element, scope);
        if (std::ranges::count(open_files_, file.lexically_normal()) > 0) {
            element.fail(fmt::format("\"{}\" includes itself", file.string()));
        }
        const XmlFile xml(file, parameters_);
        if (!included_.insert(file.lexically_normal()).second) repeated_bytes_ += xml.size();
        if (repeated_bytes_ > max_repeated_bytes) {
            element.fail("repeated includes come to more than " + format_bytes(max_repeated_bytes),
                         "repeat shapes with a shapegroup, and anything else with <ref>");
        }
        read_root(file, xml.root(), parent, element.text_or_empty("name"), scope);
    }

    void add_search_folder(const Element& element, SearchPath& folders) const {
        const SearchFolder folder{open_files_.back().parent_path(), element.text("value")};
        std::erase(folders, folder);
        folders.insert(folders.begin(), folder);
        if (folders.size() > max_search_folders)
            element.fail(fmt::format("the search path has more than {} folders", max_search_folders));
    }

    fs::path locate(const Element& element, Scope scope) {
        const std::string name = element.text("filename");
        const auto file = locate_along(*scope.folders, name, element.where(), scene_, warnings_);
        if (!file)
            element.fail(fmt::format("there is no file \"{}\"", name), "put it beside the scene or correct the name");
        return *file;
    }

    void declare(const std::string& id, const Plugin* plugin, const Element& element) {
        const auto [entry, is_new] = by_id_.try_emplace(id, plugin);
        if (is_new) return;
        element.fail(fmt::format("the id \"{}\" is already used at {}", id, entry->second->where),
                     "rename one of them");
    }

    const Plugin* declared(const std::string& id, const std::string& where) const {
        if (const auto found = by_id_.find(id); found != by_id_.end()) return found->second;
        std::vector<std::string_view> ids;
        ids.reserve(by_id_.size());
        for (const auto& entry : by_id_) ids.emplace_back(entry.first);
        const auto nearest = nearest_word(id, ids);
        throw Error({where, fmt::format("nothing has the id \"{}\"", id),
                     nearest ? fmt::format("did you mean \"{}\"?", *nearest) : "declare it"});
    }

    void warn_of_unused(const Defines& defines, const fs::path& file) {
        const std::vector<std::string_view> known(parameters_.used.begin(), parameters_.used.end());
        for (const auto& [name, value] : defines) {
            if (parameters_.used.contains(name)) continue;
            warnings_.add({file.string(), fmt::format("it has no parameter \"{}\", so that -D is ignored", name),
                           known.empty() ? "" : suggest(name, known)});
        }
    }

    /// Comes last, because a reference may precede what it names.
    void resolve_references() {
        for (const Reference& reference : references_) {
            Property& property = reference.owner->properties[reference.property];
            property.value = declared(reference.id, property.where);
        }
    }

    Scene& scene_;
    Warnings& warnings_;
    Document document_;
    Parameters parameters_;
    std::map<std::string, const Plugin*> by_id_;
    std::vector<Reference> references_;
    std::vector<fs::path> open_files_;
    std::set<fs::path> included_;
    size_t includes_ = 0, elements_ = 0, repeated_bytes_ = 0;
};

}  // namespace

Document read_document(const fs::path& file, const Defines& defines, Scene& scene, Warnings& warnings) {
    scene.sources.push_back(file);
    return DocumentReader(scene, warnings).read(file, defines);
}

}  // namespace tintype::mitsuba
