#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/edit/scene_parts.h"

namespace tintype::viewer {

/// Also the pages of the outliner.
enum class PartKind { object, material, light, environment };

struct Part {
    PartKind kind = PartKind::object;
    uint32_t index = 0;  // into the SceneParts' names of that kind

    bool operator==(const Part&) const = default;
};

/// Safe to print.
std::string label_of(const SceneParts& parts, Part part);

bool is_visible(const SceneParts& parts, const SceneEdits& edits, Part part);
bool is_edited(const SceneParts& parts, const SceneEdits& edits, Part part);

/// What the outliner lists, and which part is selected.
class Outline {
public:
    /// The parts of `page` that have every word of `search` in their name or, for an object, its material's. Objects
    /// that glow count as lights. It searches only when something has changed.
    const std::vector<Part>& rows(const SceneParts& parts, const SceneEdits& edits);

    /// What is selected or, on the page of materials, what that is made of.
    std::optional<Part> shown(const SceneParts& parts) const;

    /// Selects `part`, and turns to where it is listed.
    void reveal(std::optional<Part> part);

    /// Keeps the page and the search, and the selection if a part still has that name.
    void take_over(const Outline& earlier, const SceneParts& earlier_parts, const SceneParts& parts);

    PartKind page = PartKind::object;
    std::string search;
    std::optional<Part> selected;
    bool wants_scroll = false;  // to the selected row

private:
    struct Query {
        PartKind page;
        std::string search;
        std::vector<bool> glowing;  // by material, on the page of lights

        bool operator==(const Query&) const = default;
    };

    std::optional<Query> query_;
    std::vector<Part> rows_;
};

}  // namespace tintype::viewer
