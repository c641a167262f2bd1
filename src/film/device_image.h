#pragma once

#include "device/buffer.h"
#include "image/image.h"

namespace tintype {

/// A FloatImage in the memory of a device. Failures throw Error.
class DeviceImage {
public:
    explicit DeviceImage(std::shared_ptr<Device> device) : device_(std::move(device)) {}

    const std::shared_ptr<Device>& device() const { return device_; }
    glm::ivec2 size() const { return size_; }
    uint32_t pixel_count() const { return size_.x * size_.y; }
    glm::vec4* pixels() const { return pixels_.data(); }

    /// Its content is lost.
    glm::vec4* resize(glm::ivec2 size);

    void assign(const FloatImage& image);
    void assign(const DeviceImage& image);  // of the host, or of the same GPU if both are on one
    FloatImage download() const;

    /// To other memory of its GPU, by a kernel in `stream`. It has finished on return.
    void copy_on_gpu(glm::vec4* to, CUstream_st* stream) const;

private:
    std::shared_ptr<Device> device_;
    Buffer<glm::vec4> pixels_{*device_};
    glm::ivec2 size_{0};
};

}  // namespace tintype
