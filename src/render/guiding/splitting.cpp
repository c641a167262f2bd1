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
    map_ = {tiles_on_device_.upload(tiles_), size.x, side, grid.x};
    device_.launch(ListPaths{map_, list_.resize(total)}, size.x * size.y);
    first_sample_ = first_sample;
}

void Splitting::forget() {
    first_sample_ = none;
    map_ = {};
}

SplitMap Splitting::on_host() const {
    SplitMap map = map_;
    if (map.tiles != nullptr) map.tiles = tiles_.data();
    return map;
}

Splitting::Paths Splitting::fit(Batch& samples, uint32_t most_paths) const {
    if (samples.first_sample < first_sample_) {
        samples.sample_count = std::min(samples.sample_count, first_sample_ - samples.first_sample);
        return {samples};
    }
    const uint32_t first = on_host().of(samples.first_pixel).first;
    const auto listed = [&] {
        const PixelPaths last = on_host().of(samples.first_pixel + samples.pixel_count - 1);
        return last.first + last.count - first;
    };
    samples.sample_count = std::clamp(most_paths / listed(), 1U, samples.sample_count);
    while (listed() > most_paths) samples.pixel_count = (samples.pixel_count + 1) / 2;
    return {{first, listed(), samples.first_sample, samples.sample_count, list_.data()}, map_};
}

}  // namespace tintype
