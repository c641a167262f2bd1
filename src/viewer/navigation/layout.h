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

/// A closer look at the render, which changes nothing in it.
struct Zoom {
    double factor = 1;       // over the size at which it fits the image area
    glm::dvec2 centre{0.5};  // what lies in the middle of the area, from (0, 0) at the image's top left to (1, 1)

    bool operator==(const Zoom&) const = default;
};

/// What the side panel takes of the width and the status bar of the height, in pixels.
glm::ivec2 panels_size(float content_scale);

/// What the panels leave of the framebuffer: all of it if they are hidden or do not fit.
Rect image_area(const WindowMetrics& window, bool panel_visible);

/// The largest rectangle of the given shape in the middle of `area`.
Rect letterbox(glm::ivec2 shape, const Rect& area);

/// `fitted`, enlarged about its middle. It may overflow the area that it was fitted to.
Rect magnify(const Rect& fitted, const Zoom& zoom);

/// The framebuffer to start with: the panel beside an image of `resolution` if that is `fixed`, else of its shape. It
/// is large enough for the dialogs, but within a screen of `screen` pixels.
glm::ivec2 first_framebuffer(glm::ivec2 resolution, bool fixed, glm::ivec2 screen, float content_scale);

}  // namespace tintype::viewer
