#include "backend/gl_interop.h"

#include <glad/gl.h>  // before cuda_gl_interop.h, which would bring in the system's OpenGL header

#include <cuda_gl_interop.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>

#include "backend/check.h"
#include "core/error.h"
#include "core/scope_exit.h"

namespace tintype {
namespace {

constexpr const char* same_gpu_remedy =
    "on a laptop with two GPUs, set __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia; on a desktop, plug "
    "the monitor into the NVIDIA card (WSL2 and most remote desktops cannot share buffers at all)";

void clear_pending_error() { cudaGetLastError(); }

/// For the calls that fail on a healthy computer whose display is not where CUDA is.
void check_sharing(cudaError_t result, const std::string& cause) {
    if (result == cudaSuccess) return;
    clear_pending_error();
    throw Error({.cause = cause + " (" + cudaGetErrorName(result) + ")", .fix = same_gpu_remedy});
}

/// Interop between two GPUs can work, but may be slower than a copy.
void check_context_runs_on(int cuda_index) {
    std::array<int, 16> devices{};
    unsigned count = 0;
    check_sharing(cudaGLGetDevices(&count, devices.data(), devices.size(), cudaGLDeviceListAll),
                  "OpenGL is not running on a GPU that CUDA can use");
    const auto end = devices.begin() + std::min<size_t>(count, devices.size());
    if (std::find(devices.begin(), end, cuda_index) != end) return;
    throw Error({.cause = "OpenGL is running on another GPU than cuda:" + std::to_string(cuda_index),
                 .fix = "use --device cuda:" + std::to_string(devices[0])});
}

class CudaGlInterop final : public GlInterop {
public:
    explicit CudaGlInterop(int cuda_index) : cuda_index_(cuda_index) {
        check_context_runs_on(cuda_index);
        select_device();
        // Neither waiting for the renderer's stream nor queueing behind its kernels keeps the window quick.
        int lowest = 0, highest = 0;
        check(cudaDeviceGetStreamPriorityRange(&lowest, &highest), "asking for stream priorities");
        check(cudaStreamCreateWithPriority(&stream_, cudaStreamNonBlocking, highest), "creating the display's stream");
    }
    CudaGlInterop(const CudaGlInterop&) = delete;
    CudaGlInterop& operator=(const CudaGlInterop&) = delete;

    ~CudaGlInterop() override {
        release();
        cudaStreamDestroy(stream_);
        clear_pending_error();
    }

    void share(unsigned buffer) override {
        release();
        select_device();
        cudaGraphicsResource* registered = nullptr;
        check_sharing(cudaGraphicsGLRegisterBuffer(&registered, buffer, cudaGraphicsRegisterFlagsWriteDiscard),
                      "CUDA could not register an OpenGL buffer");
        resource_ = registered;
    }

    /// Runs during teardown and after faults, when there is nothing to be done about another failure.
    void release() override {
        if (resource_ == nullptr) return;
        cudaStreamSynchronize(stream_);
        cudaGraphicsUnregisterResource(resource_);
        resource_ = nullptr;
        clear_pending_error();
    }

    /// Mapping and unmapping order the stream's work against OpenGL's, so neither side needs to be waited for.
    void with_mapped(size_t pixel_count, const std::function<void(glm::vec4*, CUstream_st*)>& write) override {
        select_device();
        const ScopeExit leave_no_error(clear_pending_error);
        check(cudaGraphicsMapResources(1, &resource_, stream_), "mapping the pixel buffer");
        cudaError_t unmapped = cudaSuccess;
        {
            const ScopeExit unmap([&] { unmapped = cudaGraphicsUnmapResources(1, &resource_, stream_); });
            write(mapped_pixels(pixel_count), stream_);
        }
        check(unmapped, "unmapping the pixel buffer");
    }

private:
    void select_device() const { check(cudaSetDevice(cuda_index_), "selecting the GPU for display"); }

    /// The address may differ at every map.
    glm::vec4* mapped_pixels(size_t pixel_count) const {
        void* pixels = nullptr;
        size_t bytes = 0;
        check(cudaGraphicsResourceGetMappedPointer(&pixels, &bytes, resource_), "locating the pixel buffer");
        if (bytes < pixel_count * sizeof(glm::vec4)) throw Error({.cause = "the mapped pixel buffer is too small"});
        return static_cast<glm::vec4*>(pixels);
    }

    int cuda_index_;
    cudaStream_t stream_ = nullptr;
    cudaGraphicsResource* resource_ = nullptr;
};

}  // namespace

std::unique_ptr<GlInterop> make_gl_interop(int cuda_index) {
    const ScopeExit leave_no_error(clear_pending_error);
    return std::make_unique<CudaGlInterop>(cuda_index);
}

}  // namespace tintype
