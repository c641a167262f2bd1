#include "viewer/panels/find_font.h"

#include <fontconfig/fontconfig.h>
#include <stb_truetype.h>

#include <array>
#include <memory>
#include <span>

#include "core/error.h"
#include "core/files.h"

namespace tintype::viewer {
namespace {

bool is_usable(const fs::path& file) {
    const std::string extension = lower_extension(file);
    return (extension == ".otf" || extension == ".ttf") && is_file(file);
}

/// Servers often have the library without its configuration, and it complains on standard error if it is used then.
bool fontconfig_is_set_up() {
    const std::unique_ptr<FcConfig, decltype(&FcConfigDestroy)> empty(FcConfigCreate(), FcConfigDestroy);
    const std::unique_ptr<FcChar8, decltype(&FcStrFree)> file(FcConfigGetFilename(empty.get(), nullptr), FcStrFree);
    return file != nullptr;
}

using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;

Pattern pattern_for(Weight weight) {
    constexpr std::array weights{FC_WEIGHT_REGULAR, FC_WEIGHT_MEDIUM, FC_WEIGHT_SEMIBOLD};
    Pattern wanted(FcNameParse(reinterpret_cast<const FcChar8*>("Inter,sans-serif")), FcPatternDestroy);
    FcPatternAddInteger(wanted.get(), FC_WEIGHT, weights[static_cast<size_t>(weight)]);
    FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
    FcDefaultSubstitute(wanted.get());
    return wanted;
}

fs::path file_of(const FcPattern* font) {
    FcChar8* file = nullptr;
    if (font == nullptr || FcPatternGetString(font, FC_FILE, 0, &file) != FcResultMatch) return {};
    return reinterpret_cast<const char*>(file);
}

fs::path ask_fontconfig(Weight weight) {
    FcResult result = FcResultNoMatch;
    const Pattern found(FcFontMatch(nullptr, pattern_for(weight).get(), &result), FcPatternDestroy);
    return file_of(found.get());
}

/// None if it is a font of bitmaps, or of layers of colour.
std::set<char32_t> outlines_among(const std::set<char32_t>& characters, const FcPattern* font) {
    FcCharSet* covered = nullptr;
    FcBool outline = FcFalse, color = FcFalse;
    FcPatternGetBool(font, FC_OUTLINE, 0, &outline);
    FcPatternGetBool(font, FC_COLOR, 0, &color);
    if (outline == FcFalse || color == FcTrue || FcPatternGetCharSet(font, FC_CHARSET, 0, &covered) != FcResultMatch)
        return {};
    std::set<char32_t> found = characters;
    std::erase_if(found, [&](char32_t character) { return FcCharSetHasChar(covered, character) == FcFalse; });
    return found;
}

int index_in_collection(const FcPattern* font) {
    int index = 0;
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    return index & 0xffff;  // the rest names an instance of a variable font
}

}  // namespace

fs::path find_font(Weight weight) {
    const fs::path file = fontconfig_is_set_up() ? ask_fontconfig(weight) : fs::path();
    return is_usable(file) ? file : fs::path();
}

std::vector<FallbackFont> find_fallback_fonts(std::set<char32_t> characters, Weight weight) {
    if (characters.empty() || !fontconfig_is_set_up()) return {};
    FcResult result = FcResultNoMatch;
    const std::unique_ptr<FcFontSet, decltype(&FcFontSetDestroy)> sorted(
        FcFontSort(nullptr, pattern_for(weight).get(), FcFalse, nullptr, &result), FcFontSetDestroy);
    if (!sorted) return {};

    std::vector<FallbackFont> fonts;
    for (const FcPattern* font : std::span(sorted->fonts, sorted->nfont)) {
        std::set<char32_t> found = outlines_among(characters, font);
        if (found.empty()) continue;
        const std::optional<float> height = line_height(file_of(font), index_in_collection(font));
        if (!height) continue;
        for (const char32_t character : found) characters.erase(character);
        fonts.push_back({file_of(font), index_in_collection(font), *height, std::move(found)});
    }
    return fonts;
}

std::optional<float> line_height(const fs::path& file, int index) {
    std::string bytes;
    try {
        bytes = read_file(file);
    } catch (const Error&) {
        return std::nullopt;  // it has gone since Fontconfig listed it
    }
    constexpr size_t header_size = 16;
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    const int offset = bytes.size() >= header_size ? stbtt_GetFontOffsetForIndex(data, index) : -1;
    stbtt_fontinfo font;
    if (offset < 0 || stbtt_InitFont(&font, data, offset) == 0) return std::nullopt;
    return stbtt_ScaleForMappingEmToPixels(&font, 1) / stbtt_ScaleForPixelHeight(&font, 1);
}

}  // namespace tintype::viewer
