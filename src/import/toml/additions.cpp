#include "import/toml/additions.h"

#include <fmt/core.h>

#include <algorithm>

#include "import/image_loader.h"
#include "import/import.h"
#include "import/toml/model.h"
#include "import/toml/paths.h"
#include "import/toml/write.h"
#include "scene/edit/scene_parts.h"

namespace tintype::native {
namespace {

std::string default_name(std::string_view key, const toml::table& entry, size_t index) {
    if (key == "model") return fs::path(entry["file"].value_or("")).stem().string();
    return key == "copy" ? entry["of"].value_or("") + std::string(" copy") : fmt::format("{} {}", key, index + 1);
}

template <class Part>
bool copy_part(std::vector<Part>& parts, const PartName& original, const std::string& name) {
    std::vector<std::string_view> names(parts.size());
    std::ranges::transform(parts, names.begin(), &Part::name);
    const std::optional<uint32_t> index = PartNames(names).find(original);
    if (index) parts[add(parts, parts[*index])].name = name;
    return index.has_value();
}

void add_copy(const Value& value, Scene& scene, Warnings& warnings) {
    Table table(value, "a copy");
    PartName original{table.require("of").text()};
    if (const Value* number = table.find("number")) original.number = number->integer({1, 4e9, "count from 1"});
    const std::string name = table.text("name", original.name + " copy");
    const bool is_light = table.boolean("light", false);
    table.finish();
    const bool is_found = is_light
                              ? copy_part(scene.point_lights, original, name) || copy_part(scene.suns, original, name)
                              : copy_part(scene.objects, original, name);
    if (is_found) return;
    warnings.add({value.where,
                  fmt::format("the scene has no {} \"{}\" to copy", is_light ? "light" : "object", original.name),
                  "correct the name or remove the copy"});
}

}  // namespace

std::string additions_in(std::string_view document, const fs::path& folder) {
    toml::table all = toml::parse(document), own;
    for (const std::string_view key : addition_keys) {
        toml::node* node = all.get(key);
        if (node == nullptr) continue;
        if (key == "material" || key == "medium") {
            own.insert(key, std::move(*node));
            continue;
        }
        toml::array entries = node->is_array() ? *node->as_array() : toml::array{*node};
        for (size_t i = 0; i < entries.size(); ++i) {
            if (toml::table* entry = entries[i].as_table())
                entry->emplace<std::string>("name", default_name(key, *entry, i));
        }
        if (!entries.empty()) own.insert(key, std::move(entries));
    }
    for_each_path(own, [&](std::string& path) {
        const std::optional<FoundFile> found = find_file(folder, path);
        path = full_path(found ? found->path : folder / path).string();
    });
    return own.empty() ? "" : text_of(own);
}

void place_additions(Scene& scene, const Value& root, const ContentReader& read, Warnings& warnings) {
    Value tables{.where = root.where};
    const Value* copies = nullptr;
    for (const Value& entry : root.children) {
        if (entry.key == "copy") copies = &entry;
        if (entry.key != "copy" && std::ranges::count(addition_keys, entry.key) > 0) tables.children.push_back(entry);
    }
    const ImportOptions& options = scene.origin.import;
    Scene content = read(tables, {.frame_time = options.frame_time});  // the base's variant and clip are its own
    restyle(content, options);
    scene.animation_seconds = std::max(scene.animation_seconds, content.animation_seconds);
    content.sources.erase(content.sources.begin());  // the file that has the tables
    std::vector<ImageId> images;
    images.reserve(content.images.size());
    for (SceneImage& image : content.images) images.push_back(add(scene.images, std::move(image)));
    Model(std::move(content), images, scene).place({.where = root.where});
    drop_repeated_sources(scene);
    if (copies == nullptr) return;
    for (const Value& copy : copies->one_or_more()) add_copy(copy, scene, warnings);
}

}  // namespace tintype::native
