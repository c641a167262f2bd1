#include "viewer/inspection/panels/canvas.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace tintype::viewer {
namespace {

ImVec2 to_imgui(glm::vec2 point) { return {point.x, point.y}; }

float size_of(Font face) { return font(face)->FontSize * ImGui::GetIO().FontGlobalScale; }

}  // namespace

void Canvas::line(glm::vec2 from, glm::vec2 to, ImU32 color, float width) const {
    list_.AddLine(to_imgui(from), to_imgui(to), color, width);
}

void Canvas::dashes(glm::vec2 from, glm::vec2 to, ImU32 color, float width) const {
    const int count = std::clamp(static_cast<int>(glm::distance(from, to) / scaled(9)), 1, 1000);
    const glm::vec2 step = (to - from) / (static_cast<float>(count) - 0.4f);
    for (int i = 0; i < count; ++i) {
        const glm::vec2 start = from + static_cast<float>(i) * step;
        line(start, start + 0.6f * step, color, width);
    }
}

void Canvas::fill(glm::vec2 low, glm::vec2 high, ImU32 color, float rounding) const {
    list_.AddRectFilled(to_imgui(low), to_imgui(high), color, rounding);
}

void Canvas::frame(glm::vec2 low, glm::vec2 high, ImU32 color, float width) const {
    list_.AddRect(to_imgui(low), to_imgui(high), color, 0, 0, width);
}

void Canvas::gradient(glm::vec2 low, glm::vec2 high, ImU32 left, ImU32 right) const {
    list_.AddRectFilledMultiColor(to_imgui(low), to_imgui(high), left, right, right, left);
}

void Canvas::disk(glm::vec2 centre, float radius, ImU32 color) const {
    list_.AddCircleFilled(to_imgui(centre), radius, color);
}

void Canvas::text(glm::vec2 at, glm::vec2 anchor, const std::string& words, ImU32 color, Font face) const {
    list_.AddText(font(face), size_of(face), to_imgui(glm::round(at - anchor * text_size(words, face))), color,
                  words.c_str());
}

void Canvas::label(glm::vec2 at, glm::vec2 anchor, const std::string& words, ImU32 color) const {
    const glm::vec2 padding(scaled(9), scaled(5));
    const glm::vec2 size = text_size(words, Font::body) + 2.0f * padding;
    const glm::vec2 low = glm::round(at - anchor * size);
    fill(low, low + size, with_alpha(palette::panel, 225), scaled(5));
    text(low + padding, {0, 0}, words, color, Font::body);
}

glm::vec2 text_size(const std::string& words, Font face) {
    want_glyphs(words);
    return from_imgui(font(face)->CalcTextSizeA(size_of(face), FLT_MAX, 0, words.c_str()));
}

Box add_chart(float height) {
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, scaled(height)});
    const Box box{from_imgui(ImGui::GetItemRectMin()), from_imgui(ImGui::GetItemRectMax())};
    Canvas(ImGui::GetWindowDrawList()).fill(box.low, box.high, palette::backdrop, scaled(5));
    return box;
}

}  // namespace tintype::viewer
