#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"

namespace tintype {

struct DeviceInfo {
    std::optional<int> cuda_index;  // unset for the CPU
    std::string name;               // "NVIDIA H100 80GB HBM3", "AMD EPYC (2 threads)"
    uint64_t memory_bytes = 0;
    int compute_capability = 0;     // 90 for sm_90
    bool uses_optix = false;        // as `choose_tracer` has decided
    bool insists_on_tracer = true;  // or else a scene that has no room beside OptiX is traced in software

    /// "cpu" or "cuda:0", as `choose_device` takes it.
    std::string id() const { return cuda_index ? "cuda:" + std::to_string(*cuda_index) : "cpu"; }

    /// As `choose_tracer` takes it.
    std::string tracer() const { return uses_optix ? "optix" : "software"; }
};

struct CudaSupport {
    bool built_in = false;
    bool has_driver = false;                      // NVIDIA's, whether or not it can be used
    std::string runtime_version, driver_version;  // "13.0"; empty if absent
    std::vector<DeviceInfo> gpus;                 // those that this build can run on
    std::vector<Problem> unusable_gpus;           // the others; `where` is the id
    std::string obstacle, remedy;                 // why `gpus` is empty, and what to do about it
};

DeviceInfo cpu_device();

}  // namespace tintype
