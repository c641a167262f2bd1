#include "viewer/panels/theme.h"

#include <cmath>

namespace tintype::viewer {
namespace {

float interface_scale = 1;  // goes with ImGui's own global style

void set_colors(ImGuiStyle& style) {
    const auto set = [&](ImU32 color, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(color);
    };
    set(palette::text, {ImGuiCol_Text});
    set(palette::faint, {ImGuiCol_TextDisabled});
    set(palette::panel, {ImGuiCol_WindowBg});
    set(palette::card, {ImGuiCol_PopupBg});
    set(palette::control, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
    set(palette::hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_Header, ImGuiCol_HeaderHovered,
                           ImGuiCol_ScrollbarGrab, ImGuiCol_Border});
    set(palette::pressed, {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive,
                           ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
    set(palette::accent, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram});
    set((palette::accent & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 90), {ImGuiCol_TextSelectedBg});
    set(IM_COL32_BLACK_TRANS, {ImGuiCol_ScrollbarBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
}

}  // namespace

void apply_theme(const WindowMetrics& window) {
    // Glyphs are made at the size of the pixels, and ImGui works in screen coordinates.
    const auto pixels_per_coordinate = static_cast<float>(window.to_pixels({1, 1}).x);
    load_fonts(window.content_scale);
    ImGui::GetIO().FontGlobalScale = 1 / pixels_per_coordinate;

    ImGuiStyle style;
    style.WindowPadding = {18, 16};
    style.FramePadding = {9, 5};
    style.ItemSpacing = {8, 6};
    style.WindowRounding = 8;
    style.FrameRounding = style.PopupRounding = style.ScrollbarRounding = 5;
    style.GrabMinSize = 8;
    style.ScrollbarSize = 9;
    style.DisabledAlpha = 0.45f;
    style.WindowBorderSize = 0;
    style.ScaleAllSizes(window.content_scale / pixels_per_coordinate);
    style.WindowMinSize = {1, 1};  // not scaled, since ImGui aborts on less
    set_colors(style);
    ImGui::GetStyle() = style;
    interface_scale = window.content_scale / pixels_per_coordinate;
}

float scaled(float length) { return std::round(length * interface_scale); }

}  // namespace tintype::viewer
