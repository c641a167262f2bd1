#include "viewer/inspection/coloring.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tintype::viewer {
namespace {

constexpr double trimmed = 0.002;  // or one far pixel would leave the rest a single colour
constexpr ColorScale relative_error_scale{.ramp = Ramp::magma, .low = 0.001f, .high = 1, .logarithmic = true};

Coloring false_color(const ColorScale& scale) { return {.shading = Shading::false_color, .scale = scale}; }

/// Logarithmic where the distances differ much, as those of a floor that runs to the horizon do.
ColorScale depth_scale(const FloatImage& grid) {
    const auto [low, high] = range_of(grid, 0, trimmed, true);
    return {.low = low, .high = high, .logarithmic = high > 20 * low};
}

/// Four powers of ten, or eight if that would leave much of the picture black.
ColorScale variance_scale(const FloatImage& grid) {
    const float high = std::pow(10.0f, std::ceil(std::log10(range_of(grid, 1, 0.02, true).high)));
    const float span = range_of(grid, 1, 0.2, true).low < high / 1e4f ? 1e8f : 1e4f;
    return {.ramp = Ramp::magma, .low = high / span, .high = high, .logarithmic = true};
}

ColorScale exposure_scale(const Look& look) {
    const float reach = std::exp2(static_cast<float>(colors_of(Ramp::exposure).size()) / 2);
    const float grey = middle_grey(look);
    return {.ramp = Ramp::exposure, .low = grey / reach, .high = grey * reach, .logarithmic = true};
}

Coloring position_coloring(const FloatImage& grid) {
    Coloring coloring{.shading = Shading::vector};
    for (int axis = 0; axis < 3; ++axis) {
        const ValueRange range = range_of(grid, axis, 0.01, axis == 2);
        coloring.low[axis] = range.low;
        coloring.high[axis] = range.high;
    }
    return coloring;
}

std::vector<Tick> even_ticks(const ColorScale& scale, int gaps, double factor = 1, const char* unit = "") {
    std::vector<Tick> ticks;
    for (int i = 0; i <= gaps; ++i) {
        const float share = static_cast<float>(i) / static_cast<float>(gaps);
        ticks.push_back({share, format_value(factor * scale.value_at(share), 3) + unit});
    }
    return ticks;
}

std::vector<Tick> stop_ticks() {
    const int bands = static_cast<int>(colors_of(Ramp::exposure).size());
    std::vector<Tick> ticks;
    for (int band = 0; band < bands; band += 2) {
        const int stops = band - bands / 2;
        ticks.push_back({(band + 0.5f) / bands, stops == 0 ? "0" : fmt::format("{:+}", stops)});
    }
    return ticks;
}

std::string ranges_in_words(const Coloring& coloring) {
    const auto range = [&](int axis) {
        return format_value(coloring.low[axis], 3) + " to " + format_value(coloring.high[axis], 3);
    };
    return fmt::format("Red: right, {}\nGreen: up, {}\nBlue: ahead, {}", range(0), range(1), range(2));
}

}  // namespace

bool fits_its_range(View view) {
    return view == View::depth || view == View::position || view == View::variance || view == View::samples;
}

Coloring coloring_of(View view, const Look& look, const FloatImage& grid, const Progress& progress) {
    switch (view) {
        case View::albedo: return {.look = plain_look};
        // A surface that faces the camera is then the blue of a flat normal map.
        case View::normal: return {.shading = Shading::vector, .low = {-1, -1, 1}, .high = {1, 1, -1}};
        case View::depth: return false_color(depth_scale(grid));
        case View::position: return position_coloring(grid);
        case View::variance: return false_color(variance_scale(grid));
        case View::samples:  // a small region may lie between the grid's pixels
            return false_color(
                {.high = std::max<float>(std::round(range_of(grid, 0, 0, true).high), progress.region_samples)});
        case View::noise: return false_color(relative_error_scale);
        case View::exposure: return false_color(exposure_scale(look));
        case View::picture: break;
    }
    return {.look = look};
}

Coloring error_coloring(bool with_sign, const Look& look, bool developed) {
    ColorScale scale = relative_error_scale;
    if (with_sign) scale = {.ramp = Ramp::diverging, .low = 0.01f, .high = 1, .logarithmic = true};
    return {.shading = with_sign ? Shading::signed_error : Shading::error,
            .look = look,
            .scale = scale,
            .developed = developed};
}

std::optional<Legend> legend_of(View view, const Coloring& coloring) {
    const ColorScale& scale = coloring.scale;
    if (coloring.shading == Shading::error) return Legend{"Relative error", scale, even_ticks(scale, 3, 100, "%")};
    if (coloring.shading == Shading::signed_error) {
        return Legend{
            "Signed error", scale, {{0, "-100%"}, {0.25f, "-10%"}, {0.5f, "under 1%"}, {0.75f, "+10%"}, {1, "+100%"}}};
    }
    switch (view) {
        case View::albedo: return Legend{"Albedo, from 0 to 1, shown as sRGB"};
        case View::normal: return Legend{"Red: right\nGreen: up\nBlue: towards the camera"};
        case View::depth: return Legend{"Depth, in the scene's units", scale, even_ticks(scale, 4)};
        case View::position: return Legend{ranges_in_words(coloring)};
        case View::variance: return Legend{"Variance of one sample", scale, even_ticks(scale, 4)};
        case View::samples: return Legend{"Samples a pixel", scale, even_ticks(scale, 2)};
        case View::noise: return Legend{"Noise: relative standard error", scale, even_ticks(scale, 3, 100, "%")};
        case View::exposure: return Legend{"Stops from middle grey", scale, stop_ticks()};
        case View::picture: break;
    }
    return std::nullopt;
}

Histogram histogram_of(View view, const Coloring& coloring, const FloatImage& grid) {
    const ColorScale& scale = coloring.scale;
    if (view == View::picture) {
        const float grey = middle_grey(coloring.look);
        return histogram_of(grid, grey / 1024, grey * 256, true);
    }
    if (coloring.shading == Shading::false_color) return histogram_of(grid, scale.low, scale.high, scale.logarithmic);
    const glm::vec3 low = coloring.low, high = coloring.high;
    return histogram_of(grid, std::min({low.x, low.y, low.z}), std::max({high.x, high.y, high.z}), false);
}

float middle_grey(const Look& look) { return 0.18f * std::exp2(-look.exposure); }

}  // namespace tintype::viewer
