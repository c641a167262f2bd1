#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "kernel/stages/restamp.h"

namespace tintype {

/// The memory in which a device keeps a scene. Every call has finished when it returns.
class SceneMemory {
public:
    using Block = std::unique_ptr<std::byte, void (*)(std::byte*)>;

    virtual ~SceneMemory() = default;

    /// Uninitialised, and aligned to 16.
    virtual Block allocate(size_t bytes) = 0;

    /// From the host or the device, to the device.
    virtual void copy(void* to, const void* from, size_t bytes) = 0;

    /// Runs the stage for each of `count` primitives.
    virtual void restamp(const kernel::RestampPrimitives& stage, uint32_t count) = 0;

    Block upload(std::span<const std::byte> bytes) {
        Block block = allocate(bytes.size());
        copy(block.get(), bytes.data(), bytes.size());
        return block;
    }
};

std::unique_ptr<SceneMemory> make_host_scene_memory();

/// An array on the device that can be written in part, and keeps its content as it grows.
template <class Item>
class ResidentArray {
public:
    ResidentArray(SceneMemory& memory, std::span<const Item> items)
        : memory_(memory), block_(memory.upload(std::as_bytes(items))), size_(items.size()), capacity_(size_) {}

    Item* data() const { return reinterpret_cast<Item*>(block_.get()); }
    uint32_t size() const { return static_cast<uint32_t>(size_); }

    /// Returns the index of the first of `count` new items, which have no values yet. The array may move.
    uint32_t grow(size_t count) {
        if (size_ + count > capacity_) {
            const size_t capacity = size_ + count + size_ / 8;
            SceneMemory::Block larger = memory_.allocate(capacity * sizeof(Item));
            memory_.copy(larger.get(), block_.get(), size_ * sizeof(Item));
            block_ = std::move(larger);
            capacity_ = capacity;
        }
        size_ += count;
        return static_cast<uint32_t>(size_ - count);
    }

    void write(uint32_t first, std::span<const Item> items) {
        memory_.copy(data() + first, items.data(), items.size_bytes());
    }

private:
    SceneMemory& memory_;
    SceneMemory::Block block_;
    size_t size_, capacity_;
};

}  // namespace tintype
