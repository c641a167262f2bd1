#include "compare/ssim.h"

#include "compare/tiles.h"

namespace tintype {
namespace {

using Plane = Raster<double>;  // a variance is the small difference of two large means

constexpr int apron = ssim_window / 2;
constexpr double window_deviation = 1.5;  // pixels

/// They keep the ratios steady where the means, or the variances, are near zero.
constexpr double mean_floor = 0.01 * 0.01, variance_floor = 0.03 * 0.03;

Plane similarity_in(const TilePair& tiles, int channel, const Taps<double>& window) {
    const auto local_mean = [&](const auto& term) {
        Plane plane(tiles.image.size);
        for (size_t i = 0; i < plane.pixels.size(); ++i)
            plane.pixels[i] = term(tiles.image.pixels[i][channel], tiles.reference.pixels[i][channel]);
        return filter_both_ways(plane, window);
    };
    const Plane ours = local_mean([](double a, double /*b*/) { return a; });
    const Plane theirs = local_mean([](double /*a*/, double b) { return b; });
    const Plane squares = local_mean([](double a, double b) { return a * a + b * b; });
    const Plane products = local_mean([](double a, double b) { return a * b; });

    Plane similarity(ours.size);
    for (size_t i = 0; i < similarity.pixels.size(); ++i) {
        const double a = ours.pixels[i], b = theirs.pixels[i];
        const double variances = squares.pixels[i] - (a * a + b * b), covariance = products.pixels[i] - a * b;
        similarity.pixels[i] = (2 * a * b + mean_floor) * (2 * covariance + variance_floor) /
                               ((a * a + b * b + mean_floor) * (variances + variance_floor));
    }
    return similarity;
}

}  // namespace

double ssim(const FloatImage& image, const FloatImage& reference) {
    const Taps<double> window = normalised(gaussian_taps(window_deviation, apron));
    return mean_over_tiles(image, reference, {.apron = apron, .margin = apron}, [&](const TilePair& tiles) {
        Plane mean = similarity_in(tiles, 0, window);
        const Plane green = similarity_in(tiles, 1, window), blue = similarity_in(tiles, 2, window);
        for (size_t i = 0; i < mean.pixels.size(); ++i)
            mean.pixels[i] = (mean.pixels[i] + green.pixels[i] + blue.pixels[i]) / 3;
        return mean;
    });
}

}  // namespace tintype
