#include "backend/memory.h"

#include "backend/check.h"
#include "render/memory_use.h"

namespace tintype {

DeviceBytes allocate_on_device(size_t bytes) {
    void* memory = nullptr;
    const cudaError_t result = bytes > 0 ? cudaMalloc(&memory, bytes) : cudaSuccess;
    if (result == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        throw OutOfGpuMemory(bytes, free_device_bytes());
    }
    check(result, "allocating memory");
    return DeviceBytes(static_cast<std::byte*>(memory));
}

size_t free_device_bytes() {
    size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total), "starting");
    return free;
}

Stream make_stream(bool urgent) {
    int lowest = 0, highest = 0;
    check(cudaDeviceGetStreamPriorityRange(&lowest, &highest), "starting");
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, urgent ? highest : lowest), "creating a stream");
    return Stream(stream);
}

void copy_bytes(void* to, const void* from, size_t bytes, cudaStream_t stream) {
    if (bytes == 0) return;
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "rendering");
    check(cudaStreamSynchronize(stream), "rendering");
}

void* DeviceArena::allocate(size_t bytes) { return blocks_.emplace_back(allocate_on_device(bytes)).get(); }

const void* DeviceArena::upload(std::span<const std::byte> bytes, cudaStream_t stream) {
    void* copy = allocate(bytes.size());
    copy_bytes(copy, bytes.data(), bytes.size(), stream);
    return copy;
}

}  // namespace tintype
