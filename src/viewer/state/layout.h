#pragma once

#include <glm/vec2.hpp>

namespace tintype::viewer {

/// In framebuffer pixels from the top left.
struct Rect {
    glm::ivec2 origin{0}, size{0};

    bool contains(glm::dvec2 point) const;
    bool operator==(const Rect&) const = default;
};

struct WindowMetrics {
    glm::ivec2 size{0};         // in screen coordinates, as the cursor is
    glm::ivec2 framebuffer{0};  // in pixels; zero when minimised
    float content_scale = 1;    // pixels to a unit of the interface

    bool minimised() const { return framebuffer.x <= 0 || framebuffer.y <= 0 || size.x <= 0 || size.y <= 0; }
    glm::dvec2 to_pixels(glm::dvec2 screen) const;
    bool operator==(const WindowMetrics&) const = default;
};

/// The side panel's, in pixels.
int panel_width(float content_scale);

/// What the panel leaves of the framebuffer: all of it if the panel is hidden or does not fit.
Rect image_area(const WindowMetrics& window, bool panel_visible);

/// The largest rectangle of the given shape in the middle of `area`.
Rect letterbox(glm::ivec2 shape, const Rect& area);

/// The framebuffer to start with: the panel beside an image of exactly `resolution` if that is `fixed`, else of its
/// shape, within a screen of `screen` pixels.
glm::ivec2 first_framebuffer(glm::ivec2 resolution, bool fixed, glm::ivec2 screen, float content_scale);

}  // namespace tintype::viewer
