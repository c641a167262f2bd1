#include "render/guiding/splitting.h"

#include <algorithm>

#include "kernel/stages/array_stages.h"
#include "scene/settings.h"

namespace tintype {

using namespace kernel;

static_assert(max_image_pixels <= uint64_t{1} << SplitPixel::pixel_bits);

void Splitting::follow(const SplitPlan& plan, uint32_t first_sample) {
    const auto& [size, side, grid] = plan.tiling;
    tiles_.clear();
    uint32_t total = 0;
    for (uint32_t y = 0; y < grid.y; ++y) {
        uint32_t row = 0;
        for (uint32_t x = 0; x < grid.x; ++x) {
            const uint32_t count = plan.paths[y * grid.x + x];
            tiles_.push_back({{total + row, count}, 0});
            row += count * std::min(side, size.x - x * side);
        }
        for (SplitMap::Tile& tile : std::span(tiles_).last(grid.x)) tile.row = row;
        total += row * std::min(side, size.y - y * side);
    }
    tiles_on_device_.upload(tiles_);
    tiling_ = plan.tiling;
    for (List& list : lists_) list.pixels = {};
    first_sample_ = first_sample;
}

SplitMap Splitting::map_for(const std::optional<PixelRegion>& region, const SplitMap::Tile* tiles) const {
    if (!region) return {tiles, tiling_.size.x, tiling_.side, tiling_.grid.x};
    const glm::uvec2 low = glm::uvec2(region->low) / tiling_.side, high = glm::uvec2(region->high - 1) / tiling_.side;
    SplitMap even;
    for (uint32_t y = low.y; y <= high.y; ++y) {
        for (uint32_t x = low.x; x <= high.x; ++x)
            even.everywhere = std::max(even.everywhere, tiles_[y * tiling_.grid.x + x].corner.count);
    }
    return even;
}

uint32_t Splitting::paths_of(uint32_t pixel, const std::optional<PixelRegion>& region) const {
    return map_for(region, tiles_.data()).within({pixel, 1}, 0).count;
}

Splitting::Paths Splitting::fit(Batch& samples, const std::optional<PixelRegion>& region, uint32_t most_paths) {
    if (samples.first_sample < first_sample_) {
        samples.sample_count = std::min(samples.sample_count, first_sample_ - samples.first_sample);
        return {samples};
    }
    const SplitMap on_host = map_for(region, tiles_.data()), map = map_for(region, tiles_on_device_.data());
    const auto listed = [&] {
        const PixelPaths last = on_host.within(samples, samples.pixel_count - 1);
        return last.first + last.count;
    };
    samples.sample_count = std::clamp(most_paths / listed(), 1U, samples.sample_count);
    while (listed() > most_paths) samples.pixel_count = (samples.pixel_count + 1) / 2;

    const List::Pixels pixels{samples.first_pixel, samples.pixel_count, region};
    if (lists_[0].pixels != pixels) std::swap(lists_[0], lists_[1]);
    List& list = lists_[0];
    if (list.pixels != pixels) {
        list.pixels = {};  // in case there is no room
        device_.launch(ListPaths{map, samples, list.paths.resize(listed())}, samples.pixel_count);
        list.pixels = pixels;
    }
    return {{0, listed(), samples.first_sample, samples.sample_count, list.paths.data()}, map};
}

}  // namespace tintype
