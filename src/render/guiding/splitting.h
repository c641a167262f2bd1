#pragma once

#include "device/buffer.h"
#include "kernel/guiding/splitting.h"
#include "render/guiding/split_plan.h"

namespace tintype {

/// Turns batches of samples into batches of paths, by a plan that holds from some sample on.
class Splitting {
public:
    explicit Splitting(Device& device) : device_(device) {}

    void follow(const SplitPlan& plan, uint32_t first_sample);
    void forget();

    uint32_t first_sample() const { return first_sample_; }

    /// Of each of the pixel's samples from the first on.
    uint32_t paths_of(uint32_t pixel) const { return on_host().of(pixel).count; }

    struct Paths {
        kernel::Batch batch;
        kernel::SplitMap map;  // on the device
    };

    /// Shortens `samples`, which have no list, until all or none of them are split and they have at most `most_paths`.
    Paths fit(kernel::Batch& samples, uint32_t most_paths) const;

private:
    kernel::SplitMap on_host() const;

    Device& device_;
    uint32_t first_sample_ = none;
    kernel::SplitMap map_;
    std::vector<kernel::SplitMap::Tile> tiles_;
    Buffer<kernel::SplitMap::Tile> tiles_on_device_{device_};
    Buffer<kernel::ListedPixel> list_{device_};
};

}  // namespace tintype
