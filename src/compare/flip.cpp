#include "compare/flip.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <limits>
#include <numbers>
#include <numeric>

#include "compare/tiles.h"

namespace tintype {
namespace {

using std::numbers::pi;
using Plane = Raster<float>;

/// 3,840 pixels across 0.7 m, seen from 0.7 m.
constexpr double pixels_per_degree = 3840 * pi / 180;

/// Three deviations of the widest filter, rounded up.
constexpr int apron = 10;

/// From Rec. 709 to XYZ over that of the white point, so that white is (1, 1, 1). The columns are the primaries.
const glm::mat3 to_xyz = [] {
    glm::dmat3 matrix(0.4123908, 0.2126390, 0.0193308, 0.3575843, 0.7151687, 0.1191948, 0.1804808, 0.0721923,
                      0.9505322);
    const glm::dvec3 white = matrix * glm::dvec3(1);
    for (int primary = 0; primary < 3; ++primary) matrix[primary] /= white;
    return glm::mat3(matrix);
}();
const glm::mat3 to_rgb = glm::inverse(to_xyz);

struct Filters {
    // The eye's contrast sensitivity. That for blue against yellow is the sum of two Gaussians.
    Taps<float> achromatic, red_green, blue_yellow_wide, blue_yellow_narrow;
    float wide_share = 0;

    // A Gaussian as wide as the features that are looked for, and its first two derivatives.
    Taps<float> smooth, edge, point;
};

Taps<float> finished(const Taps<double>& taps) {
    const Taps<double> scaled = normalised(taps);
    return {scaled.begin(), scaled.end()};
}

/// The paper's a sqrt(pi / b) exp(-pi^2 r^2 / b), with r in degrees.
struct Sensitivity {
    double a, b;

    Taps<double> taps() const { return gaussian_taps(std::sqrt(b / 2) / pi * pixels_per_degree, apron); }

    /// Over the square of pixels that the filter covers.
    double sum() const {
        const Taps<double> row = taps();
        return a * std::sqrt(pi / b) * std::pow(std::accumulate(row.begin(), row.end(), 0.0), 2);
    }
};

Filters make_filters() {
    constexpr Sensitivity achromatic{1, 0.0047}, red_green{1, 0.0053}, wide{34.1, 0.04}, narrow{13.5, 0.025};
    constexpr double feature_degrees = 0.082, deviation = feature_degrees / 2 * pixels_per_degree;
    Taps<double> smooth = gaussian_taps(deviation, apron), edge = smooth, point = smooth;
    for (int tap = 0; tap <= 2 * apron; ++tap) {
        const double x = tap - apron;
        if (std::abs(x) > std::ceil(3 * deviation)) smooth[tap] = 0;
        edge[tap] = -x * smooth[tap];
        point[tap] = (x * x / (deviation * deviation) - 1) * smooth[tap];
    }
    return {.achromatic = finished(achromatic.taps()),
            .red_green = finished(red_green.taps()),
            .blue_yellow_wide = finished(wide.taps()),
            .blue_yellow_narrow = finished(narrow.taps()),
            .wide_share = static_cast<float>(wide.sum() / (wide.sum() + narrow.sum())),
            .smooth = finished(smooth),
            .edge = finished(edge),
            .point = finished(point)};
}

/// To six digits, for a positive normal number, and several times faster than std::cbrt. A float's bits are roughly
/// its logarithm, so a third of them is a first guess, which two of Halley's steps refine.
float cube_root(float value) {
    constexpr auto one = std::bit_cast<uint32_t>(1.0f);
    auto root = std::bit_cast<float>(std::bit_cast<uint32_t>(value) / 3 + one / 3 * 2);
    for (int step = 0; step < 2; ++step) {
        const float cube = root * root * root;
        root *= (cube + 2 * value) / (2 * cube + value);
    }
    return root;
}

/// CIELAB with Hunt's effect: the darker a colour, the less its hue counts.
glm::vec3 to_hunt_lab(glm::vec3 rgb) {
    const auto response = [](float t) {
        constexpr float knee = 6.0f / 29;
        return t > knee * knee * knee ? cube_root(t) : t / (3 * knee * knee) + 4.0f / 29;
    };
    const glm::vec3 xyz = to_xyz * rgb;
    const float x = response(xyz.x), y = response(xyz.y), z = response(xyz.z), lightness = 116 * y - 16;
    return {lightness, 0.01f * lightness * 500 * (x - y), 0.01f * lightness * 200 * (y - z)};
}

/// The HyAB distance, compressed.
float colour_distance(glm::vec3 ours, glm::vec3 theirs) {
    const glm::vec3 apart = ours - theirs;
    return std::pow(std::abs(apart.x) + glm::length(glm::vec2(apart.y, apart.z)), 0.7f);
}

/// Green and blue are the farthest apart.
const float largest_distance = colour_distance(to_hunt_lab({0, 1, 0}), to_hunt_lab({0, 0, 1}));

/// What the eye makes of a pixel and its surroundings.
struct Percept {
    glm::vec3 colour{0};  // from to_hunt_lab
    float edge = 0, point = 0;
};

/// `show` turns one of the tile's colours into a display's light, from 0 to 1.
Raster<Percept> perceive(const Raster<glm::vec3>& tile, const Filters& filters, const auto& show) {
    // The paper's opponent space YyCxCz, less its scales and offset, which pass through a filter unchanged.
    Plane luminance(tile.size), red_green(tile.size), blue_yellow(tile.size);
    for (size_t i = 0; i < tile.pixels.size(); ++i) {
        const glm::vec3 xyz = to_xyz * show(tile.pixels[i]);
        luminance.pixels[i] = xyz.y;
        red_green.pixels[i] = xyz.x - xyz.y;
        blue_yellow.pixels[i] = xyz.y - xyz.z;
    }
    const Plane y = filter_both_ways(luminance, filters.achromatic);
    const Plane cx = filter_both_ways(red_green, filters.red_green);
    const Plane cz_wide = filter_both_ways(blue_yellow, filters.blue_yellow_wide);
    const Plane cz_narrow = filter_both_ways(blue_yellow, filters.blue_yellow_narrow);

    const Plane smoothed = filter_rows(luminance, filters.smooth);
    const Plane edge_x = filter_columns(filter_rows(luminance, filters.edge), filters.smooth);
    const Plane point_x = filter_columns(filter_rows(luminance, filters.point), filters.smooth);
    const Plane edge_y = filter_columns(smoothed, filters.edge), point_y = filter_columns(smoothed, filters.point);

    Raster<Percept> seen(y.size);
    for (size_t i = 0; i < seen.pixels.size(); ++i) {
        const float cz = glm::mix(cz_narrow.pixels[i], cz_wide.pixels[i], filters.wide_share);
        const glm::vec3 xyz = y.pixels[i] + glm::vec3(cx.pixels[i], 0, -cz);
        seen.pixels[i] = {.colour = to_hunt_lab(glm::clamp(to_rgb * xyz, 0.0f, 1.0f)),
                          .edge = glm::length(glm::vec2(edge_x.pixels[i], edge_y.pixels[i])),
                          .point = glm::length(glm::vec2(point_x.pixels[i], point_y.pixels[i]))};
    }
    return seen;
}

float error_between(const Percept& ours, const Percept& theirs) {
    constexpr float knee = 0.4f, error_at_knee = 0.95f;  // large distances all look much alike
    const float distance = colour_distance(ours.colour, theirs.colour) / largest_distance;
    const float colour = distance < knee ? error_at_knee * distance / knee
                                         : glm::mix(error_at_knee, 1.0f, (distance - knee) / (1 - knee));
    const float feature = std::max(std::abs(ours.edge - theirs.edge), std::abs(ours.point - theirs.point));
    return colour > 0 ? std::pow(colour, 1 - std::sqrt(feature / std::numbers::sqrt2_v<float>)) : 0;
}

/// The mean of each pixel's largest error, when the images are multiplied by each of `gains` and put through `curve`.
double mean_error(const FloatImage& image, const FloatImage& reference, const std::vector<double>& gains,
                  const auto& curve) {
    const Filters filters = make_filters();
    return mean_over_tiles(image, reference, {.apron = apron}, [&](const TilePair& tiles) {
        Raster<double> errors(tiles.image.size - 2 * apron);
        if (tiles.image.pixels == tiles.reference.pixels) return errors;
        for (const double gain : gains) {
            const auto show = [&](glm::vec3 colour) {
                return glm::vec3(glm::clamp(curve(glm::dvec3(colour) * gain), 0.0, 1.0));
            };
            const Raster<Percept> ours = perceive(tiles.image, filters, show);
            const Raster<Percept> theirs = perceive(tiles.reference, filters, show);
            for (size_t i = 0; i < errors.pixels.size(); ++i)
                errors.pixels[i] = std::max<double>(errors.pixels[i], error_between(ours.pixels[i], theirs.pixels[i]));
        }
        return errors;
    });
}

/// Narkowicz's fit of ACES, with its input scaled by 0.6: (a x^2 + b x) / (c x^2 + d x + e). It shows negative light as
/// bright, and is left to, since flip-evaluator does the same.
struct Aces {
    static constexpr double a = 2.51 * 0.36, b = 0.03 * 0.6, c = 2.43 * 0.36, d = 0.59 * 0.6, e = 0.14;

