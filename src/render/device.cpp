#include "render/device.h"

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include "core/error.h"
#include "core/platform.h"

namespace tintype {

Device cpu_device() {
    const int threads = tbb::this_task_arena::max_concurrency();
    return {.name = fmt::format("{} ({} thread{})", processor_name(), threads, threads == 1 ? "" : "s"),
            .memory_bytes = physical_memory_bytes()};
}

Device choose_device(const std::string& request) {
    if (request == "cpu") return cpu_device();
    if (request != "auto" && request != "cuda" && !request.starts_with("cuda:")) {
        throw Error({"", fmt::format("there is no device \"{}\"", request), "use auto, cpu, cuda or cuda:N"});
    }
    const CudaSupport cuda = query_cuda();
    if (cuda.gpus.empty()) {
        if (request == "auto") return cpu_device();
        throw Error({"", "no GPU can be used: " + cuda.obstacle, cuda.remedy + ", or use --device cpu"});
    }
    std::string present;
    for (const Device& gpu : cuda.gpus) {
        if (request == "auto" || request == "cuda" || request == gpu.id()) return gpu;
        present += fmt::format("{} ({}), ", gpu.id(), gpu.name);
    }
    throw Error({"", fmt::format("there is no device \"{}\"", request), "use " + present + "or cpu"});
}

}  // namespace tintype
