#include "viewer/navigation/layout.h"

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

glm::ivec2 panels_size(float content_scale) { return glm::round(glm::vec2(340, 28) * content_scale); }

Rect image_area(const WindowMetrics& window, bool panel_visible) {
    const glm::ivec2 rest = window.framebuffer - panels_size(window.content_scale);
    return {.size = panel_visible && rest.x > 0 && rest.y > 0 ? rest : window.framebuffer};
}

Rect letterbox(glm::ivec2 shape, const Rect& area) {
    const glm::dvec2 room = glm::dvec2(area.size) / glm::dvec2(shape);
    const glm::ivec2 size = glm::max(glm::ivec2(glm::round(glm::dvec2(shape) * std::min(room.x, room.y))), 1);
    return {.origin = area.origin + (area.size - size) / 2, .size = size};
}

Rect magnify(const Rect& fitted, const Zoom& zoom) {
    const glm::dvec2 size = glm::max(glm::round(glm::dvec2(fitted.size) * zoom.factor), 1.0);
    const glm::dvec2 middle = glm::dvec2(fitted.origin) + glm::dvec2(fitted.size) / 2.0;
    return {.origin = glm::round(middle - size * zoom.centre), .size = size};
}

glm::ivec2 first_framebuffer(glm::ivec2 resolution, bool fixed, glm::ivec2 screen, float content_scale) {
    const glm::ivec2 panel = panels_size(content_scale);
    const glm::ivec2 room_for_dialogs(glm::vec2(600, 640) * content_scale);  // the list of keys is the largest
    if (fixed) return glm::min(glm::max(resolution, room_for_dialogs) + panel, screen);

    const glm::ivec2 roomy(glm::vec2(1280, 720) * content_scale), least(glm::vec2(320, 640) * content_scale);
    const glm::ivec2 available = glm::max(glm::min(roomy, screen - panel), 1);
    return glm::min(glm::max(letterbox(resolution, {.size = available}).size, least) + panel, screen);
}

}  // namespace tintype::viewer
