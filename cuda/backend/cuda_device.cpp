#include "backend/cuda_device.h"

#include <fmt/core.h>

#include "backend/check.h"
#include "backend/launches.h"
#include "core/text.h"
#include "device/buffer.h"
#include "kernel/stages/state.h"

namespace tintype {
namespace {

enum class Urgency : uint8_t { ahead, wavefront, urgent };

/// A stream that does not wait for others. Its blocks go ahead of those that are queued with less `urgency`.
CudaStream make_stream(Urgency urgency) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -static_cast<int>(urgency)),
          "creating a stream");
    return {stream, [](cudaStream_t made) { cudaStreamDestroy(made); }};
}

class CudaDevice final : public Device {
public:
    explicit CudaDevice(int index) : index_(select(index)) {}
    ~CudaDevice() override { cudaSetDevice(index_); }

    bool is_host() const override { return false; }
    uint32_t threads() const override { return multiprocessors_ * attribute(cudaDevAttrMaxThreadsPerMultiProcessor); }

    uint64_t free_bytes() const override {
        select(index_);
        size_t free = 0, total = 0;
        check(cudaMemGetInfo(&free, &total), "starting");
        return free;
    }

    Memory allocate(size_t bytes) override {
        select(index_);
        void* memory = nullptr;
        const cudaError_t result = cudaMalloc(&memory, bytes);
        if (result == cudaErrorMemoryAllocation) {
            cudaGetLastError();
            throw OutOfGpuMemory({"",
                                  fmt::format("the GPU has {} free, too little for another {}",
                                              format_bytes(free_bytes()), format_bytes(bytes)),
                                  "close other programs that use the GPU, or use --device cpu"});
        }
        check(result, "allocating memory");
        return {static_cast<std::byte*>(memory), [](std::byte* block) { cudaFree(block); }};
    }

    void clear(void* memory, size_t bytes) override {
        if (bytes == 0) return;
        select(index_);
        check(cudaMemsetAsync(memory, 0, bytes, urgent_.get()), "clearing memory");
        check(cudaStreamSynchronize(urgent_.get()), "clearing memory");
    }

    void copy(void* to, const void* from, size_t bytes) override { copy_in(urgent_.get(), to, from, bytes); }

    void launch(const kernel::ArrayStage& stage, uint32_t count, cudaStream_t stream) override {
        if (count == 0) return;
        select(index_);
        if (stream == nullptr) stream = urgent_.get();
        launch_array_stage(stage, count, stream);
        check(cudaGetLastError(), "launching a stage");
        check(cudaStreamSynchronize(stream), "running a stage");
    }

    void enqueue(const kernel::QueueStage& stage, const kernel::Work& work) override {
        launch_queue_stage(stage, work, multiprocessors_, enter(work.lane));
        check(cudaGetLastError(), "launching a wavefront stage");
    }

    void sort(const uint64_t* keys, uint64_t* sorted, uint32_t count) override {
        select(index_);
        size_t bytes = 0;
        launch_sort(nullptr, bytes, keys, sorted, count, wavefront_.get());
        if (bytes > sort_scratch_.size()) sort_scratch_.resize(bytes + bytes / 4);  // growing stalls the card
        launch_sort(sort_scratch_.data(), bytes, keys, sorted, count, wavefront_.get());
        check(cudaStreamSynchronize(wavefront_.get()), "sorting");
    }

    void copy_when_done(void* to, const void* from, size_t bytes, kernel::Lane lane) override {
        copy_in(enter(lane), to, from, bytes);
    }

    cudaStream_t enter(kernel::Lane lane) const {
        select(index_);
        return (lane == kernel::Lane::current ? wavefront_ : ahead_).get();
    }

private:
    /// The current device belongs to a thread, and any thread may call.
    static int select(int index) {
        check(cudaSetDevice(index), "starting");
        return index;
    }

    int attribute(cudaDeviceAttr which) const {
        int value = 0;
        check(cudaDeviceGetAttribute(&value, which, index_), "starting");
        return value;
    }

    void copy_in(cudaStream_t stream, void* to, const void* from, size_t bytes) const {
        if (bytes == 0) return;
        select(index_);
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "rendering");
        check(cudaStreamSynchronize(stream), "rendering");
    }

    int index_;
    int multiprocessors_ = attribute(cudaDevAttrMultiProcessorCount);
    CudaStream urgent_ = make_stream(Urgency::urgent), wavefront_ = make_stream(Urgency::wavefront),
               ahead_ = make_stream(Urgency::ahead);
    Buffer<std::byte> sort_scratch_{*this};
};

}  // namespace

std::shared_ptr<Device> make_cuda_device(int index) { return std::make_shared<CudaDevice>(index); }

CudaStream make_stream_beside_wavefront(int index) {
    check(cudaSetDevice(index), "starting");
    return make_stream(Urgency::wavefront);
}

cudaStream_t enter_wavefront_stream(Device& device, kernel::Lane lane) {
    return dynamic_cast<CudaDevice&>(device).enter(lane);
}

}  // namespace tintype
