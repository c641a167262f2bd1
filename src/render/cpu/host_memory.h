#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace tintype {

/// Owns allocations that all end together.
class HostArena {
public:
    /// Uninitialised, and aligned to 16.
    void* allocate(size_t bytes) {
        static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= 16);
        return blocks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(bytes)).get();
    }

    const void* copy(std::span<const std::byte> bytes) {
        auto* block = static_cast<std::byte*>(allocate(bytes.size()));
        std::ranges::copy(bytes, block);
        return block;
    }

private:
    std::vector<std::unique_ptr<std::byte[]>> blocks_;
};

/// An array that only grows, and loses its content when it does. Pages cost nothing until they are written.
template <class Item>
class HostBuffer {
public:
    void reserve(size_t count) {
        if (count <= capacity_) return;
        items_ = std::make_unique_for_overwrite<std::byte[]>(count * sizeof(Item));
        capacity_ = count;
    }

    Item* data() const { return reinterpret_cast<Item*>(items_.get()); }

private:
    std::unique_ptr<std::byte[]> items_;
    size_t capacity_ = 0;
};

}  // namespace tintype
