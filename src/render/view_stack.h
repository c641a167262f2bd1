#pragma once

#include "device/buffer.h"
#include "kernel/stages/state.h"

namespace tintype {

/// Several views of one size, which are traced as one tall image so that small ones keep a GPU busy. Each pixel has
/// the random numbers that it would have in its view alone.
class ViewStack {
public:
    explicit ViewStack(Device& device) : cameras_(device), pixels_(device) {}

    /// With one camera, or none, batches are left as they are.
    void set(std::span<const kernel::CameraRecord> cameras, glm::uvec2 resolution);

    /// Makes a batch of the tall image's pixels into one that can be traced.
    void bind(kernel::LaunchParams& params) const;

private:
    Buffer<kernel::CameraRecord> cameras_;
    Buffer<kernel::ListedPixel> pixels_;
    uint32_t pixels_of_a_view_ = 0;  // in that list
    bool is_tall_ = false;
};

}  // namespace tintype
