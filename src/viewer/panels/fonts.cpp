#include "viewer/panels/fonts.h"

#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <list>
#include <set>
#include <vector>

#include "viewer/panels/find_font.h"

namespace tintype::viewer {
namespace {

struct FontChoice {
    Weight weight;
    float size;
};

/// In the order of Font.
constexpr std::array<FontChoice, 5> font_choices{{{Weight::regular, 16},
                                                  {Weight::semibold, 18},
                                                  {Weight::semibold, 13},
                                                  {Weight::regular, 14},
                                                  {Weight::medium, 32}}};

constexpr std::array<ImWchar, 7> common_glyphs{0x20, 0x17f, 0x370, 0x45f, 0x2010, 0x2026, 0};
constexpr std::array<ImWchar, 3> figure_glyphs{0x20, 0x3f, 0};

/// More than a window can show. Beyond it the atlas starts again, so that it stays a texture that OpenGL can hold.
constexpr size_t most_wanted = 4000;

// These go with ImGui's own global context.
std::set<char32_t> wanted;
bool wanted_has_grown = false;
std::list<std::vector<ImWchar>> ranges;  // the atlas points into them

const ImWchar* ranges_of(const std::set<char32_t>& characters) {
    std::vector<ImWchar>& list = ranges.emplace_back();
    for (const char32_t character : characters) list.insert(list.end(), 2, static_cast<ImWchar>(character));
    list.push_back(0);
    return list.data();
}

/// Returns the height of its line, in ems.
float add_main_font(ImFontAtlas& atlas, Weight weight, float pixels, const ImWchar* glyphs) {
    ImFontConfig options;
    const fs::path file = find_font(weight);
    if (const std::optional<float> height = line_height(file)) {
        options.OversampleH = 2;
        atlas.AddFontFromFileTTF(file.c_str(), pixels, &options, glyphs);
        return *height;
    }
    // ImGui's own font is drawn on a grid of 13 pixels, and is legible only at multiples of that.
    options.SizePixels = 13 * std::fmax(1, std::floor(pixels / 13));
    options.OversampleH = 1;
    options.PixelSnapH = true;
    atlas.AddFontDefault(&options);
    return pixels / options.SizePixels;
}

/// Merges them into the last font at the same size of em, whatever room they leave between their lines.
void add_fallback_fonts(ImFontAtlas& atlas, Weight weight, float pixels_per_em) {
    for (const FallbackFont& fallback : find_fallback_fonts(wanted, weight)) {
        ImFontConfig options;
        options.MergeMode = true;
        options.FontNo = fallback.index;
        options.OversampleH = 1;
        options.PixelSnapH = true;
        atlas.AddFontFromFileTTF(fallback.file.c_str(), pixels_per_em * fallback.line_height, &options,
                                 ranges_of(fallback.characters));
    }
}

}  // namespace

void load_fonts(float content_scale) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    ranges.clear();
    if (wanted.size() > most_wanted) wanted.clear();  // what is on show is wanted again in the next frame
    for (const FontChoice& choice : font_choices) {
        const bool is_figure = &choice == &font_choices.back();
        const float pixels = std::round(choice.size * content_scale);
        const float height =
            add_main_font(atlas, choice.weight, pixels, is_figure ? figure_glyphs.data() : common_glyphs.data());
        if (!is_figure) add_fallback_fonts(atlas, choice.weight, pixels / height);
    }
    wanted_has_grown = false;
}

ImFont* font(Font which) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)]; }

void want_glyphs(std::string_view words) {
    while (!words.empty()) {
        unsigned int character = 0;
        const int length = ImTextCharFromUtf8(&character, words.data(), words.data() + words.size());
        words.remove_prefix(std::clamp<size_t>(length, 1, words.size()));
        if (character < 0x80) continue;
        const bool is_drawn = font(Font::body)->FindGlyphNoFallback(static_cast<ImWchar>(character)) != nullptr;
        if (!is_drawn) wanted_has_grown |= wanted.insert(character).second;
    }
}

bool needs_more_glyphs() { return wanted_has_grown; }

}  // namespace tintype::viewer
