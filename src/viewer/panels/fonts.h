#pragma once

#include <imgui.h>

#include <string_view>

// ImGui draws only the glyphs in its atlas. That starts with Latin, Greek and Cyrillic, and grows by what is wanted.

namespace tintype::viewer {

enum class Font { body, strong, caption, small, figure };

/// Fills the atlas afresh. Call it between frames.
void load_fonts(float content_scale);

ImFont* font(Font which);

/// For any text from outside the program that is being drawn.
void want_glyphs(std::string_view words);

/// Whether characters have been wanted that `load_fonts` has yet to look for.
bool needs_more_glyphs();

}  // namespace tintype::viewer
