#include "viewer/state/layout.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace tintype::viewer {

bool Rect::contains(glm::dvec2 point) const {
    const glm::dvec2 inside = point - glm::dvec2(origin);
    return inside.x >= 0 && inside.y >= 0 && inside.x < size.x && inside.y < size.y;
}

glm::dvec2 WindowMetrics::to_pixels(glm::dvec2 screen) const {
    return minimised() ? screen : screen * glm::dvec2(framebuffer) / glm::dvec2(size);
}

int panel_width(float content_scale) { return static_cast<int>(std::lround(300 * content_scale)); }

Rect image_area(const WindowMetrics& window, bool panel_visible) {
    const int beside_panel = window.framebuffer.x - panel_width(window.content_scale);
    return {.size = {panel_visible && beside_panel > 0 ? beside_panel : window.framebuffer.x, window.framebuffer.y}};
}

Rect letterbox(glm::ivec2 shape, const Rect& area) {
    const glm::dvec2 room = glm::dvec2(area.size) / glm::dvec2(shape);
    const glm::ivec2 size = glm::max(glm::ivec2(glm::round(glm::dvec2(shape) * std::min(room.x, room.y))), 1);
    return {.origin = area.origin + (area.size - size) / 2, .size = size};
}

glm::ivec2 first_framebuffer(glm::ivec2 resolution, bool fixed, glm::ivec2 screen, float content_scale) {
    const glm::ivec2 panel(panel_width(content_scale), 0);
    if (fixed) return glm::min(resolution + panel, screen);

    const glm::ivec2 roomy(glm::vec2(1280, 720) * content_scale), least(glm::vec2(320, 480) * content_scale);
    const glm::ivec2 available = glm::max(glm::min(roomy, screen - panel), 1);
    return glm::min(glm::max(letterbox(resolution, {.size = available}).size, least) + panel, screen);
}

}  // namespace tintype::viewer
