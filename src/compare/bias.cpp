#include "compare/bias.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <numbers>
#include <numeric>

namespace tintype {
namespace {

constexpr int cell_side = 4;   // pixels; wider than the filters with which other renderers spread a sample
constexpr int block_side = 8;  // of the smallest region

/// Any less is not looked for: two devices' arithmetic differs, and with the same samples that could be shown.
constexpr double least_bias = 0.0005;

/// A cell's variance understates its share of a region's by up to this, if samples were splatted with a Gaussian.
constexpr double splat_allowance = 1.3;

/// Variances from two halves are too rough to show a smaller excess, and adaptive sampling understates them.
constexpr double least_excess = 0.5;

bool is_finite(glm::vec3 value) { return std::isfinite(value.x) && std::isfinite(value.y) && std::isfinite(value.z); }
double largest_of(glm::dvec3 value) { return std::max({value.x, value.y, value.z}); }

/// The chance of a standard normal variable exceeding `z`.
double upper_tail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

glm::dvec3 variance_at(const Picture& picture, size_t pixel) {
    return picture.variance.pixels.empty() ? glm::vec3(0) : picture.variance.pixels[pixel];
}

/// One pixel, relative to the light around it.
struct Term {
    glm::ivec2 at;
    glm::dvec3 difference, reference;
    glm::dvec3 tolerance;
    std::array<glm::dvec3, 2> variance;  // the image's and the reference's; if paired, all is counted as the image's
};

/// Weights each pixel by the light in the rest of its block. Lamps then do not drown the shadows, and since a weight
/// does not depend on the pixel's own luck, a difference whose mean is zero keeps that mean.
class Terms {
public:
    Terms(const Picture& image, const Picture& reference)
        : image_(image),
          reference_(reference),
          paired_(are_paired(image, reference)),
          blocks_((image.image.size + block_side - 1) / block_side) {
        for_each_usable([&](glm::ivec2 at, size_t i) { block(at) += glm::dvec4(level(i), 1); });
        const glm::dvec4 total = std::accumulate(blocks_.pixels.begin(), blocks_.pixels.end(), glm::dvec4(0));
        floor_ = std::max(0.1 * mean_of(total) / std::max(total.w, 1.0), 1e-30);
    }

    void for_each(const auto& visit) {
        const double precision = std::max<double>({least_bias, image_.precision, reference_.precision});
        for_each_usable([&](glm::ivec2 at, size_t i) {
            const glm::dvec4 rest = block(at) - glm::dvec4(level(i), 1);
            const glm::dvec3 weight = 1.0 / (glm::max(glm::dvec3(rest), 0.0) / std::max(rest.w, 1.0) + floor_);
            const glm::dvec3 ours(image_.image.pixels[i]), theirs(reference_.image.pixels[i]);
            const glm::dvec3 first =
                paired_ ? variance_of_difference(image_, reference_, true, i) : variance_at(image_, i);
            const glm::dvec3 second = paired_ ? glm::dvec3(0) : variance_at(reference_, i);
            visit(Term{.at = at,
                       .difference = weight * (ours - theirs),
                       .reference = weight * theirs,
                       .tolerance = weight * (precision * largest_of(level(i))),
                       .variance = {weight * weight * first, weight * weight * second}});
        });
    }

private:
    void for_each_usable(const auto& visit) const {
        const glm::ivec2 size = image_.image.size;
        for (int y = 0; y < size.y; ++y) {
            for (int x = 0; x < size.x; ++x) {
                const size_t i = static_cast<size_t>(y) * size.x + x;
                if (is_usable(image_, i) && is_usable(reference_, i)) visit(glm::ivec2(x, y), i);
            }
        }
    }

    glm::dvec4& block(glm::ivec2 at) { return blocks_.at(at.x / block_side, at.y / block_side); }
    glm::dvec3 level(size_t i) const {
        return (glm::abs(glm::dvec3(image_.image.pixels[i])) + glm::abs(glm::dvec3(reference_.image.pixels[i]))) / 2.0;
    }

