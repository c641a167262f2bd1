#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>

#include "image/image.h"

namespace tintype::viewer {

/// How many pixels have each value, by channel.
struct Histogram {
    static constexpr int bins = 96;

    float low = 0, high = 1;  // the values at its ends; those beyond are counted in the first and last bins
    bool logarithmic = false;
    std::array<glm::uvec3, bins> counts{};
};

/// Pixels that are not finite are left out.
Histogram histogram_of(const FloatImage& image, float low, float high, bool logarithmic);

struct ValueRange {
    float low = 0, high = 1;
};

/// What one channel spans without its `trimmed` share of pixels at each end. Never empty.
ValueRange range_of(const FloatImage& image, int channel, double trimmed, bool positive_only);

}  // namespace tintype::viewer
