#pragma once

#include <optional>

#include "viewer/workspace/viewer_state.h"

// Zooming and panning the image, and going between its pixels and the framebuffer's. Neither restarts the render.

namespace tintype::viewer {

/// The magnification at which a pixel has room for its values, in units of the interface.
inline constexpr double values_magnification = 64;

inline bool is_zoomed(const ViewerState& state) { return state.zoom.factor > 1; }

/// Framebuffer pixels to a pixel of the render.
double magnification(const ViewerState& state);
double least_magnification(const ViewerState& state);  // at which it fits
double most_magnification(const ViewerState& state);

/// Keeps what is at `anchor`, a point of the framebuffer, in its place as far as the image's edges allow.
void magnify_about(ViewerState& state, glm::dvec2 anchor, double wanted);

/// To the next of: a pixel for a pixel, large pixels, pixels with their values, and fitting again.
void step_zoom(ViewerState& state, glm::dvec2 anchor);

/// By framebuffer pixels, as far as the image's edges allow.
void pan_image(ViewerState& state, glm::dvec2 shift);

glm::dvec2 middle_of(const Rect& rect);
Rect overlap(const Rect& a, const Rect& b);

/// Between the framebuffer and the render's pixels, of which (0, 0) covers [0, 1) each way.
glm::dvec2 to_render(const ViewerState& state, glm::dvec2 framebuffer);
glm::dvec2 to_framebuffer(const ViewerState& state, glm::dvec2 render);

/// The render's pixel under a cursor in screen coordinates, if any.
std::optional<glm::ivec2> pixel_at(const ViewerState& state, glm::dvec2 cursor);

/// The render's pixels that can be seen, wholly or in part.
Rect visible_pixels(const ViewerState& state);

/// The render's pixels that a drag between two of its points touches. Empty if it lies outside.
Rect pixels_between(const ViewerState& state, glm::dvec2 from, glm::dvec2 to);

}  // namespace tintype::viewer
