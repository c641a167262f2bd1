#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "kernel/stages/resolve.h"

struct CUstream_st;

namespace tintype {

/// The stages that touch a film and nothing of the scene.
using FilmStage = std::variant<kernel::AccumulateBatch, kernel::AccumulateVariance, kernel::LevelBlocks,
                               kernel::MeasureBlocks, kernel::ListVariances, kernel::ResolveLayer>;

/// The memory that a film lives in and the processor that reads it: all that the film's code knows of a device. Every
/// call has finished when it returns, may come from any thread, and goes ahead of paths being traced.
class FilmDevice {
public:
    using Bytes = std::unique_ptr<std::byte, void (*)(std::byte*)>;

    virtual ~FilmDevice() = default;

    virtual bool is_host() const = 0;

    /// Uninitialised.
    virtual Bytes allocate(size_t bytes) = 0;
    virtual void clear(void* memory, size_t bytes) = 0;

    /// To or from the host.
    virtual void copy(void* to, const void* from, size_t bytes) = 0;

    /// Calls the stage with each index below `count`. Returns the sum of what it returns, if it returns anything.
    virtual uint32_t run(const FilmStage& stage, uint32_t count) = 0;

    /// As `run`, in a stream of the caller's. Throws Error on the host.
    virtual void run_in(CUstream_st* stream, const FilmStage& stage, uint32_t count) = 0;

    template <class Item>
    std::vector<Item> download(const Item* items, size_t count) {
        std::vector<Item> copies(count);
        copy(copies.data(), items, count * sizeof(Item));
        return copies;
    }
};

/// Main memory and all the cores.
FilmDevice& host_film_device();

/// An array on a device. It only grows, and loses its content when it does.
template <class Item>
class FilmBuffer {
public:
    explicit FilmBuffer(FilmDevice& device) : device_(&device) {}

    Item* reserve(size_t count) {
        if (count > capacity_) {
            release();
            items_ = device_->allocate(count * sizeof(Item));
            capacity_ = count;
        }
        return data();
    }

    Item* upload(std::span<const Item> items) {
        device_->copy(reserve(items.size()), items.data(), items.size_bytes());
        return data();
    }

    void fill_with_zeros(size_t count) { device_->clear(reserve(count), count * sizeof(Item)); }

    void release() {
        items_.reset();
        capacity_ = 0;
    }

    Item* data() const { return reinterpret_cast<Item*>(items_.get()); }
    uint64_t bytes() const { return capacity_ * sizeof(Item); }

private:
    FilmDevice* device_;
    FilmDevice::Bytes items_{nullptr, nullptr};
    size_t capacity_ = 0;
};

}  // namespace tintype
