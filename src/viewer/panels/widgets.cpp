#include "viewer/panels/widgets.h"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

constexpr double tooltip_delay = 0.5;
constexpr size_t longest_text = 2000;  // bytes; a message may quote a name of any length

// These go with ImGui's own global context.
std::optional<double> frame_request;
struct {
    ImVec2 corner;
    double since = 0;
    int last_frame = 0;
} resting;

/// How long the cursor has been on the last item.
double seconds_on_item() {
    const ImVec2 corner = ImGui::GetItemRectMin();
    if (ImGui::GetFrameCount() > resting.last_frame + 1 || corner.x != resting.corner.x ||
        corner.y != resting.corner.y) {
        resting = {corner, ImGui::GetTime()};
    }
    resting.last_frame = ImGui::GetFrameCount();
    return ImGui::GetTime() - resting.since;
}

void draw_chevron(ImDrawList& list, ImVec2 centre, bool down) {
    const float reach = scaled(4), half = reach / 2;
    const ImVec2 tip = down ? ImVec2(centre.x, centre.y + half) : ImVec2(centre.x + half, centre.y);
    list.PathLineTo({tip.x - reach, tip.y - reach});
    list.PathLineTo(tip);
    list.PathLineTo(down ? ImVec2(tip.x + reach, tip.y - reach) : ImVec2(tip.x - reach, tip.y + reach));
    list.PathStroke(palette::faint, 0, scaled(3) / 2);
}

void draw_rule() {
    if (ImGui::GetCursorPosY() <= ImGui::GetCursorStartPos().y + ImGui::GetScrollY()) return;
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float y = at.y + scaled(5);
    ImGui::GetWindowDrawList()->AddLine({at.x, y}, {at.x + ImGui::GetContentRegionAvail().x, y}, palette::control);
    ImGui::Dummy({0, scaled(9)});
}

/// Moves on to where a row's value starts, from a label that began at `left`.
void skip_to_value(float left) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(left + label_width(), ImGui::GetCursorPosX()));
}

/// Drops whole UTF-8 characters from the end.
std::string cut_to_width(std::string words, float width) {
    want_glyphs(shortened(words, longest_text));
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
    const std::string shown = shortened(words, longest_text);
    want_glyphs(shown);
    ImGui::TextUnformatted(shown.c_str());
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void paragraph(const std::string& words, ImU32 color) {
    ImGui::PushTextWrapPos();
    text(words, color);
    ImGui::PopTextWrapPos();
}

void fitted_text(const std::string& words, ImU32 color, Font face, float width) {
    ImGui::PushFont(font(face));
    const std::string fitted = cut_to_width(words, width > 0 ? width : ImGui::GetContentRegionAvail().x);
    ImGui::PopFont();
    text(fitted, color, face);
    if (fitted != words) tooltip(words);
}

bool link(const std::string& words, const std::string& tip, ImU32 color) {
    const ImVec2 at = ImGui::GetCursorScreenPos(), size = ImGui::CalcTextSize(words.c_str());
    const bool clicked = ImGui::InvisibleButton(tip.c_str(), size);
    ImGui::GetWindowDrawList()->AddText(at, ImGui::IsItemHovered() ? palette::text : color, words.c_str());
    tooltip(tip);
    return clicked;
}

void pill(const std::string& words, const std::string& tip) {
    ImGui::PushFont(font(Font::caption));
    const ImVec2 at = ImGui::GetCursorScreenPos(), size = ImGui::CalcTextSize(words.c_str());
    const float side = scaled(8), height = scaled(16), rim = scaled(2);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({at.x, at.y - rim}, {at.x + size.x + 2 * side, at.y + height + rim}, palette::control, height);
    list.AddText({at.x + side, at.y + std::round((height - size.y) / 2)}, palette::accent, words.c_str());
    ImGui::PopFont();
    ImGui::Dummy({size.x + 2 * side, height});
    tooltip(tip);
}

void hint(const std::string& words) { paragraph(words, palette::faint); }

void heading(const std::string& title) {
    draw_rule();
    text(title, palette::faint, Font::caption);
}

bool folding_heading(const std::string& title, bool open_at_first) {
    draw_rule();
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID id = ImGui::GetID(title.c_str());
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const ImVec2 size(std::max(ImGui::GetContentRegionAvail().x, 1.0f), scaled(14));
    const bool open = storage.GetBool(id, open_at_first) != ImGui::InvisibleButton(title.c_str(), size);
    storage.SetBool(id, open);
    const ImU32 color = ImGui::IsItemHovered() ? palette::text : palette::faint;
    draw_chevron(*ImGui::GetWindowDrawList(), {at.x + size.x - scaled(6), at.y + size.y / 2}, open);
    ImGui::SetCursorScreenPos(at);
    text(title, color, Font::caption);
    return open;
}

bool button(const char* label, const std::string& tip, float width, Emphasis emphasis) {
    const bool primary = emphasis == Emphasis::primary;
    ImGui::PushStyleColor(ImGuiCol_Text, primary ? palette::backdrop : palette::text);
    ImGui::PushStyleColor(ImGuiCol_Button, primary ? palette::accent : palette::control);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, primary ? palette::bright_accent : palette::hovered);
    ImGui::PushStyleColor(ImGuiCol_ButtonActive, primary ? palette::accent : palette::pressed);
    const bool clicked = ImGui::Button(label, {width > 0 ? width : -FLT_MIN, 0});
    ImGui::PopStyleColor(4);
    tooltip(tip);
    return clicked;
}

