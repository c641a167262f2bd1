#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "film/sample_set.h"
#include "render/schedule/batching.h"

namespace tintype {

/// Passes over a list of pixels. Those that are owed most come first, so each pass covers the start of the list.
class PixelList {
public:
    /// The first `pixels` of the list take `passes` in all.
    struct Tier {
        uint32_t pixels, passes;
    };

    PixelList() = default;

    /// The tiers have ever fewer pixels and ever more passes.
    PixelList(std::vector<kernel::ListedPixel> list, std::vector<Tier> tiers);

    /// Up to `passes` over a region of an image that is `width` across.
    PixelList(const PixelRegion& region, int width, uint32_t passes);

    std::span<const kernel::ListedPixel> list() const { return list_; }
    std::vector<kernel::ListedPixel> release_list() && { return std::move(list_); }
    bool finished() const { return tier_ == tiers_.size(); }
    uint32_t whole_passes() const { return cursor_.samples; }

    /// At most `paths`, and not beyond pass `pass_limit`. Whoever traces it gives it a device's copy of the list.
    kernel::Batch next(uint32_t pass_limit, uint32_t paths) const;

    /// Records that the batch from `next` is in the film. Returns a count that none of its pixels exceeds.
    uint32_t finish(const kernel::Batch& batch);

    /// The number of the pixel's next sample, if it is listed.
    std::optional<uint32_t> next_sample(uint32_t pixel) const;

private:
    std::vector<kernel::ListedPixel> list_;
    std::vector<uint32_t> greatest_first_;  // for each tier, over its pixels
    std::vector<Tier> tiers_;
    size_t tier_ = 0;
    Cursor cursor_;
};

}  // namespace tintype
