#pragma once

#include <array>

#include "device/buffer.h"
#include "film/sample_set.h"
#include "kernel/guiding/splitting.h"
#include "render/guiding/split_plan.h"

namespace tintype {

/// Turns batches of samples into batches of paths, by a plan that holds from some sample on. The samples of a region
/// all have as many paths as the most that the plan gives any of its pixels, so they never add noise.
class Splitting {
public:
    explicit Splitting(Device& device) : device_(device) {}

    void follow(const SplitPlan& plan, uint32_t first_sample);
    void forget() { first_sample_ = none; }

    uint32_t first_sample() const { return first_sample_; }

    /// Of each of the pixel's samples from the first on.
    uint32_t paths_of(uint32_t pixel, const std::optional<PixelRegion>& region) const;

    struct Paths {
        kernel::Batch batch;
        kernel::SplitMap map;  // on the device
    };

    /// Shortens `samples`, which are of the whole image or of a region, until all or none of them are split and they
    /// have at most `most_paths`. The answer outlasts the next call, so that two batches can be in flight.
    Paths fit(kernel::Batch& samples, const std::optional<PixelRegion>& region, uint32_t most_paths);

private:
    /// The paths of some pixels, on the device.
    struct List {
        struct Pixels {
            uint32_t first = 0, count = 0;
            std::optional<PixelRegion> region;

            bool operator==(const Pixels&) const = default;
        };

        Buffer<kernel::ListedPixel> paths;
        Pixels pixels{};
    };

    kernel::SplitMap map_for(const std::optional<PixelRegion>& region, const kernel::SplitMap::Tile* tiles) const;

    Device& device_;
    uint32_t first_sample_ = none;
    Tiling tiling_{{1, 1}, 1};
    std::vector<kernel::SplitMap::Tile> tiles_;
    Buffer<kernel::SplitMap::Tile> tiles_on_device_{device_};
    std::array<List, 2> lists_{List{Buffer<kernel::ListedPixel>(device_)},
                               List{Buffer<kernel::ListedPixel>(device_)}};  // the latest first
};

}  // namespace tintype
