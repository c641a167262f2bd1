#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

// Owners of what the current GPU lends. All of it is plain device memory.

namespace tintype {

struct CudaRelease {
    void operator()(std::byte* memory) const { cudaFree(memory); }
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
};

using DeviceBytes = std::unique_ptr<std::byte, CudaRelease>;
using Stream = std::unique_ptr<CUstream_st, CudaRelease>;

DeviceBytes allocate_on_device(size_t bytes);
size_t free_device_bytes();

/// A stream that does not wait for others. An urgent one's blocks go ahead of those already queued elsewhere.
Stream make_stream(bool urgent);

/// Copies between host and device, in either direction, after the stream's earlier work. It has finished on return.
void copy_bytes(void* to, const void* from, size_t bytes, cudaStream_t stream);

/// Owns allocations that all end together.
class DeviceArena {
public:
    void* allocate(size_t bytes);
    const void* upload(std::span<const std::byte> bytes, cudaStream_t stream);

private:
    std::vector<DeviceBytes> blocks_;
};

/// An array that only grows, and loses its content when it does.
template <class Item>
class DeviceBuffer {
public:
    void reserve(size_t count) {
        if (count <= capacity_) return;
        items_.reset();
        capacity_ = 0;
        items_ = allocate_on_device(count * sizeof(Item));
        capacity_ = count;
    }

    Item* data() const { return reinterpret_cast<Item*>(items_.get()); }
    size_t capacity() const { return capacity_; }

private:
    DeviceBytes items_;
    size_t capacity_ = 0;
};

}  // namespace tintype
