#pragma once

#include <optional>

#include "image/tone_map.h"
#include "viewer/inspection/color_scale.h"
#include "viewer/inspection/histogram.h"
#include "viewer/inspection/inspection_state.h"

// How each view's numbers are coloured, and the legend and histogram that go with that.

namespace tintype::viewer {

/// The branches of shaders/picture.frag.
enum class Shading {
    light,        // exposed and tone mapped
    vector,       // each channel from its own range
    false_color,  // the luminance, through the scale
    error,        // against a reference, through the scale
    signed_error,
    outline,  // around the pixels that have an id, and nothing elsewhere
};

struct Coloring {
    Shading shading = Shading::light;
    Look look;
    ColorScale scale;
    glm::vec3 low{0}, high{1};  // a vector's values at black and at white
    bool developed = false;     // the reference of an error is already exposed and tone mapped
    uint32_t id = 0;
};

/// For values that are shown as they are, such as an albedo or a PNG's.
inline constexpr Look plain_look{.tone_map = ToneMap::srgb, .dither = false};

/// Whether the view's range is taken from its pixels.
bool fits_its_range(View view);

/// `grid` is a sample of the view's pixels, which is needed if it `fits_its_range`.
Coloring coloring_of(View view, const Look& look, const FloatImage& grid, const Progress& progress);
Coloring error_coloring(bool with_sign, const Look& look, bool developed);

/// Unset for the picture, which needs none.
std::optional<Legend> legend_of(View view, const Coloring& coloring);

/// The picture's runs from ten stops under middle grey to eight over it; the others' follow their coloring.
Histogram histogram_of(View view, const Coloring& coloring, const FloatImage& grid);

/// The linear value that the exposure takes to 0.18.
float middle_grey(const Look& look);

}  // namespace tintype::viewer
