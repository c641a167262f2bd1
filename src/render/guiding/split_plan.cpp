#include "render/guiding/split_plan.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace tintype {
namespace {

/// Sums over the pilot pixels in a tile.
struct Load {
    double variance = 0, work = 0;

    Load operator+(const Load& more) const { return {variance + more.variance, work + more.work}; }
};
using Loads = std::vector<Load>;

/// Half of each is its neighbours'. That makes it steadier, and lets splitting reach a little beyond a noisy object.
Loads smoothed(const Loads& loads, glm::ivec2 grid) {
    constexpr std::array<glm::ivec2, 8> steps{{{0, 0}, {0, 0}, {0, 0}, {0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
    Loads smooth(loads.size());
    for (int tile = 0; tile < grid.x * grid.y; ++tile) {
        for (const glm::ivec2 step : steps) {
            const glm::ivec2 at = glm::clamp(glm::ivec2(tile % grid.x, tile / grid.x) + step, glm::ivec2(0), grid - 1);
            smooth[tile] = smooth[tile] + loads[at.y * grid.x + at.x];
        }
    }
    return smooth;
}

/// How many times sooner the image gets to the same noise.
double gain_of(std::span<const uint32_t> paths, const Loads& loads) {
    Load plain, split;
    for (size_t tile = 0; tile < loads.size(); ++tile) {
        const auto [variance, work] = loads[tile];
        plain = plain + loads[tile];
        split = split + Load{variance / paths[tile], work * paths[tile]};
    }
    return split.variance > 0 ? plain.variance * plain.work / (split.variance * split.work) : 1;
}

/// Counts are best in proportion to the root of variance over work.
std::vector<uint32_t> share_paths(const Loads& measured, glm::ivec2 grid) {
    constexpr double typical = 2.8;  // for a tile like the whole image, which leaves room on both sides
    const Loads loads = smoothed(measured, grid);
    const Load all = std::accumulate(loads.begin(), loads.end(), Load{});
    std::vector<uint32_t> paths(loads.size());
    std::ranges::transform(loads, paths.begin(), [&](const Load& load) {
        const double need = load.variance > 0 ? load.variance / all.variance * all.work / load.work : 0;
        return std::clamp<uint32_t>(std::lround(typical * std::sqrt(need)), 1, kernel::SplitPixel::most_parts);
    });
    return paths;
}

}  // namespace

// A plan always seems to pay on the pixels that it was made from, so each half of them judges that of the other half.
std::optional<SplitPlan> plan_splitting(std::span<const Trial::Pixel> pixels, glm::uvec2 size) {
    constexpr double pixels_per_tile = 32, least_gain = 1.15;
    const double area = pixels_per_tile * size.x * size.y / static_cast<double>(pixels.size());
    const Tiling tiling{size, static_cast<uint32_t>(std::ceil(std::sqrt(area)))};

    Loads all(size_t{tiling.grid.x} * tiling.grid.y);
    std::array halves{all, all};
    for (size_t i = 0; i < pixels.size(); ++i) {
        const auto [pixel, variance, work] = pixels[i];
        const uint32_t tile = pixel / size.x / tiling.side * tiling.grid.x + pixel % size.x / tiling.side;
        for (Load* load : {&all[tile], &halves[i % 2][tile]}) *load = *load + Load{variance, work};
    }
    for (const int half : {0, 1}) {
        if (gain_of(share_paths(halves[half], tiling.grid), halves[1 - half]) < least_gain) return std::nullopt;
    }
    return SplitPlan{tiling, share_paths(all, tiling.grid)};
}

}  // namespace tintype
