#include "film/device_image.h"

#include "kernel/stages/array_stages.h"

namespace tintype {

glm::vec4* DeviceImage::resize(glm::ivec2 size) {
    size_ = glm::ivec2(0);
    pixels_.resize(static_cast<size_t>(size.x) * size.y);
    size_ = size;
    return pixels();
}

void DeviceImage::assign(const FloatImage& image) {
    resize(image.size);
    pixels_.write(0, image.pixels);
}

void DeviceImage::assign(const DeviceImage& image) {
    Device& copier = device_->is_host() ? *image.device_ : *device_;
    copier.copy(resize(image.size_), image.pixels(), image.pixel_count() * sizeof(glm::vec4));
}

FloatImage DeviceImage::download() const {
    FloatImage image(size_);
    device_->copy(image.pixels.data(), pixels(), pixel_count() * sizeof(glm::vec4));
    return image;
}

void DeviceImage::copy_on_gpu(glm::vec4* to, CUstream_st* stream) const {
    device_->launch(kernel::CopyPixels{pixels(), to}, pixel_count(), stream);
}

}  // namespace tintype
