#include "viewer/panels/fields.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>
#include <string_view>
#include <utility>

namespace tintype::viewer {
namespace {

/// Gives what is drawn in its lifetime a label, an id and a tooltip.
class Row {
public:
    Row(const char* label, const std::string& tip) : tip_(tip) {
        ImGui::PushID(label);
        ImGui::BeginGroup();
        if (!std::string_view(label).starts_with("##")) control_label(label);
        ImGui::SetNextItemWidth(-FLT_MIN);
    }
    Row(const Row&) = delete;
    Row& operator=(const Row&) = delete;
    ~Row() {
        ImGui::EndGroup();
        tooltip(tip_);
        ImGui::PopID();
    }

private:
    const std::string& tip_;
};

bool drag_number(double& value, double step, const NumberRange& range, const char* format) {
    double edited = value;
    const bool changed = ImGui::DragScalar("##number", ImGuiDataType_Double, &edited, static_cast<float>(step), nullptr,
                                           nullptr, format, ImGuiSliderFlags_NoRoundToFormat);
    if (!changed || !std::isfinite(edited)) return false;
    edited = std::clamp(edited, range.low, range.high);
    return std::exchange(value, edited) != edited;
}

/// Typing takes effect with Enter: "1024" on its way there is 1, which would stop a render or restart it.
bool typed_number(const char* id, double& value, const NumberRange& range, const char* format) {
    static std::pair<ImGuiID, double> typed;  // one field is typed into at a time
    const ImGuiID field = ImGui::GetID(id);
    double edited = typed.first == field ? typed.second : value;
    if (ImGui::InputScalar(id, ImGuiDataType_Double, &edited, nullptr, nullptr, format)) typed = {field, edited};
    if (ImGui::IsItemActive() || typed.first != field) return false;
    typed = {};
    if (!std::isfinite(edited)) return false;
    edited = std::clamp(edited, range.low, range.high);
    return std::exchange(value, edited) != edited;
}

}  // namespace

bool checkbox(const char* label, bool& value, const std::string& tip) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {scaled(1), scaled(1)});
    ImGui::PushStyleVar(ImGuiStyleVar_FrameRounding, scaled(4));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemInnerSpacing, {scaled(7), 0});
    const bool changed = ImGui::Checkbox(label, &value);
    ImGui::PopStyleVar(3);
    tooltip(tip);
    return changed;
}

bool choice_field(const char* label, int& index, Names names, const std::string& tip) {
    const Row row(label, tip);
    const int before = index;
    if (begin_dropdown("##choice", index >= 0 && index < std::ssize(names) ? names[index] : "")) {
        for (int i = 0; i < std::ssize(names); ++i) {
            if (list_item(i, names[i], i == before)) index = i;
        }
        ImGui::EndCombo();
    }
    return index != before;
}

bool segmented_field(const char* label, int& index, Names names, const std::string& tip) {
    const Row row(label, tip);
    const int before = index, count = static_cast<int>(names.size());
    const float gap = scaled(2), width = (ImGui::GetContentRegionAvail().x - gap * (count - 1)) / count;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (int i = 0; i < count; ++i) {
        if (i > 0) ImGui::SameLine(0, gap);
        ImGui::PushStyleColor(ImGuiCol_Text, i == before ? palette::accent : palette::faint);
        ImGui::PushStyleColor(ImGuiCol_Button, i == before ? palette::hovered : palette::card);
        if (ImGui::Button(names[i], {width, 0})) index = i;
        ImGui::PopStyleColor(2);
    }
    ImGui::PopStyleVar();
    return index != before;
}

bool slider_field(const char* label, double& value, const SliderRange& range, const char* format,
                  const std::string& tip) {
    const Row row(label, tip);
    return slider("##slider", value, range, format);
}

bool number_field(const char* label, double& value, double step, const NumberRange& range, const char* format,
                  const std::string& tip) {
    const Row row(label, tip);
    return drag_number(value, step, range, format);
}

