#include "render/schedule/adaptive.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <utility>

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

/// How many more samples each block's pixels would take if any number would do.
std::vector<float> share_out(std::span<const BlockSurvey> blocks, std::span<const float> shares, uint64_t paths) {
    std::vector<float> wanted(blocks.size());
    const auto is_enough = [&](float level) {
        double total = 0;
        for (size_t i = 0; i < blocks.size(); ++i) {
            wanted[i] = std::max(0.0f, level * shares[i] - blocks[i].samples);
            total += static_cast<double>(wanted[i]) * blocks[i].pixels;
        }
        return total >= static_cast<double>(paths);
    };
    float low = 1, high = 1e11f;
    while (high > low * 1.01f) {
        const float middle = std::sqrt(low * high);
        (is_enough(middle) ? high : low) = middle;
    }
    is_enough(high);
    return wanted;
}

/// Blocks that are to take the same number of samples.
struct Group {
    std::vector<uint32_t> blocks;
    uint64_t pixels = 0;
    double wanted_paths = 0;
    uint32_t passes = 0;
};

/// Every group ends a batch, whose last long paths leave a GPU almost idle. A count a little off its best costs less.
using Groups = std::array<Group, 3>;

/// Lloyd's algorithm, on square roots because the loss from missing a count n by d goes as d^2 / n. The groups want
/// ever more. A block that wants much less than any waits for the next round, unless it has fallen far behind.
Groups group_blocks(std::span<const BlockSurvey> blocks, std::span<const float> wanted) {
    const float greatest = std::sqrt(std::ranges::max(wanted));
    std::array centers{0.25f * greatest, 0.5f * greatest, greatest};
    Groups groups;
    for (int round = 0; round < 6; ++round) {
        groups = {};
        for (uint32_t i = 0; i < blocks.size(); ++i) {
            const float twice = 2 * std::sqrt(wanted[i]);
            if (twice <= centers[0] && wanted[i] <= blocks[i].samples) continue;
            Group& group = groups[twice < centers[0] + centers[1] ? 0 : twice < centers[1] + centers[2] ? 1 : 2];
            group.blocks.push_back(i);
            group.pixels += blocks[i].pixels;
            group.wanted_paths += static_cast<double>(wanted[i]) * blocks[i].pixels;
        }
        for (size_t i = 0; i < groups.size(); ++i) {
            if (groups[i].pixels > 0)
                centers[i] = static_cast<float>(std::sqrt(groups[i].wanted_paths / groups[i].pixels));
        }
    }
    return groups;
}

/// Even numbers, so that the film's halves stay equal. What rounding takes from one group goes to the later ones.
void count_passes(Groups& groups, uint64_t paths) {
    auto left = static_cast<double>(paths);
    uint32_t least = 2;
    for (auto group = groups.begin(); group != groups.end(); ++group) {
        if (group->pixels == 0) continue;
        double wanted = 0;
        for (auto later = group; later != groups.end(); ++later) wanted += later->wanted_paths;
        const double share = group->wanted_paths / wanted, pairs = left * share / (2.0 * group->pixels);
        const double rounded = share < 1 ? std::round(pairs) : std::ceil(pairs);
        group->passes = static_cast<uint32_t>(std::clamp<double>(2 * rounded, least, std::max(least, 1U << 30)));
        left -= static_cast<double>(group->passes * group->pixels);
        least = group->passes + 2;
    }
}

}  // namespace

PixelList plan_adaptive_round(glm::uvec2 size, std::span<const BlockSurvey> blocks, uint64_t paths,
                              std::vector<uint32_t>& dealt, PixelList&& finished) {
    Groups groups = group_blocks(blocks, share_out(blocks, deviations(kernel::blocks_across(size), blocks), paths));
    count_passes(groups, paths);

    dealt.resize(blocks.size());
    std::vector<kernel::ListedPixel> list = std::move(finished).release_list();
    list.clear();
    list.reserve(static_cast<size_t>(size.x) * size.y);
    std::vector<PixelList::Tier> tiers;
    for (const Group& group : groups | std::views::reverse) {
        if (group.pixels == 0) continue;
        for (const uint32_t block : group.blocks) {
            kernel::for_each_in_block(size, block, [&](uint32_t pixel) { list.push_back({pixel, dealt[block]}); });
            dealt[block] += group.passes;
        }
        tiers.insert(tiers.begin(), {static_cast<uint32_t>(list.size()), group.passes});
    }
    return {std::move(list), std::move(tiers)};
}

}  // namespace tintype