bool text_box(const char* id, std::string& value, const char* placeholder, ImGuiInputTextFlags flags) {
    const bool changed = ImGui::InputTextWithHint(id, placeholder, &value, flags);
    want_glyphs(placeholder);
    want_glyphs(value);
    return changed;
}

bool begin_dropdown(const char* id, const std::string& chosen) {
    const ImVec2 at = ImGui::GetCursorScreenPos(), padding = ImGui::GetStyle().FramePadding;
    const float width = ImGui::CalcItemWidth(), height = ImGui::GetFrameHeight();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {padding.x, scaled(8)});
    const bool open = ImGui::BeginCombo(id, nullptr, ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLarge);
    ImGui::PopStyleVar();
    list.AddText({at.x + padding.x, at.y + padding.y}, ImGui::GetColorU32(ImGuiCol_Text),
                 cut_to_width(chosen, width - padding.x - height).c_str());
    draw_chevron(list, {at.x + width - height / 2, at.y + height / 2}, true);
    return open;
}

void progress_line(std::optional<double> done, float width) {
    if (width <= 0) width = ImGui::GetContentRegionAvail().x;
    double from = 0, to = std::clamp(done.value_or(0), 0.0, 1.0);
    if (!done) {
        constexpr double length = 0.3, seconds_across = 1.6;
        const double head = std::fmod(ImGui::GetTime() / seconds_across, 1) * (1 + length);
        from = std::max(head - length, 0.0);
        to = std::min(head, 1.0);
        request_frame_in(0.1);
    }
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float height = scaled(4);
    const auto fill = [&](float left, float right, ImU32 color) {
        ImGui::GetWindowDrawList()->AddRectFilled({at.x + width * left, at.y}, {at.x + width * right, at.y + height},
                                                  color, height / 2);
    };
    fill(0, 1, palette::control);
    if (to > from) fill(from, to, palette::accent);
    ImGui::Dummy({width, height});
}

void centred_progress_line(std::optional<double> done, float width) {
    ImGui::BeginGroup();
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + std::round((ImGui::GetTextLineHeight() - scaled(4)) / 2));
    progress_line(done, width);
    ImGui::EndGroup();
}

float label_width() { return scaled(110); }

void control_label(const char* label) {
    const float left = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    text(label, palette::faint);
    skip_to_value(left);
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void readout(const char* label, const std::string& value, const std::string& tip) {
    const float left = ImGui::GetCursorPosX();
    ImGui::BeginGroup();
    text(label, palette::faint);
    skip_to_value(left);
    paragraph(value);
    ImGui::EndGroup();
    tooltip(tip);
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
    if (words.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsItemActive()) return;
    if (const double waited = seconds_on_item(); waited < tooltip_delay)
        return request_frame_in(tooltip_delay - waited);
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(10), scaled(7)});
    ImGui::BeginTooltip();
    if (ImGui::IsWindowAppearing()) request_frame_in(0);  // its first frame only measures it
    ImGui::PushTextWrapPos(scaled(300));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopStyleVar(2);
}

void request_frame_in(double seconds) { frame_request = std::min(frame_request.value_or(seconds), seconds); }

std::optional<double> take_frame_request() { return std::exchange(frame_request, std::nullopt); }

ImVec2 to_interface(glm::dvec2 pixels) {
    const ImVec2 density = ImGui::GetIO().DisplayFramebufferScale;
    return {static_cast<float>(pixels.x / density.x), static_cast<float>(pixels.y / density.y)};
}

bool list_item(int id, const std::string& words, bool selected, ImU32 color, float margin) {
    // As a Selectable's label, anything after ## in the words would be hidden.
    const float left = ImGui::GetCursorPosX();
    ImGui::PushID(id);
    const float width = margin > 0 ? ImGui::GetContentRegionAvail().x - margin : 0;
    const bool clicked = ImGui::Selectable("##item", selected, 0, {width, 0});
    ImGui::PopID();
    ImGui::SameLine();
    ImGui::SetCursorPosX(left);
    text(margin > 0 ? cut_to_width(words, width) : words, selected && color == palette::text ? palette::accent : color);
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
    if (ImGui::IsWindowAppearing()) request_frame_in(0);  // its first frame only measures it
}

bool clicked_outside() {
    return ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::IsAnyItemHovered() && !ImGui::IsWindowHovered();
}

void begin_bar(const char* id, const Rect& area, glm::vec2 padding, bool scrolls) {
    ImGui::SetNextWindowPos(to_interface(area.origin));
    ImGui::SetNextWindowSize(to_interface(area.size));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(padding.x), scaled(padding.y)});
    const ImGuiWindowFlags still = scrolls ? 0 : ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    ImGui::Begin(id, nullptr,
                 still | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar(2);
}

}  // namespace tintype::viewer
