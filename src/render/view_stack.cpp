#include "render/view_stack.h"

namespace tintype {

void ViewStack::set(std::span<const kernel::CameraRecord> cameras, glm::uvec2 resolution) {
    is_tall_ = cameras.size() > 1;
    if (!is_tall_) return;
    cameras_.upload(cameras);
    const uint32_t each = resolution.x * resolution.y;
    if (each == pixels_of_a_view_ && pixels_.size() >= each * cameras.size()) return;
    std::vector<kernel::ListedPixel> list(each * cameras.size());
    for (uint32_t i = 0; i < list.size(); ++i) list[i] = {i % each, 0};
    pixels_.upload(list);
    pixels_of_a_view_ = each;
}

void ViewStack::bind(kernel::LaunchParams& params) const {
    if (!is_tall_) return;
    params.cameras = cameras_.data();
    params.batch.list = pixels_.data();
}

}  // namespace tintype
