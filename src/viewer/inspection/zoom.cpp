#include "viewer/inspection/zoom.h"

#include <algorithm>
#include <glm/common.hpp>

namespace tintype::viewer {
namespace {

Rect fitted_rect(const ViewerState& state) { return letterbox(state.resolution, image_area(state)); }

/// An image that overflows the area leaves no gap in it; one that does not stays in the middle.
void keep_in_view(ViewerState& state) {
    const glm::dvec2 size = glm::dvec2(fitted_rect(state).size) * state.zoom.factor;
    const glm::dvec2 margin = glm::min(glm::dvec2(image_area(state).size) / (2.0 * size), 0.5);
    state.zoom.centre = glm::clamp(state.zoom.centre, margin, 1.0 - margin);
}

}  // namespace

double magnification(const ViewerState& state) { return least_magnification(state) * state.zoom.factor; }

double least_magnification(const ViewerState& state) {
    return static_cast<double>(fitted_rect(state).size.x) / state.resolution.x;
}

double most_magnification(const ViewerState& state) {
    return std::max(2 * values_magnification * state.window.content_scale, least_magnification(state));
}

void magnify_about(ViewerState& state, glm::dvec2 anchor, double wanted) {
    const double factor = std::min(wanted, most_magnification(state)) / least_magnification(state);
    if (!(factor > 1.001)) {
        state.zoom = {};
        return;
    }
    const Rect fitted = fitted_rect(state);
    const glm::dvec2 offset = (anchor - middle_of(fitted)) / glm::dvec2(fitted.size);
    state.zoom = {.factor = factor, .centre = state.zoom.centre + offset * (1 / state.zoom.factor - 1 / factor)};
    keep_in_view(state);
}

void step_zoom(ViewerState& state, glm::dvec2 anchor) {
    const double scale = state.window.content_scale;
    for (const double stop : {1.0, 8 * scale, values_magnification * scale}) {
        if (stop > 1.05 * magnification(state)) return magnify_about(state, anchor, stop);
    }
    state.zoom = {};
}

void pan_image(ViewerState& state, glm::dvec2 shift) {
    state.zoom.centre -= shift / (glm::dvec2(fitted_rect(state).size) * state.zoom.factor);
    keep_in_view(state);
}

glm::dvec2 middle_of(const Rect& rect) { return glm::dvec2(rect.origin) + glm::dvec2(rect.size) / 2.0; }

Rect overlap(const Rect& a, const Rect& b) {
    const glm::ivec2 low = glm::max(a.origin, b.origin), high = glm::min(a.origin + a.size, b.origin + b.size);
    return low.x < high.x && low.y < high.y ? Rect{low, high - low} : Rect{};
}

glm::dvec2 to_render(const ViewerState& state, glm::dvec2 framebuffer) {
    const Rect image = image_rect(state);
    return (framebuffer - glm::dvec2(image.origin)) * glm::dvec2(state.resolution) / glm::dvec2(image.size);
}

glm::dvec2 to_framebuffer(const ViewerState& state, glm::dvec2 render) {
    const Rect image = image_rect(state);
    return glm::dvec2(image.origin) + render * glm::dvec2(image.size) / glm::dvec2(state.resolution);
}

std::optional<glm::ivec2> pixel_at(const ViewerState& state, glm::dvec2 cursor) {
    const glm::dvec2 point = glm::floor(state.window.to_pixels(cursor)) + 0.5;
    if (!overlap(image_rect(state), image_area(state)).contains(point)) return std::nullopt;
    return glm::min(glm::ivec2(to_render(state, point)), state.resolution - 1);
}

Rect visible_pixels(const ViewerState& state) {
    const Rect area = image_area(state);
    return pixels_between(state, to_render(state, glm::dvec2(area.origin) + 0.5),
                          to_render(state, glm::dvec2(area.origin + area.size) - 0.5));
}

Rect pixels_between(const ViewerState& state, glm::dvec2 from, glm::dvec2 to) {
    const glm::ivec2 low(glm::floor(glm::min(from, to))), last(glm::floor(glm::max(from, to)));
    return overlap({low, last + 1 - low}, {.size = state.resolution});
}

}  // namespace tintype::viewer
