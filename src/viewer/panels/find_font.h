#pragma once

#include <optional>
#include <set>
#include <vector>

#include "core/files.h"

namespace tintype::viewer {

enum class Weight { regular, medium, semibold };

/// Inter, else the system's sans-serif. Empty if there is none that ImGui can read.
fs::path find_font(Weight weight);

struct FallbackFont {
    fs::path file;
    int index = 0;  // in a collection
    float line_height = 1;
    std::set<char32_t> characters;
};

/// For each of `characters`, the first font that has it, in Fontconfig's order of preference for the user's language.
std::vector<FallbackFont> find_fallback_fonts(std::set<char32_t> characters, Weight weight);

/// The height of a line of the font, by which ImGui sizes it, in ems. Unset if ImGui could not read the file.
std::optional<float> line_height(const fs::path& file, int index = 0);

}  // namespace tintype::viewer
