#include "render/film/adaptive.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <map>

namespace tintype {
namespace {

// Bounds on a block's deviation, relative to the mean. The lower keeps every block converging, since one that looks
// clean may only have missed its rare paths so far.
constexpr float least_share = 0.125f, greatest_share = 16;

/// The standard deviation of one sample in each block. A sum of variances is least when the counts are in proportion
/// to these (Neyman 1934). Half of each variance is the neighbours', which makes it steadier and less tied to the luck
/// of the very samples that it decides the weight of: that tie is the bias.
std::vector<float> deviations(glm::ivec2 grid, std::span<const BlockSurvey> blocks) {
    const auto variance_at = [&](int x, int y) {
        const BlockSurvey& block = blocks[std::clamp(y, 0, grid.y - 1) * grid.x + std::clamp(x, 0, grid.x - 1)];
        return static_cast<double>(block.variance) * block.samples;
    };
    std::vector<float> found;
    found.reserve(blocks.size());
    double sum = 0;
    for (int y = 0; y < grid.y; ++y) {
        for (int x = 0; x < grid.x; ++x) {
            const double around =
                variance_at(x - 1, y) + variance_at(x + 1, y) + variance_at(x, y - 1) + variance_at(x, y + 1);
            sum += found.emplace_back(static_cast<float>(std::sqrt(variance_at(x, y) / 2 + around / 8)));
        }
    }
    const auto mean = static_cast<float>(sum / static_cast<double>(found.size()));
    for (float& deviation : found) deviation = mean > 0 ? std::clamp(deviation / mean, least_share, greatest_share) : 1;
    return found;
}

/// Rounds to 0, 2, 4, 6, 8, 12, 16, 24...: even, so that the film's halves stay equal, and with few values, since each
/// ends a batch.
uint32_t round_to_tier(float samples) {
    const auto scaled = static_cast<uint32_t>(std::clamp(samples * 1.2f + 0.5f, 0.0f, 1e9f));
    return scaled & (std::bit_floor(scaled) | std::bit_floor(scaled) >> 1) & ~1U;
}

/// How many more samples each block's pixels are to take.
std::vector<uint32_t> share_out(std::span<const BlockSurvey> blocks, std::span<const float> shares, uint64_t paths) {
    std::vector<uint32_t> owed(blocks.size());
    const auto is_enough = [&](float level) {
        uint64_t total = 0;
        for (size_t i = 0; i < blocks.size(); ++i) {
            owed[i] = round_to_tier(level * shares[i] - blocks[i].samples);
            total += uint64_t{owed[i]} * blocks[i].pixels;
        }
        return total >= paths;
    };
    float low = 1, high = 1e11f;
    while (high > low * 1.002f) {
        const float middle = std::sqrt(low * high);
        (is_enough(middle) ? high : low) = middle;
    }
    is_enough(high);
    return owed;
}

}  // namespace

Sweep plan_adaptive_sweep(glm::uvec2 size, std::span<const BlockSurvey> blocks, uint64_t paths,
                          std::vector<uint32_t>& dealt) {
    const std::vector<uint32_t> owed = share_out(blocks, deviations(kernel::blocks_across(size), blocks), paths);
    dealt.resize(blocks.size());
    std::map<uint32_t, std::vector<uint32_t>, std::greater<>> blocks_owed;
    for (uint32_t block = 0; block < blocks.size(); ++block) {
        if (owed[block] > 0) blocks_owed[owed[block]].push_back(block);
    }

    std::vector<kernel::ListedPixel> list;
    list.reserve(static_cast<size_t>(size.x) * size.y);
    std::vector<Sweep::Tier> tiers;
    for (const auto& [passes, tier] : blocks_owed) {
        for (const uint32_t block : tier) {
            kernel::for_each_in_block(size, block, [&](uint32_t pixel) { list.push_back({pixel, dealt[block]}); });
            dealt[block] += passes;
        }
        tiers.push_back({static_cast<uint32_t>(list.size()), passes});
    }
    std::ranges::reverse(tiers);
    return {std::move(list), std::move(tiers)};
}

}  // namespace tintype
