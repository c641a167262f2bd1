#include "viewer/panels/theme.h"

#include <array>
#include <cmath>
#include <string>

#include "viewer/panels/find_font.h"

namespace tintype::viewer {
namespace {

float interface_scale = 1;  // goes with ImGui's own global style

struct FontChoice {
    Weight weight;
    float size;
};

/// In the order of Font.
constexpr std::array<FontChoice, 4> font_choices{
    {{Weight::regular, 16}, {Weight::semibold, 18}, {Weight::semibold, 13}, {Weight::medium, 32}}};

/// For names from files: Latin, Greek, Cyrillic and punctuation.
constexpr std::array<ImWchar, 7> text_glyphs{0x20, 0x17f, 0x370, 0x45f, 0x2010, 0x2026, 0};
constexpr std::array<ImWchar, 3> figure_glyphs{0x20, 0x3f, 0};

void load_fonts(float content_scale) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    for (const FontChoice& choice : font_choices) {
        ImFontConfig options;
        options.SizePixels = std::round(choice.size * content_scale);
        options.OversampleH = 2;
        const ImWchar* glyphs = &choice == &font_choices.back() ? figure_glyphs.data() : text_glyphs.data();
        if (const std::string file = find_font(choice.weight); !file.empty()) {
            atlas.AddFontFromFileTTF(file.c_str(), options.SizePixels, &options, glyphs);
        } else {
            // ImGui's own font is drawn on a grid of 13 pixels, and is legible only at multiples of that.
            options.SizePixels = 13 * std::fmax(1, std::floor(options.SizePixels / 13));
            options.OversampleH = 1;
            options.PixelSnapH = true;
            atlas.AddFontDefault(&options);
        }
    }
}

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

ImFont* font(Font which) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)]; }

float scaled(float length) { return std::round(length * interface_scale); }

}  // namespace tintype::viewer
