#include "viewer/editing/outline.h"

#include <algorithm>
#include <sstream>

#include "core/text.h"
#include "scene/edit/material_edits.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

const PartNames& names_of(const SceneParts& parts, PartKind kind) {
    if (kind == PartKind::object) return parts.object_names;
    return kind == PartKind::material ? parts.material_names : parts.light_names;
}

/// One that has been dimmed to nothing still counts, so that it does not leave the list in the middle of a drag.
std::vector<bool> glowing_materials(const SceneParts& parts, const SceneEdits& edits) {
    std::vector<bool> glowing(parts.materials.size());
    for (size_t i = 0; i < glowing.size(); ++i) glowing[i] = emits(parts.materials[i]);
    for (const auto& [name, edit] : edits.materials) {
        const std::optional<uint32_t> index = parts.material_names.find(name);
        if (index && emits(edited(parts.materials[*index], edit))) glowing[*index] = true;
    }
    return glowing;
}

std::vector<std::string> words_of(const std::string& search) {
    std::istringstream stream(lower_case(search));
    std::vector<std::string> words;
    for (std::string word; stream >> word;) words.push_back(word);
    return words;
}

bool matches(const SceneParts& parts, Part part, const std::vector<std::string>& words) {
    if (words.empty()) return true;
    std::string text = label_of(parts, part);
    if (part.kind == PartKind::object) text += " " + parts.material_names[parts.objects[part.index].material].name;
    text = lower_case(text);
    return std::ranges::all_of(words, [&](const std::string& word) { return text.find(word) != std::string::npos; });
}

}  // namespace

std::string label_of(const SceneParts& parts, Part part) {
    if (part.kind == PartKind::environment) return "Environment";
    const char* kind = part.kind == PartKind::object ? "Object" : part.kind == PartKind::light ? "Light" : "Material";
    return shown_name(names_of(parts, part.kind).label(part.index, kind));
}

bool is_visible(const SceneParts& parts, const SceneEdits& edits, Part part) {
    if (part.kind == PartKind::light) return edit_of(edits.lights, parts.light_names[part.index]).visible;
    if (part.kind != PartKind::object) return true;
    return parts.objects[part.index].visible && edit_of(edits.objects, parts.object_names[part.index]).visible;
}

bool is_edited(const SceneParts& parts, const SceneEdits& edits, Part part) {
    switch (part.kind) {
        case PartKind::object: return edits.objects.contains(parts.object_names[part.index]);
        case PartKind::material: return edits.materials.contains(parts.material_names[part.index]);
        case PartKind::light: return edits.lights.contains(parts.light_names[part.index]);
        case PartKind::environment: break;
    }
    return edits.environment != EnvironmentEdit{};
}

const std::vector<Part>& Outline::rows(const SceneParts& parts, const SceneEdits& edits) {
    Query query{page, search, page == PartKind::light ? glowing_materials(parts, edits) : std::vector<bool>()};
    if (query == query_) return rows_;
    rows_.clear();
    const std::vector<std::string> words = words_of(search);
    const auto offer = [&](Part part) {
        if (matches(parts, part, words)) rows_.push_back(part);
    };
    for (uint32_t i = 0; page != PartKind::environment && i < names_of(parts, page).size(); ++i) offer({page, i});
    for (uint32_t i = 0; page == PartKind::light && i < parts.objects.size(); ++i) {
        if (query.glowing[parts.objects[i].material]) offer({PartKind::object, i});
    }
    query_ = std::move(query);
    return rows_;
}

std::optional<Part> Outline::shown(const SceneParts& parts) const {
    if (page != PartKind::material || !selected || selected->kind != PartKind::object) return selected;
    return Part{PartKind::material, parts.objects[selected->index].material};
}

void Outline::reveal(std::optional<Part> part) {
    selected = part;
    if (!part) return;
    wants_scroll = true;
    if (query_ && query_->page == page && query_->search == search && std::ranges::count(rows_, *part) > 0) return;
    if (page != PartKind::material) page = part->kind;
    search.clear();
}

void Outline::take_over(const Outline& earlier, const SceneParts& earlier_parts, const SceneParts& parts) {
    page = earlier.page;
    search = earlier.search;
    if (!earlier.selected) return;
    const auto [kind, index] = *earlier.selected;
    const std::optional<uint32_t> found = names_of(parts, kind).find(names_of(earlier_parts, kind)[index]);
    if (found) selected = {kind, *found};
}

}  // namespace tintype::viewer
