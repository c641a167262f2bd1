#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tintype {

struct Device {
    std::optional<int> cuda_index;  // unset for the CPU
    std::string name;               // "NVIDIA H100 80GB HBM3", "AMD EPYC (2 threads)"
    uint64_t memory_bytes = 0;
    int compute_capability = 0;  // 90 for sm_90

    /// "cpu" or "cuda:0", as `choose_device` takes it.
    std::string id() const { return cuda_index ? "cuda:" + std::to_string(*cuda_index) : "cpu"; }
};

struct CudaSupport {
    bool built_in = false;
    std::string runtime_version, driver_version;  // "13.0"; empty if absent
    std::vector<Device> gpus;                     // those that this build can run on
    std::string obstacle, remedy;                 // why `gpus` is empty, and what to do about it
};

/// Never throws, and leaves no CUDA error pending.
CudaSupport query_cuda();

Device cpu_device();

/// `request` is "auto" (the first GPU, else the CPU), "cpu", "cuda" or "cuda:N". Throws Error if there is no such
/// device.
Device choose_device(const std::string& request);

}  // namespace tintype