    const Picture &image_, &reference_;
    bool paired_;
    Raster<glm::dvec4> blocks_;  // the sum of the levels, and their number
    double floor_ = 0;
};

/// Of the terms in a region.
struct Sums {
    glm::dvec3 difference{0}, reference{0}, tolerance{0};
    std::array<glm::dvec3, 2> variance{glm::dvec3(0), glm::dvec3(0)};
    glm::dvec3 pixel_squares{0}, cell_squares{0};  // of the differences
    double excess = 0, excess_squares = 0;         // see test_excess
    double pixels = 0;

    void add(const Sums& more) {
        difference += more.difference;
        reference += more.reference;
        tolerance += more.tolerance;
        variance[0] += more.variance[0];
        variance[1] += more.variance[1];
        pixel_squares += more.pixel_squares;
        cell_squares += more.cell_squares;
        excess += more.excess;
        excess_squares += more.excess_squares;
        pixels += more.pixels;
    }
};

Raster<Sums> sum_cells(Terms& terms, glm::ivec2 size) {
    Raster<Sums> cells((size + cell_side - 1) / cell_side);
    terms.for_each([&](const Term& term) {
        const glm::dvec3 beyond = glm::max(glm::abs(term.difference) - term.tolerance, 0.0);
        const double excess = mean_of(beyond * beyond - term.variance[0] - term.variance[1]);
        cells.at(term.at.x / cell_side, term.at.y / cell_side)
            .add({.difference = term.difference,
                  .reference = term.reference,
                  .tolerance = term.tolerance,
                  .variance = term.variance,
                  .pixel_squares = term.difference * term.difference,
                  .excess = excess,
                  .excess_squares = excess * excess,
                  .pixels = 1});
    });
    for (Sums& cell : cells.pixels) cell.cell_squares = cell.difference * cell.difference;
    return cells;
}

Raster<Sums> twice_as_coarse(const Raster<Sums>& fine) {
    Raster<Sums> coarse((fine.size + 1) / 2);
    for (int y = 0; y < fine.size.y; ++y) {
        for (int x = 0; x < fine.size.x; ++x) coarse.at(x / 2, y / 2).add(fine.at(x, y));
    }
    return coarse;
}

Sums neighbourhood_of(const Raster<Sums>& regions, glm::ivec2 at) {
    Sums sums;
    for (int y = std::max(at.y - 1, 0); y <= std::min(at.y + 1, regions.size.y - 1); ++y) {
        for (int x = std::max(at.x - 1, 0); x <= std::min(at.x + 1, regions.size.x - 1); ++x)
            sums.add(regions.at(x, y));
    }
    return sums;
}

struct NoiseModel {
    bool paired, complete;          // complete if both have variances
    std::array<double, 2> samples;  // 0 if not known
};

/// Paths' noise is skewed: a region that has missed its fireflies is both too dark and too smooth. So picture `which`
/// is taken to be at least as noisy as it is around the region, and as the other would be with as few samples.
glm::dvec3 cautious_variance(const Sums& region, const Sums& around, int which, const NoiseModel& noise) {
    if (noise.paired) return region.variance[which];
    const int other = 1 - which;
    const double scale = noise.samples[which] > 0 ? noise.samples[other] / noise.samples[which] : 0;
    return glm::max(glm::max(region.variance[which], around.variance[which] * (region.pixels / around.pixels)),
                    region.variance[other] * scale);
}

/// Of a region's summed difference. It is never less than the sum of the squared differences, which gives the ratio a
/// normal's tails or lighter for any symmetric noise (Efron's bound for Student's t).
double variance_of_sum(const Sums& region, const Sums& around, int c, const NoiseModel& noise) {
    const int dark = region.difference[c] < 0 ? 0 : 1;
    const double known = std::max(cautious_variance(region, around, dark, noise)[c] + region.variance[1 - dark][c],
                                  region.pixel_squares[c]);
    if (noise.complete) return known;
    const double scatter = std::max(region.cell_squares[c], around.cell_squares[c] * (region.pixels / around.pixels));
    return std::max(known, splat_allowance * scatter);
}

/// The plainest among squares of `side` pixels. Its p-value allows for their number, and for the channels.
RegionalBias test_regions(const Raster<Sums>& regions, int side, glm::ivec2 size, const NoiseModel& noise) {
    RegionalBias plainest;
    double highest = 0;
    for (int y = 0; y < regions.size.y; ++y) {
        for (int x = 0; x < regions.size.x; ++x) {
            const Sums &region = regions.at(x, y), around = neighbourhood_of(regions, {x, y});
            for (int c = 0; c < 3; ++c) {
                const double beyond = std::abs(region.difference[c]) - region.tolerance[c];
                const double z = beyond > 0 ? beyond / std::sqrt(variance_of_sum(region, around, c, noise)) : 0;
                if (z <= highest) continue;
                highest = z;
                const glm::ivec2 low = glm::ivec2(x, y) * side;
                plainest = {.p_value = 2 * upper_tail(z) * 3 * regions.pixels.size(),
                            .region = {low, glm::min(low + side, size)},
                            .channel = c,
                            .difference = region.difference / glm::max(glm::abs(region.reference), 1e-30)};
            }
        }
    }
    return plainest;
}

/// A squared difference less its variance has the squared bias for its mean, however skewed the noise. A firefly adds
/// as much to one as to the other.
double test_excess(const Raster<Sums>& regions, const NoiseModel& noise) {
    Sums whole;  // with no second variance to go by, the only sign of fireflies may be far off
    for (const Sums& region : regions.pixels) whole.add(region);
    double highest = 0;
    for (int y = 0; y < regions.size.y; ++y) {
        for (int x = 0; x < regions.size.x; ++x) {
            const Sums &region = regions.at(x, y), around = noise.complete ? neighbourhood_of(regions, {x, y}) : whole;
            if (region.excess <= 0) continue;
            const glm::dvec3 variance =
                cautious_variance(region, around, 0, noise) + cautious_variance(region, around, 1, noise);
            if (region.excess > least_excess * mean_of(variance))
                highest = std::max(highest, region.excess / std::sqrt(region.excess_squares));
        }
    }
    return highest > 0 ? upper_tail(highest) * regions.pixels.size() : 1;
}

}  // namespace

bool is_usable(const Picture& picture, size_t pixel) {
    return is_finite(picture.image.pixels[pixel]) && is_finite(variance_at(picture, pixel));
}

bool are_paired(const Picture& image, const Picture& reference) {
    return !image.imbalance.pixels.empty() && !reference.imbalance.pixels.empty() && !image.held.ranges.empty() &&
           image.held.extras.empty() && image.held == reference.held;
}

glm::dvec3 variance_of_difference(const Picture& image, const Picture& reference, bool paired, size_t pixel) {
    if (!paired) return variance_at(image, pixel) + variance_at(reference, pixel);
    const glm::dvec3 imbalance =
        glm::dvec3(image.imbalance.pixels[pixel]) - glm::dvec3(reference.imbalance.pixels[pixel]);
    return imbalance * imbalance;
}

BiasTests test_for_bias(const Picture& image, const Picture& reference) {
    const glm::ivec2 size = image.image.size;
    const NoiseModel noise{.paired = are_paired(image, reference),
                           .complete = !image.variance.pixels.empty() && !reference.variance.pixels.empty(),
                           .samples = {image.samples, reference.samples}};
    Terms terms(image, reference);
    BiasTests tests;

    Raster<Sums> regions = sum_cells(terms, size);
    int scales = 0;
    for (int side = block_side; scales == 0 || regions.pixels.size() > 1; side *= 2, ++scales) {
        regions = twice_as_coarse(regions);
        tests.whole = test_regions(regions, side, size, noise);
        if (tests.whole.p_value <= tests.plainest.p_value) tests.plainest = tests.whole;
        tests.excess_p_value = std::min(tests.excess_p_value, test_excess(regions, noise));
    }
    for (double* p : {&tests.whole.p_value, &tests.plainest.p_value, &tests.excess_p_value})
        *p = std::min(*p * scales, 1.0);
    return tests;
}

}  // namespace tintype
