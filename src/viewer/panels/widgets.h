#pragma once

#include <optional>
#include <string>

#include "viewer/panels/theme.h"

// The few pieces that panels are made of. Text passes through as it is, so a name from a file is never a format string.

namespace tintype::viewer {

void text(const std::string& words, ImU32 color = palette::text, Font face = Font::body);
void paragraph(const std::string& words, ImU32 color = palette::text);

/// On one line, cut short if it must be and then shown whole in a tooltip. A `width` of 0 is the rest of the row.
void fitted_text(const std::string& words, ImU32 color = palette::text, Font face = Font::body, float width = 0);

/// Text that can be clicked.
bool link(const std::string& words, const std::string& tip, ImU32 color = palette::accent);

/// A small label on a rounded ground.
void pill(const std::string& words, const std::string& tip);

/// A faint paragraph that says what to do, where there is nothing to show yet.
void hint(const std::string& words);

/// Starts a section, in capitals by custom. The first of a tab has no rule above it.
void heading(const std::string& title);

/// A heading that folds its section away. Returns whether to draw the section.
bool folding_heading(const std::string& title, bool open_at_first = true);

enum class Emphasis { plain, primary };

/// A `width` of 0 fills the rest of the row. `label` is ImGui's, so not for names from files.
bool button(const char* label, const std::string& tip, float width = 0, Emphasis emphasis = Emphasis::plain);

/// Returns what ImGui::InputText does.
bool text_box(const char* id, std::string& value, const char* placeholder, ImGuiInputTextFlags flags = 0);

/// If it returns true, follow it with `list_item`s and ImGui::EndCombo.
bool begin_dropdown(const char* id, const std::string& chosen);

/// A thin line. With no share done, it shows that something is going on.
void progress_line(std::optional<double> done, float width = 0);

/// The same, as high as a line of text.
void centred_progress_line(std::optional<double> done, float width);

/// Starts a row; the next item fills the rest of it.
void control_label(const char* label);
float label_width();
void readout(const char* label, const std::string& value, const std::string& tip = {});

struct SliderRange {
    double low, high;
    bool logarithmic = false;
};

/// Shows its position as a line under the value, where a grip would hide it. Returns whether `value` was edited, by
/// dragging or by Ctrl+click and typing; it is then within the range.
bool slider(const char* id, double& value, const SliderRange& range, const char* format);

/// For the last item, once the cursor has rested on it.
void tooltip(const std::string& words);

/// Frames are drawn only when something changes, so what changes with time alone asks for one.
void request_frame_in(double seconds);

/// The earliest request since the last call.
std::optional<double> take_frame_request();

/// A point in framebuffer pixels, in ImGui's coordinates.
ImVec2 to_interface(glm::dvec2 pixels);

/// A row of a list, which leaves `margin` free at its right. Returns whether it was clicked.
bool list_item(int id, const std::string& words, bool selected = false, ImU32 color = palette::text, float margin = 0);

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

/// Whether the user has just clicked beside the card that is being drawn.
bool clicked_outside();

/// A fixed part of the window, given in framebuffer pixels. Always follow it with ImGui::End.
void begin_bar(const char* id, const Rect& area, glm::vec2 padding, bool scrolls = false);

}  // namespace tintype::viewer