    glm::dvec3 operator()(glm::dvec3 x) const { return (a * x + b) * x / ((c * x + d) * x + e); }

    static double input_for(double output) {
        const double square = a - output * c, linear = b - output * d;
        return (std::sqrt(linear * linear + 4 * square * output * e) - linear) / (2 * square);
    }
};

/// About a stop apart, from the one that shows the brightest pixel at 0.85 to the one that shows the median so. Empty
/// if the image is black.
std::vector<double> gains_for(const FloatImage& image) {
    std::vector<float> luminances;
    luminances.reserve(image.pixels.size());
    for (const glm::vec4& pixel : image.pixels) {
        const float luminance = (to_xyz * glm::vec3(pixel)).y;
        if (std::isfinite(luminance)) luminances.push_back(luminance);
    }
    const double brightest = luminances.empty() ? 0 : std::ranges::max(luminances);
    if (brightest <= 0) return {};
    const auto middle = luminances.begin() + static_cast<std::ptrdiff_t>(luminances.size() / 2);
    std::ranges::nth_element(luminances, middle);
    // The median of a mostly black image would call for endless exposures. flip-evaluator has the same floor.
    const double median = std::min<double>(std::max(*middle, std::numeric_limits<float>::epsilon()), brightest);

    const double stops = std::log2(brightest / median), lowest = Aces::input_for(0.85) / brightest;
    const int count = std::max(2, static_cast<int>(std::ceil(stops)));
    std::vector<double> gains(count);
    for (int i = 0; i < count; ++i) gains[i] = lowest * std::exp2(stops * i / (count - 1));
    return gains;
}

}  // namespace

double ldr_flip(const FloatImage& image, const FloatImage& reference) {
    return mean_error(image, reference, {1.0}, std::identity());
}

double hdr_flip(const FloatImage& image, const FloatImage& reference) {
    std::vector<double> gains = gains_for(reference);
    if (gains.empty()) gains = gains_for(image);
    return mean_error(image, reference, gains, Aces());
}

}  // namespace tintype
