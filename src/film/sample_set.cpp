#include "film/sample_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/error.h"

namespace tintype {
namespace {

std::pair<uint64_t, uint32_t> start_of(const SampleRange& range) { return {range.seed, range.first}; }

/// Of the ranges, partial passes included, and of the extras' greatest counts: no pixel has more.
std::pair<uint64_t, uint64_t> most_samples(const SampleSet& set) {
    std::pair<uint64_t, uint64_t> most;
    for (const SampleRange& range : set.ranges) most.first += range.count;
    for (const ExtraSamples& extra : set.extras) most.second += extra.most;
    return most;
}

void check_countable(const SampleSet& set) {
    if (most_samples(set).first <= max_samples_per_pixel && most_samples(set).second <= max_samples_per_pixel) return;
    throw Error({"", fmt::format("a pixel would have more than {} samples", max_samples_per_pixel), ""});
}

bool is_possible(const SampleRange& range, uint32_t pixels) {
    return range.count > 0 && uint64_t{range.first} + range.count <= max_samples_per_pixel &&
           (range.whole() || (range.count == 1 && range.pixels > 0 && range.pixels < pixels));
}

bool is_possible(const ExtraSamples& extra, uint32_t pixels) {
    if (extra.most > extra.paths || extra.paths > uint64_t{extra.most} * pixels) return false;
    if (!extra.region) return true;
    const auto [low, high] = *extra.region;
    return std::min(low.x, low.y) >= 0 && low.x < high.x && low.y < high.y &&
           std::max(high.x, high.y) <= max_image_side;
}

}  // namespace

uint32_t whole_passes(const SampleSet& set) {
    uint32_t passes = 0;
    for (const SampleRange& range : set.ranges) passes += range.whole() ? range.count : 0;
    return passes;
}

uint64_t count_paths(const SampleSet& set, uint32_t pixels) {
    uint64_t paths = 0;
    for (const SampleRange& range : set.ranges) paths += uint64_t{range.count} * std::min(range.pixels, pixels);
    for (const ExtraSamples& extra : set.extras) paths += extra.paths;
    return paths;
}

uint64_t adaptive_paths(const SampleSet& set) {
    uint64_t paths = 0;
    for (const ExtraSamples& extra : set.extras) paths += extra.region ? 0 : extra.paths;
    return paths;
}

uint32_t samples_reached(const SampleSet& set, uint32_t pixels) {
    return whole_passes(set) + static_cast<uint32_t>(adaptive_paths(set) / std::max(pixels, 1U));
}

void check_samples(const SampleSet& set, uint32_t pixels) {
    const SampleRange* last = nullptr;
    for (const SampleRange& range : set.ranges) {
        const bool in_order = last == nullptr || std::pair(last->seed, last->end()) <= start_of(range);
        if (!in_order || !is_possible(range, pixels)) {
            throw Error({"",
                         fmt::format("the {} samples from number {} of seed {} are {}", range.count, range.first,
                                     range.seed, in_order ? "out of range" : "repeated or out of order"),
                         ""});
        }
        last = &range;
    }
    std::set<uint64_t> seeds;
    for (const ExtraSamples& extra : set.extras) {
        if (seeds.insert(extra.seed).second && is_possible(extra, pixels)) continue;
        throw Error({"", fmt::format("the extra samples of seed {} are repeated or out of range", extra.seed), ""});
    }
    check_countable(set);
}

std::optional<SampleRange> first_repeat(const SampleSet& a, const SampleSet& b) {
    for (auto x = a.ranges.begin(), y = b.ranges.begin(); x != a.ranges.end() && y != b.ranges.end();) {
        const uint32_t first = std::max(x->first, y->first), end = std::min(x->end(), y->end());
        if (x->seed == y->seed && first < end) return SampleRange{x->seed, first, end - first};
        ++(start_of(*x) < start_of(*y) ? x : y);
    }
    std::map<uint64_t, uint32_t> most_by_seed;
    for (const ExtraSamples& y : b.extras) most_by_seed.emplace(y.seed, y.most);
    for (const ExtraSamples& x : a.extras) {
        const auto y = most_by_seed.find(x.seed);
        if (y != most_by_seed.end()) return SampleRange{x.seed, 0, std::min(x.most, y->second)};
    }
    return std::nullopt;
}

bool includes(const SampleSet& all, const SampleSet& some) {
    const auto has_range = [&](const SampleRange& wanted) {
        return std::ranges::any_of(all.ranges, [&](const SampleRange& range) {
            return range.seed == wanted.seed && range.first <= wanted.first && range.end() >= wanted.end() &&
                   range.pixels >= wanted.pixels;
        });
    };
    const auto has_extra = [&](const ExtraSamples& wanted) {
        return std::ranges::any_of(all.extras, [&](const ExtraSamples& extra) {
            return extra.seed == wanted.seed && extra.region == wanted.region && extra.paths >= wanted.paths;
        });
    };
    return std::ranges::all_of(some.ranges, has_range) && std::ranges::all_of(some.extras, has_extra);
}

SampleSet joined(const SampleSet& a, const SampleSet& b) {
    if (const std::optional<SampleRange> repeat = first_repeat(a, b)) {
        throw Error(
            {"", fmt::format("both hold samples {} to {} of seed {}", repeat->first, repeat->end() - 1, repeat->seed),
             "use each shard once, or runs with different seeds"});
    }
    std::vector<SampleRange> ranges(a.ranges.size() + b.ranges.size());
    std::ranges::merge(a.ranges, b.ranges, ranges.begin(), {}, start_of, start_of);

    SampleSet both{.extras = a.extras};
    both.extras.insert(both.extras.end(), b.extras.begin(), b.extras.end());
    for (const SampleRange& range : ranges) {
        SampleRange* last = both.ranges.empty() ? nullptr : &both.ranges.back();
        if (last != nullptr && last->whole() && range.whole() &&
            std::pair(last->seed, last->end()) == start_of(range)) {
            last->count += range.count;
        } else {
            both.ranges.push_back(range);
        }
    }
    check_countable(both);
    return both;
}

std::vector<SampleRange> missing_samples(const SampleSet& set, uint64_t seed, uint32_t first, uint32_t count) {
    std::vector<SampleRange> missing;
    const auto take_until = [&](uint32_t end) {
        if (end <= first || count == 0) return;
        missing.push_back({seed, first, std::min(count, end - first)});
        count -= missing.back().count;
    };
    for (const SampleRange& range : set.ranges) {
        if (range.seed != seed) continue;
        take_until(range.first);
        first = std::max(first, range.end());
    }
    take_until(max_samples_per_pixel);
    return missing;
}

SampleRange shard_of(uint64_t seed, uint32_t samples, uint32_t index, uint32_t parts) {
    const auto start = [&](uint64_t part) { return static_cast<uint32_t>(samples * part / parts); };
    return {seed, start(index), start(uint64_t{index} + 1) - start(index)};
}

}  // namespace tintype
