#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/error.h"

struct CUstream_st;  // what a cudaStream_t points to

namespace tintype {

namespace kernel {
struct ArrayStage;
struct QueueStage;
struct Work;
enum class Lane : uint8_t;
}  // namespace kernel

/// A processor and its memory: all that the renderer knows of the difference between the CPU and a GPU. Failures throw
/// Error.
class Device {
public:
    using Memory = std::unique_ptr<std::byte, void (*)(std::byte*)>;

    virtual ~Device() = default;

    /// Whether its memory is the host's.
    virtual bool is_host() const = 0;

    /// How many it runs at once.
    virtual uint32_t threads() const = 0;

    virtual uint64_t free_bytes() const = 0;

    // Each of these may be called from any thread, has finished on return, and goes ahead of what is enqueued.

    /// Uninitialised, and aligned to 16.
    virtual Memory allocate(size_t bytes) = 0;
    virtual void clear(void* memory, size_t bytes) = 0;

    /// Either side may be on the host.
    virtual void copy(void* to, const void* from, size_t bytes) = 0;

    /// Calls the stage with each index below `count`, on all of the device. A GPU does it in `stream`, if one is given.
    virtual void launch(const kernel::ArrayStage& stage, uint32_t count, CUstream_st* stream = nullptr) = 0;

    // The wavefront's. A GPU works through those of each lane in order, while the caller goes on. The host does each at
    // once on the calling thread, so every thread can run a wavefront of its own.

    virtual void enqueue(const kernel::QueueStage& stage, const kernel::Work& work) = 0;

    /// Writes the keys to `sorted` in rising order, after all that has been enqueued, and has finished on return.
    virtual void sort(const uint64_t* keys, uint64_t* sorted, uint32_t count) = 0;

    /// As `copy`, but after all that has been enqueued in the lane.
    virtual void copy_when_done(void* to, const void* from, size_t bytes, kernel::Lane lane = {}) = 0;
};

/// The most that a queue may hold on the host: few enough paths to stay in one core's cache.
inline constexpr uint32_t host_queue_capacity = 1024;

/// Main memory and all the cores.
const std::shared_ptr<Device>& host_device();

/// A GPU's refusal of one allocation.
class OutOfGpuMemory : public Error {
public:
    using Error::Error;
};

}  // namespace tintype
