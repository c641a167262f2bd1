#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <glm/vec3.hpp>
#include <vector>

#include "image/image.h"

// Metrics that filter their images do so a tile at a time, so their memory does not grow with the images.

namespace tintype {

inline constexpr int tile_side = 64;

/// The same part of two images, with an apron all round. Its width is always tile_side and two aprons.
struct TilePair {
    Raster<glm::vec3> image, reference;
};

/// Whether R, G and B are finite.
bool has_finite_colour(glm::vec4 pixel);

struct Tiling {
    int apron = 0;   // pixels; beyond the image, its edge is repeated
    int margin = 0;  // pixels along the image's edges that are left out of the mean
};

/// The mean over two images of one size of what `score` gives for each pixel of a tile, apron aside. A pixel that is
/// not finite in one image is left out, and its neighbours see the same colour there in both. NaN if none is left.
double mean_over_tiles(const FloatImage& image, const FloatImage& reference, Tiling tiling,
                       const std::function<Raster<double>(const TilePair&)>& score);

/// The weights of a filter in one dimension, for the offsets from -apron to apron.
template <class Real>
using Taps = std::vector<Real>;

/// Each result is the weighted sum of the values that are 0, 1, 2, ... times `stride` further on in `plane`.
template <class Real>
Raster<Real> filter_along(const Raster<Real>& plane, const Taps<Real>& taps, int stride, int rows) {
    constexpr int run = 128 / sizeof(Real);  // as many sums as stay in vector registers, once the loop is unrolled
    static_assert(tile_side % run == 0);
    Raster<Real> filtered({tile_side, rows});
    for (int y = 0; y < rows; ++y) {
        for (int start = 0; start < tile_side; start += run) {
            std::array<Real, run> sums{};
            const Real* values = &plane.at(start, y);
            for (size_t tap = 0; tap < taps.size(); ++tap) {
                if (taps[tap] == 0) continue;
#pragma GCC unroll 8
                for (int x = 0; x < run; ++x) sums[x] += taps[tap] * values[tap * stride + x];
            }
            std::ranges::copy(sums, &filtered.at(start, y));
        }
    }
    return filtered;
}

/// The first half of a separable filter. It uses up the apron at the left and right.
template <class Real>
Raster<Real> filter_rows(const Raster<Real>& plane, const Taps<Real>& taps) {
    return filter_along(plane, taps, 1, plane.size.y);
}

/// The second half, which uses up the apron at the top and bottom.
template <class Real>
Raster<Real> filter_columns(const Raster<Real>& plane, const Taps<Real>& taps) {
    return filter_along(plane, taps, plane.size.x, plane.size.y + 1 - static_cast<int>(taps.size()));
}

template <class Real>
Raster<Real> filter_both_ways(const Raster<Real>& plane, const Taps<Real>& taps) {
    return filter_columns(filter_rows(plane, taps), taps);
}

/// A Gaussian that is 1 at its centre. `deviation` and `apron` are in pixels.
Taps<double> gaussian_taps(double deviation, int apron);

/// Scaled so that the positive weights sum to 1 and the negative ones, if there are any, to -1.
Taps<double> normalised(Taps<double> taps);

}  // namespace tintype
