#include "render/pilot_pixels.h"

#include <algorithm>
#include <numeric>

namespace tintype {

// By the R2 sequence.
std::vector<kernel::ListedPixel> scatter_pixels(PixelRegion region, uint32_t width, uint32_t count, uint32_t samples,
                                                uint32_t round) {
    const glm::dvec2 step(0.7548776662466927, 0.5698402909980532), size(region.high - region.low);
    std::vector<kernel::ListedPixel> pixels(count);
    for (uint32_t i = 0; i < count; ++i) {
        const glm::dvec2 point = glm::fract(0.5 + step * (static_cast<double>(round) * count + i));
        const glm::uvec2 at = glm::uvec2(region.low) + glm::uvec2(point * size);
        pixels[i] = {at.y * width + at.x, samples * i};
    }
    return pixels;
}

double typical_mean(std::vector<double> values) {
    const auto end = values.end() - std::ssize(values) / 100;
    std::ranges::nth_element(values, end);
    return std::accumulate(values.begin(), end, 0.0) / static_cast<double>(values.size());
}

}  // namespace tintype
