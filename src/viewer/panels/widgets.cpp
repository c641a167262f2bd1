#include "viewer/panels/widgets.h"

#include <algorithm>
#include <cmath>

namespace tintype::viewer {
namespace {

constexpr float label_width = 96;

/// Drops whole UTF-8 characters from the end.
std::string cut_to_width(std::string words, float width) {
    if (ImGui::CalcTextSize(words.c_str()).x <= width) return words;
    constexpr size_t more_than_fits = 400;
    words.resize(std::min(words.size(), more_than_fits));
    while (!words.empty() && ImGui::CalcTextSize((words + "...").c_str()).x > width) {
        while (words.size() > 1 && (words.back() & 0xc0) == 0x80) words.pop_back();
        words.pop_back();
    }
    return words + "...";
}

}  // namespace

void text(const std::string& words, ImU32 color, Font face) {
    ImGui::PushFont(font(face));
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(words.c_str());
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void paragraph(const std::string& words, ImU32 color) {
    ImGui::PushTextWrapPos();
    text(words, color);
    ImGui::PopTextWrapPos();
}

void fitted_text(const std::string& words, ImU32 color, Font face) {
    ImGui::PushFont(font(face));
    const std::string fitted = cut_to_width(words, ImGui::GetContentRegionAvail().x);
    ImGui::PopFont();
    text(fitted, color, face);
    if (fitted != words) tooltip(words);
}

void heading(const std::string& title) {
    ImGui::Dummy({0, scaled(3)});
    ImGui::Separator();
    ImGui::Dummy({0, scaled(1)});
    text(title, palette::faint, Font::caption);
}

void control_label(const char* label) {
    ImGui::AlignTextToFramePadding();
    text(label, palette::faint);
    ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + scaled(label_width));
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void readout(const char* label, const std::string& value) {
    text(label, palette::faint);
    ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + scaled(label_width));
    paragraph(value);
}

bool slider(const char* id, double& value, const SliderRange& range, const char* format) {
    const auto [low, high, logarithmic] = range;
    const ImGuiSliderFlags flags = ImGuiSliderFlags_NoRoundToFormat | (logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    double edited = value;
    const bool changed =
        ImGui::SliderScalar(id, ImGuiDataType_Double, &edited, &low, &high, format, flags) && std::isfinite(edited);
    if (changed) value = std::clamp(edited, low, high);

    const double share = logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
    const float left = ImGui::GetItemRectMin().x + scaled(5), right = ImGui::GetItemRectMax().x - scaled(5);
    const float bottom = ImGui::GetItemRectMax().y, top = bottom - scaled(2);
    const float position = left + (right - left) * static_cast<float>(std::clamp(share, 0.0, 1.0));
    ImGui::GetWindowDrawList()->AddRectFilled({left, top}, {right, bottom}, palette::pressed);
    ImGui::GetWindowDrawList()->AddRectFilled({left, top}, {position, bottom}, palette::accent);
    return changed;
}

void tooltip(const std::string& words) {
    if (!ImGui::IsItemHovered() || ImGui::IsItemActive()) return;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(10), scaled(7)});
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(scaled(300));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopStyleVar();
}

bool list_item(int id, const std::string& words, bool selected, ImU32 color) {
    // As a Selectable's label, anything after ## in the words would be hidden.
    const float left = ImGui::GetCursorPosX();
    ImGui::PushID(id);
    const bool clicked = ImGui::Selectable("##item", selected);
    ImGui::PopID();
    ImGui::SameLine();
    ImGui::SetCursorPosX(left);
    text(words, color);
    return clicked;
}

float share_of_row(int count) {
    return (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x * (count - 1)) / count;
}

void begin_card(const Card& card) {
    const ImVec2 density = ImGui::GetIO().DisplayFramebufferScale;
    const glm::vec2 origin = glm::vec2(card.area.origin) / glm::vec2(density.x, density.y);
    const glm::vec2 size = glm::vec2(card.area.size) / glm::vec2(density.x, density.y);
    const float margin = scaled(20);
    const ImVec2 room(std::max(size.x - 2 * margin, scaled(120)), std::max(size.y - 2 * margin, scaled(50)));

    ImGui::SetNextWindowPos({origin.x + size.x / 2, origin.y + margin + room.y * card.height_in_area}, ImGuiCond_Always,
                            {0.5f, card.height_in_area});
    ImGui::SetNextWindowSizeConstraints({std::min(scaled(card.width), room.x), 0},
                                        {card.width > 0 ? std::min(scaled(card.width), room.x) : room.x, room.y});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, palette::card);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    const ImGuiWindowFlags input =
        card.takes_input ? 0 : ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing;
    ImGui::Begin(card.id, nullptr,
                 input | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
}

}  // namespace tintype::viewer
