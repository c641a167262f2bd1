#include "backend/optix/context.h"

#include <fmt/core.h>
#include <optix_function_table_definition.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <utility>

#include "backend/check.h"
#include "backend/optix/support.h"
#include "core/text.h"

namespace tintype {
namespace optix {
namespace {

constexpr unsigned error_level = 2, most_verbose_level = 4;

thread_local std::string last_complaint;

bool is_debugging() { return std::getenv("TINTYPE_OPTIX_DEBUG") != nullptr; }

void log(unsigned level, const char* tag, const char* message, void* /*user*/) {
    if (level <= error_level && last_complaint.empty()) last_complaint = trim(message);
    if (is_debugging()) fmt::print(stderr, "OptiX: {}: {}\n", tag, trim(message));
}

void load_library() {
    static const OptixResult loaded = optixInit();
    if (loaded == OPTIX_SUCCESS) return;
    if (loaded == OPTIX_ERROR_UNSUPPORTED_ABI_VERSION) {
        throw Error({"", "the NVIDIA driver is too old for OptiX " + optix_version(), "update the driver"});
    }
    throw Error({"", "the NVIDIA driver's OptiX library, libnvoptix.so.1, is missing or broken",
                 "install it (libnvoptix1 on Debian; in a container, add graphics to NVIDIA_DRIVER_CAPABILITIES)"});
}

}  // namespace

void check(OptixResult result, const char* doing) {
    const std::string complaint = std::exchange(last_complaint, {});
    if (result == OPTIX_SUCCESS) return;
    if (result == OPTIX_ERROR_DEVICE_OUT_OF_MEMORY) {
        throw OutOfGpuMemory({"", fmt::format("the GPU has too little memory free for OptiX while {}", doing),
                              "close other programs that use the GPU, or use --device cpu"});
    }
    throw Error({"",
                 fmt::format("OptiX failed while {}: {}", doing,
                             complaint.empty() ? optixGetErrorString(result) : split(complaint, '\n').front()),
                 "set TINTYPE_OPTIX_DEBUG=1 to see its log"});
}

OptixDeviceContext context_of(const DeviceInfo& gpu) {
    static std::mutex mutex;
    static std::map<int, OptixDeviceContext> contexts;
    const std::scoped_lock lock(mutex);
    load_library();
    tintype::check(cudaSetDevice(gpu.cuda_index.value()), "starting");
    if (const auto known = contexts.find(*gpu.cuda_index); known != contexts.end()) return known->second;

    OptixDeviceContextOptions options{};
    options.logCallbackFunction = log;
    options.logCallbackLevel = is_debugging() ? most_verbose_level : error_level;
    if (is_debugging()) options.validationMode = OPTIX_DEVICE_CONTEXT_VALIDATION_MODE_ALL;
    OptixDeviceContext context = nullptr;
    check(optixDeviceContextCreate(nullptr, &options, &context), "starting");
    return contexts[*gpu.cuda_index] = context;
}

}  // namespace optix

std::string optix_version() { return fmt::format("{}.{}", OPTIX_VERSION / 10000, OPTIX_VERSION / 100 % 100); }

bool has_rt_cores(const DeviceInfo& gpu) {
    unsigned version = 0;
    optix::check(optixDeviceContextGetProperty(optix::context_of(gpu), OPTIX_DEVICE_PROPERTY_RTCORE_VERSION, &version,
                                               sizeof version),
                 "starting");
    return version > 0;
}

}  // namespace tintype
