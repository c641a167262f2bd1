#pragma once

#include <imgui.h>

#include "viewer/navigation/layout.h"
#include "viewer/panels/fonts.h"

namespace tintype::viewer {

/// Neutral greys, so that the interface does not sway the eye's judgement of colour, and one warm accent.
namespace palette {

inline constexpr ImU32 backdrop = IM_COL32(17, 17, 18, 255);
inline constexpr ImU32 bar = IM_COL32(23, 23, 25, 255);
inline constexpr ImU32 panel = IM_COL32(29, 29, 31, 255);
inline constexpr ImU32 card = IM_COL32(36, 36, 39, 255);
inline constexpr ImU32 control = IM_COL32(48, 48, 52, 255);
inline constexpr ImU32 hovered = IM_COL32(60, 60, 65, 255);
inline constexpr ImU32 pressed = IM_COL32(72, 72, 78, 255);
inline constexpr ImU32 text = IM_COL32(232, 230, 226, 255);
inline constexpr ImU32 faint = IM_COL32(152, 151, 150, 255);
inline constexpr ImU32 accent = IM_COL32(224, 170, 98, 255);
inline constexpr ImU32 bright_accent = IM_COL32(238, 190, 124, 255);
inline constexpr ImU32 good = IM_COL32(134, 196, 142, 255);
inline constexpr ImU32 bad = IM_COL32(240, 128, 116, 255);

}  // namespace palette

/// Sets ImGui's style and rebuilds its font atlas for the window's scale. Call it between frames.
void apply_theme(const WindowMetrics& window);

/// A length in units of the interface, in ImGui's coordinates.
float scaled(float length);

}  // namespace tintype::viewer
