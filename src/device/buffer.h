#pragma once

#include <span>
#include <vector>

#include "device/device.h"

namespace tintype {

/// An array in the memory of a device, which must outlive it. It never shrinks unless it is released.
template <class Item>
class Buffer {
public:
    explicit Buffer(Device& device) : device_(&device) {}
    Buffer(Device& device, std::span<const Item> items) : device_(&device) { upload(items); }

    Item* data() const { return reinterpret_cast<Item*>(memory_.get()); }
    size_t size() const { return size_; }

    /// Its content is lost if it has to move.
    Item* resize(size_t count) {
        if (count > capacity_) {
            release();
            memory_ = device_->allocate(count * sizeof(Item));
            capacity_ = count;
        }
        size_ = count;
        return data();
    }

    /// Keeps its content, and returns the index of the first of `count` new items, which have no values yet.
    uint32_t grow(size_t count) {
        if (size_ + count > capacity_) {
            Device::Memory larger = device_->allocate((size_ + count + size_ / 8) * sizeof(Item));
            device_->copy(larger.get(), data(), size_ * sizeof(Item));
            memory_ = std::move(larger);
            capacity_ = size_ + count + size_ / 8;
        }
        size_ += count;
        return static_cast<uint32_t>(size_ - count);
    }

    void release() {
        memory_.reset();
        size_ = capacity_ = 0;
    }

    void clear() { device_->clear(data(), size_ * sizeof(Item)); }

    Item* upload(std::span<const Item> items) {
        resize(items.size());
        write(0, items);
        return data();
    }

    void write(size_t first, std::span<const Item> items) {
        device_->copy(data() + first, items.data(), items.size_bytes());
    }

    std::vector<Item> download() const {
        std::vector<Item> items(size_);
        device_->copy(items.data(), data(), size_ * sizeof(Item));
        return items;
    }

private:
    Device* device_;
    Device::Memory memory_{nullptr, nullptr};
    size_t size_ = 0, capacity_ = 0;
};

}  // namespace tintype
