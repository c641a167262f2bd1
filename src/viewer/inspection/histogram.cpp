#include "viewer/inspection/histogram.h"

#include <algorithm>
#include <cmath>

#include "viewer/inspection/color_scale.h"

namespace tintype::viewer {

Histogram histogram_of(const FloatImage& image, float low, float high, bool logarithmic) {
    Histogram histogram{.low = low, .high = high, .logarithmic = logarithmic};
    const ColorScale axis{.low = low, .high = high, .logarithmic = logarithmic};
    for (const glm::vec3 color : image.pixels) {
        if (!std::isfinite(color.r + color.g + color.b)) continue;
        for (int channel = 0; channel < 3; ++channel) {
            const int bin = static_cast<int>(axis.share_of(color[channel]) * Histogram::bins);
            ++histogram.counts[std::min(bin, Histogram::bins - 1)][channel];
        }
    }
    return histogram;
}

ValueRange range_of(const FloatImage& image, int channel, double trimmed, bool positive_only) {
    std::vector<float> values;
    values.reserve(image.pixels.size());
    for (const glm::vec4& pixel : image.pixels) {
        if (std::isfinite(pixel[channel]) && (pixel[channel] > 0 || !positive_only)) values.push_back(pixel[channel]);
    }
    if (values.empty()) return {positive_only ? 0.1f : 0.0f, 1};

    const auto nth = [&](size_t index) {
        std::ranges::nth_element(values, values.begin() + static_cast<ptrdiff_t>(index));
        return values[index];
    };
    const auto skipped = static_cast<size_t>(trimmed * static_cast<double>(values.size()));
    const float low = nth(skipped), high = nth(values.size() - 1 - skipped);
    const float least_width = low == 0 && high == 0 ? 1 : 1e-3f * std::max(std::abs(low), std::abs(high));
    return {low, std::max(high, low + least_width)};
}

}  // namespace tintype::viewer
