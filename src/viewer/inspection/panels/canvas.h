#pragma once

#include <glm/vec2.hpp>
#include <string>

#include "viewer/panels/widgets.h"

namespace tintype::viewer {

/// Free drawing, in ImGui's coordinates but with vectors that can be added.
class Canvas {
public:
    explicit Canvas(ImDrawList* list) : list_(*list) {}

    void line(glm::vec2 from, glm::vec2 to, ImU32 color, float width = 1) const;
    void dashes(glm::vec2 from, glm::vec2 to, ImU32 color, float width = 1) const;
    void fill(glm::vec2 low, glm::vec2 high, ImU32 color, float rounding = 0) const;
    void frame(glm::vec2 low, glm::vec2 high, ImU32 color, float width = 1) const;
    void gradient(glm::vec2 low, glm::vec2 high, ImU32 left, ImU32 right) const;
    void disk(glm::vec2 centre, float radius, ImU32 color) const;

    /// `anchor` says which point of the text is `at`, from (0, 0) for its top left to (1, 1).
    void text(glm::vec2 at, glm::vec2 anchor, const std::string& words, ImU32 color, Font face = Font::caption) const;

    /// Text on a dark plate, which can be read over any picture.
    void label(glm::vec2 at, glm::vec2 anchor, const std::string& words, ImU32 color = palette::text) const;

private:
    ImDrawList& list_;
};

inline glm::vec2 from_imgui(ImVec2 point) { return {point.x, point.y}; }

glm::vec2 text_size(const std::string& words, Font face = Font::caption);

constexpr ImU32 with_alpha(ImU32 color, int alpha) { return (color & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, alpha); }

struct Box {
    glm::vec2 low, high;

    glm::vec2 size() const { return high - low; }
    glm::vec2 at(glm::vec2 share) const { return low + share * size(); }
};

/// Takes the panel's whole width as its next item, and gives it a dark ground. `height` is in units of the interface.
Box add_chart(float height);

}  // namespace tintype::viewer
