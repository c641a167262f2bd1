#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <cstdlib>

#include "backend/cuda_device.h"
#include "core/platform/process.h"
#include "device/gpu_code.h"

namespace tintype {
namespace {

constexpr GpuCode compiled_code{.architectures = TINTYPE_CUDA_ARCHITECTURES, .toolkit_version = CUDART_VERSION};

Problem explain(cudaError_t failure, int driver_version, bool has_driver) {
    if (!has_driver) return {"", "no NVIDIA driver is installed", "install one if this computer has an NVIDIA GPU"};
    if (failure == cudaErrorStubLibrary) {
        return {"", "libcuda.so.1 is the CUDA Toolkit's stub, not the driver's",
                "take the stubs folder out of LD_LIBRARY_PATH"};
    }
    if (driver_version == 0) {
        return {"", "the NVIDIA driver's CUDA library, libcuda.so.1, is missing or broken",
                "install it (libcuda1 on Debian)"};
    }
    if (failure == cudaErrorInsufficientDriver) return driver_too_old(CUDART_VERSION, driver_version);
    if (failure == cudaErrorSystemDriverMismatch || failure == cudaErrorCompatNotSupportedOnDevice) {
        return {"", "the NVIDIA driver's library and its kernel module have different versions",
                "restart the computer if the driver has been updated"};
    }
    if (failure != cudaErrorNoDevice) {
        return {"", fmt::format("CUDA could not start ({})", cudaGetErrorString(failure)),
                "check nvidia-smi, or restart the computer"};
    }
    if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {  // an empty one hides them all
        return {"", fmt::format("the NVIDIA driver finds no GPU with CUDA_VISIBLE_DEVICES=\"{}\"", visible),
                "unset that variable"};
    }
    return {"", "the NVIDIA driver finds no GPU", "check nvidia-smi"};
}

}  // namespace

CudaSupport query_cuda() {
    int driver = 0, count = 0;
    cudaDriverGetVersion(&driver);
    CudaSupport support{.built_in = true,
                        .has_driver = driver != 0 || has_nvidia_driver(),
                        .runtime_version = cuda_version_text(CUDART_VERSION),
                        .driver_version = cuda_version_text(driver)};
    const cudaError_t counted = cudaGetDeviceCount(&count);

    for (int index = 0; counted == cudaSuccess && index < count; ++index) {
        cudaDeviceProp properties{};
        const cudaError_t asked = cudaGetDeviceProperties(&properties, index);
        const DeviceInfo card{index, properties.name, properties.totalGlobalMem,
                              10 * properties.major + properties.minor};
        if (std::optional<Problem> problem =
                asked == cudaSuccess ? why_no_code_for(card, compiled_code, driver) : explain(asked, driver, true)) {
            problem->where = card.id();
            support.unusable_gpus.push_back(*problem);
        } else {
            support.gpus.push_back(card);
        }
    }
    if (support.gpus.empty()) {
        const Problem problem =
            support.unusable_gpus.empty()
                ? explain(counted == cudaSuccess ? cudaErrorNoDevice : counted, driver, support.has_driver)
                : support.unusable_gpus.front();
        support.obstacle = problem.cause;
        support.remedy = problem.fix;
    }
    cudaGetLastError();
    return support;
}

}  // namespace tintype