bool vector_field(const char* label, glm::dvec3& value, double step, const char* format, const std::string& tip) {
    const Row row(label, tip);
    const float gap = scaled(3), width = (ImGui::GetContentRegionAvail().x - 2 * gap) / 3;
    bool changed = false;
    for (int axis = 0; axis < 3; ++axis) {
        if (axis > 0) ImGui::SameLine(0, gap);
        ImGui::PushID(axis);
        ImGui::SetNextItemWidth(width);
        changed |= drag_number(value[axis], step, {}, format);
        ImGui::PopID();
    }
    return changed;
}

bool count_field(const char* label, uint32_t& value, const NumberRange& range, const std::string& tip) {
    const Row row(label, tip);
    double number = value;
    const bool changed = typed_number("##count", number, range, "%.0f");
    value = static_cast<uint32_t>(number);
    return changed;
}

bool optional_field(const char* label, std::optional<double>& value, double first, const NumberRange& range,
                    const char* format, const std::string& tip, const char* when_off) {
    const Row row(label, tip);
    const std::optional<double> before = value;
    bool is_on = value.has_value();
    const ImVec2 corner = ImGui::GetCursorPos();
    const float height = ImGui::GetFrameHeight();
    ImGui::SetCursorPosY(corner.y + scaled(4));
    if (checkbox("##on", is_on, "")) value = is_on ? std::optional(std::min(first, range.high)) : std::nullopt;
    ImGui::SetCursorPos({corner.x + height, corner.y});
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (value) {
        typed_number("##number", *value, range, format);
    } else {
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetStyle().FramePadding.x);
        ImGui::AlignTextToFramePadding();
        text(when_off, palette::faint);
    }
    return value != before;
}

bool optional_count_field(const char* label, std::optional<uint32_t>& value, double first, const NumberRange& range,
                          const std::string& tip) {
    std::optional<double> number = value;
    const bool changed = optional_field(label, number, first, range, "%.0f", tip);
    value = number;
    return changed;
}

bool resolution_field(const char* label, std::optional<glm::ivec2>& size, glm::ivec2 current, int largest_side,
                      const std::string& tip) {
    const Row row(label, tip);
    const std::optional<glm::ivec2> before = size;
    const float left = ImGui::GetCursorPosX();
    const auto name = [](glm::ivec2 of) { return fmt::format("{} \u00d7 {}", of.x, of.y); };
    if (begin_dropdown("##size", size ? "Fixed" : "Window, " + name(current))) {
        if (list_item(-1, "The window's", !size)) size.reset();
        const std::array<glm::ivec2, 7> sizes{
            {current, 2 * current, {1280, 720}, {1920, 1080}, {3840, 2160}, {1024, 1024}, {2048, 2048}}};
        for (int i = 0; i < std::ssize(sizes); ++i) {
            if (list_item(i, name(sizes[i]))) size = glm::min(sizes[i], largest_side);
        }
        ImGui::EndCombo();
    }
    if (!size) return size != before;
    ImGui::SetCursorPosX(left);
    const float width = share_of_row(2);
    for (int axis = 0; axis < 2; ++axis) {
        if (axis > 0) ImGui::SameLine();
        ImGui::SetNextItemWidth(width);
        double side = (*size)[axis];
        typed_number(axis == 0 ? "##width" : "##height", side, {1, static_cast<double>(largest_side)}, "%.0f");
        (*size)[axis] = static_cast<int>(side);
    }
    return size != before;
}

bool color_field(const char* label, glm::vec3& linear, const std::string& tip) {
    const Row row(label, tip);
    glm::vec3 encoded = glm::convertLinearToSRGB(linear);
    const ImVec2 size(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight());
    if (ImGui::ColorButton("##swatch", {encoded.r, encoded.g, encoded.b, 1}, ImGuiColorEditFlags_NoTooltip, size)) {
        ImGui::OpenPopup("picker");
    }
    if (!ImGui::BeginPopup("picker")) return false;
    ImGui::SetNextItemWidth(scaled(220));
    const bool changed = ImGui::ColorPicker3("##color", &encoded.r,
                                             ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                                 ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_DisplayHex);
    ImGui::EndPopup();
    if (changed) linear = glm::convertSRGBToLinear(glm::clamp(encoded, 0.0f, 1.0f));
    return changed;
}

bool text_field(const char* label, std::string& value, const char* placeholder, const std::string& tip) {
    const Row row(label, tip);
    return text_box("##text", value, placeholder);
}

}  // namespace tintype::viewer
