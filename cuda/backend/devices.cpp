#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include "backend/launches.h"
#include "render/device.h"

namespace tintype {
namespace {

std::string version_text(int version) {
    return version == 0 ? "" : fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

void explain(CudaSupport& support, cudaError_t failure) {
    if (support.driver_version.empty()) {
        support.obstacle = "no NVIDIA driver is installed";
        support.remedy = "install one if this computer has an NVIDIA GPU";
    } else if (failure == cudaErrorInsufficientDriver) {
        support.obstacle = fmt::format("the NVIDIA driver supports CUDA {} and this program needs {}",
                                       support.driver_version, support.runtime_version);
        support.remedy = "update the driver";
    } else {
        support.obstacle = cudaGetErrorString(failure == cudaSuccess ? cudaErrorNoDevice : failure);
        support.remedy = "check nvidia-smi and CUDA_VISIBLE_DEVICES";
    }
}

}  // namespace

CudaSupport query_cuda() {
    int driver = 0, count = 0;
    cudaDriverGetVersion(&driver);
    CudaSupport support{
        .built_in = true, .runtime_version = version_text(CUDART_VERSION), .driver_version = version_text(driver)};
    const cudaError_t counted = cudaGetDeviceCount(&count);
    if (counted != cudaSuccess || count == 0) explain(support, counted);

    for (int index = 0; counted == cudaSuccess && index < count; ++index) {
        cudaDeviceProp properties{};
        if (const cudaError_t failure = cudaGetDeviceProperties(&properties, index); failure != cudaSuccess) {
            explain(support, failure);
            continue;
        }
        const int capability = 10 * properties.major + properties.minor;
        if (capability >= oldest_compiled_capability()) {
            support.gpus.push_back({index, properties.name, properties.totalGlobalMem, capability});
        } else {
            support.obstacle =
                fmt::format("{} is sm_{}, older than this program was built for", properties.name, capability);
            support.remedy = "build again on this computer, with a CUDA Toolkit that supports the card";
        }
    }
    if (!support.gpus.empty()) support.obstacle = support.remedy = "";
    cudaGetLastError();
    return support;
}

}  // namespace tintype
