#include "compare/tiles.h"

#include <cmath>
#include <glm/common.hpp>
#include <limits>
#include <numeric>

#include "core/parallel.h"

namespace tintype {
namespace {

/// `corner` is that of the apron, and may lie outside the images.
TilePair cut_out(const FloatImage& image, const FloatImage& reference, glm::ivec2 corner, glm::ivec2 size) {
    TilePair tiles{Raster<glm::vec3>(size), Raster<glm::vec3>(size)};
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const glm::ivec2 from = glm::clamp(corner + glm::ivec2(x, y), glm::ivec2(0), image.size - 1);
            glm::vec4 ours = image.at(from.x, from.y), theirs = reference.at(from.x, from.y);
            if (!has_finite_colour(ours)) ours = has_finite_colour(theirs) ? theirs : glm::vec4(0);
            if (!has_finite_colour(theirs)) theirs = ours;
            tiles.image.at(x, y) = ours;
            tiles.reference.at(x, y) = theirs;
        }
    }
    return tiles;
}

}  // namespace

bool has_finite_colour(glm::vec4 pixel) {
    return std::isfinite(pixel.r) && std::isfinite(pixel.g) && std::isfinite(pixel.b);
}

double mean_over_tiles(const FloatImage& image, const FloatImage& reference, Tiling tiling,
                       const std::function<Raster<double>(const TilePair&)>& score) {
    const glm::ivec2 scored = glm::max(image.size - 2 * tiling.margin, 0);
    // A sum and a count for each tile. They are added up in order, so the result does not depend on the threads.
    Raster<glm::dvec2> sums((scored + tile_side - 1) / tile_side, glm::dvec2(0));
    for_each_index(sums.pixels.size(), [&](size_t tile) {
        const glm::ivec2 offset = glm::ivec2(tile % sums.size.x, tile / sums.size.x) * tile_side;
        const glm::ivec2 low = offset + tiling.margin, size = glm::min(scored - offset, tile_side);
        const Raster<double> scores =
            score(cut_out(image, reference, low - tiling.apron, glm::ivec2(tile_side, size.y) + 2 * tiling.apron));
        glm::dvec2 sum(0);
        for (int y = 0; y < size.y; ++y) {
            for (int x = 0; x < size.x; ++x) {
                const glm::ivec2 at = low + glm::ivec2(x, y);
                if (has_finite_colour(image.at(at.x, at.y)) && has_finite_colour(reference.at(at.x, at.y)))
                    sum += glm::dvec2(scores.at(x, y), 1);
            }
        }
        sums.pixels[tile] = sum;
    });
    const glm::dvec2 total = std::accumulate(sums.pixels.begin(), sums.pixels.end(), glm::dvec2(0));
    return total.y > 0 ? total.x / total.y : std::numeric_limits<double>::quiet_NaN();
}

Taps<double> gaussian_taps(double deviation, int apron) {
    constexpr double negligible = 1e-9;  // smaller weights cost time, and their products are denormal as floats
    Taps<double> taps;
    for (int x = -apron; x <= apron; ++x) {
        const double weight = std::exp(-x * x / (2 * deviation * deviation));
        taps.push_back(weight < negligible ? 0 : weight);
    }
    return taps;
}

Taps<double> normalised(Taps<double> taps) {
    double positive = 0, negative = 0;
    for (const double weight : taps) (weight > 0 ? positive : negative) += std::abs(weight);
    for (double& weight : taps) weight /= weight < 0 ? negative : positive;
    return taps;
}

}  // namespace tintype
