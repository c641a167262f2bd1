#include "render/schedule/pixel_list.h"

#include <algorithm>
#include <utility>

namespace tintype {

PixelList::PixelList(std::vector<kernel::ListedPixel> list, std::vector<Tier> tiers)
    : list_(std::move(list)), greatest_first_(tiers.size()), tiers_(std::move(tiers)) {
    uint32_t greatest = 0, seen = 0;
    for (size_t tier = tiers_.size(); tier-- > 0;) {
        for (; seen < tiers_[tier].pixels; ++seen) greatest = std::max(greatest, list_[seen].first_sample);
        greatest_first_[tier] = greatest;
    }
}

PixelList::PixelList(const PixelRegion& region, int width, uint32_t passes) : greatest_first_{0} {
    list_.reserve(static_cast<size_t>(region.high.x - region.low.x) * (region.high.y - region.low.y));
    for (int y = region.low.y; y < region.high.y; ++y) {
        for (int x = region.low.x; x < region.high.x; ++x) list_.push_back({static_cast<uint32_t>(y * width + x), 0});
    }
    tiers_ = {{static_cast<uint32_t>(list_.size()), passes}};
}

kernel::Batch PixelList::next(uint32_t pass_limit, uint32_t paths) const {
    const Tier& tier = tiers_[tier_];
    return largest_batch_from(cursor_, tier.pixels, std::min(tier.passes, pass_limit), paths);
}

uint32_t PixelList::finish(const kernel::Batch& batch) {
    const uint32_t most = greatest_first_[tier_] + batch.first_sample + batch.sample_count;
    cursor_ = cursor_.after(batch, tiers_[tier_].pixels);
    if (cursor_.samples == tiers_[tier_].passes) ++tier_;
    return most;
}

std::optional<uint32_t> PixelList::next_sample(uint32_t pixel) const {
    const auto found = std::ranges::find(list_, pixel, &kernel::ListedPixel::pixel);
    if (found == list_.end()) return std::nullopt;
    const auto place = static_cast<uint32_t>(found - list_.begin());
    uint32_t owed = 0;
    for (const Tier& tier : tiers_) owed = place < tier.pixels ? tier.passes : owed;
    return found->first_sample + std::min(owed, cursor_.samples + (place < cursor_.next_pixel ? 1 : 0));
}

}  // namespace tintype
