#include "backend/gpu_scene_memory.h"

#include "backend/check.h"
#include "backend/memory.h"

namespace tintype {
namespace {

__global__ void restamp_primitives(kernel::RestampPrimitives stage, uint32_t count) {
    const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) stage(index);
}

class GpuSceneMemory final : public SceneMemory {
public:
    explicit GpuSceneMemory(cudaStream_t stream) : stream_(stream) {}

    Block allocate(size_t bytes) override {
        return {allocate_on_device(bytes).release(), [](std::byte* block) { CudaRelease()(block); }};
    }

    void copy(void* to, const void* from, size_t bytes) override { copy_bytes(to, from, bytes, stream_); }

    void restamp(const kernel::RestampPrimitives& stage, uint32_t count) override {
        constexpr uint32_t block_size = 256;
        restamp_primitives<<<count / block_size + 1, block_size, 0, stream_>>>(stage, count);
        check(cudaGetLastError(), "editing the scene");
        check(cudaStreamSynchronize(stream_), "editing the scene");
    }

private:
    cudaStream_t stream_;
};

}  // namespace

std::unique_ptr<SceneMemory> make_gpu_scene_memory(cudaStream_t stream) {
    return std::make_unique<GpuSceneMemory>(stream);
}

}  // namespace tintype
