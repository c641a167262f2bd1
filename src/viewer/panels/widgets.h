#pragma once

#include <string>

#include "viewer/panels/theme.h"

// The few pieces that panels are made of. Text passes through as it is, so a name from a file is never a format string.

namespace tintype::viewer {

void text(const std::string& words, ImU32 color = palette::text, Font face = Font::body);
void paragraph(const std::string& words, ImU32 color = palette::text);

/// On one line, cut short if it must be and then shown whole in a tooltip.
void fitted_text(const std::string& words, ImU32 color = palette::text, Font face = Font::body);

void heading(const std::string& title);

/// Starts a row; the next item fills the rest of it.
void control_label(const char* label);
void readout(const char* label, const std::string& value);

struct SliderRange {
    double low, high;
    bool logarithmic = false;
};

/// Shows its position as a line under the value, where a grip would hide it. Returns whether `value` was edited, by
/// dragging or by Ctrl+click and typing; it is then within the range.
bool slider(const char* id, double& value, const SliderRange& range, const char* format);

/// For the last item.
void tooltip(const std::string& words);

/// A row of a list. Returns whether it was clicked.
bool list_item(int id, const std::string& words, bool selected = false, ImU32 color = palette::text);

/// The width of each of `count` items that share a row.
float share_of_row(int count);

struct Card {
    const char* id;
    Rect area;                   // in framebuffer pixels
    float height_in_area = 0.5;  // 0 is the top, 1 the bottom
    float width = 0;             // in units of the interface; 0 fits the content
    bool takes_input = false;
};

/// A box that floats over the picture. Always follow it with ImGui::End.
void begin_card(const Card& card);

}  // namespace tintype::viewer
