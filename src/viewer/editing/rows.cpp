#include "viewer/editing/rows.h"

#include <algorithm>
#include <glm/common.hpp>

namespace tintype::viewer {

bool title(const char* kind, const std::string& name, bool is_edited) {
    heading(kind);
    const float reset_width = ImGui::CalcTextSize("Reset").x;
    const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    fitted_text(name, palette::text, Font::strong, ImGui::GetContentRegionAvail().x - reset_width - scaled(10));
    if (!is_edited) return false;
    ImGui::SameLine();
    ImGui::SetCursorPosX(right - reset_width);
    ImGui::PushID(kind);
    const bool clicked = link("Reset", "Back to how the scene's file has it", palette::accent);
    ImGui::PopID();
    return clicked;
}

void slider_row(const char* label, std::optional<float>& edited, std::optional<float> own, const SliderRange& range,
                const char* format, const std::string& tip) {
    if (!own) return;
    double value = edited.value_or(*own);
    if (slider_field(label, value, range, format, tip)) edited = static_cast<float>(value);
}

void fraction_row(const char* label, std::optional<float>& edited, std::optional<float> own, const std::string& tip) {
    slider_row(label, edited, own, {0, 1}, "%.2f", tip);
}

void color_row(const char* label, std::optional<glm::vec3>& edited, std::optional<glm::vec3> own,
               const std::string& tip) {
    if (!own) return;
    glm::vec3 value = edited.value_or(*own);
    if (color_field(label, value, tip)) edited = glm::clamp(value, 0.0f, 1.0f);
}

void strength_row(const char* label, std::optional<float>& edited, std::optional<float> own, const std::string& tip) {
    if (!own) return;
    double value = edited.value_or(*own);
    const double step = 0.01 * std::max<double>(value, *own > 0 ? *own / 10 : 1);
    const char* format = value >= 100 ? "%.0f" : value >= 0.1 || value == 0 ? "%.2f" : "%.2g";
    if (number_field(label, value, step, {0, most_strength}, format, tip + ". Drag, or double-click to type")) {
        edited = static_cast<float>(value);
    }
}

}  // namespace tintype::viewer
