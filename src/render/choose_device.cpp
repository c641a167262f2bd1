#include "render/choose_device.h"

#include <fmt/core.h>

#include "core/error.h"

namespace tintype {
namespace {

void warn_of_unused_gpus(const CudaSupport& cuda, const DeviceWarning& warn) {
    if (!cuda.gpus.empty()) {
        for (const Problem& gpu : cuda.unusable_gpus) {
            warn(describe({"", gpu.where + " is not used: " + gpu.cause, gpu.fix + ", or use --device cuda"}));
        }
    } else if (cuda.has_driver) {
        warn(describe({"", "rendering on the CPU: " + cuda.obstacle, cuda.remedy + ", or use --device cpu"}));
    }
}

}  // namespace

DeviceInfo choose_device(const std::string& request, const DeviceWarning& warn) {
    return request == "cpu" ? cpu_device() : choose_device(request, query_cuda(), warn);
}

DeviceInfo choose_device(const std::string& request, const CudaSupport& cuda, const DeviceWarning& warn) {
    if (request != "auto" && request != "cuda" && !request.starts_with("cuda:")) {
        throw Error({"", fmt::format("there is no device \"{}\"", request), "use auto, cpu, cuda or cuda:N"});
    }
    if (request == "auto" && warn) warn_of_unused_gpus(cuda, warn);
    for (const Problem& gpu : cuda.unusable_gpus) {
        if (request == gpu.where) throw Error(gpu);
    }
    if (cuda.gpus.empty()) {
        if (request == "auto") return cpu_device();
        throw Error({"", "no GPU can be used: " + cuda.obstacle, cuda.remedy + ", or use --device cpu"});
    }
    std::string present;
    for (const DeviceInfo& gpu : cuda.gpus) {
        if (request == "auto" || request == "cuda" || request == gpu.id()) return gpu;
        present += fmt::format("{} ({}), ", gpu.id(), gpu.name);
    }
    throw Error({"", fmt::format("there is no device \"{}\"", request), "use " + present + "or cpu"});
}

std::shared_ptr<Device> open_device(const DeviceInfo& info) {
    return info.cuda_index ? make_cuda_device(*info.cuda_index) : host_device();
}

}  // namespace tintype
