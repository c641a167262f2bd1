#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/error.h"
#include "device/device_info.h"

// Which cards and drivers can run the kernels of a build. NVIDIA's rules are applied here, because asking the driver
// would start a context on every card. Versions are as CUDA writes them: 12080 for 12.8.

namespace tintype {

struct GpuCode {
    /// As CMake names them, with spaces between: "75 86-real 90-virtual". Empty if CMake did not choose them.
    std::string_view architectures;
    int toolkit_version = 0;
};

/// "12.8", or nothing for 0.
std::string cuda_version_text(int version);

/// For a driver that the runtime has refused.
Problem driver_too_old(int toolkit_version, int driver_version);

/// Unset if `card` can run `code`, given a driver that the runtime has accepted.
std::optional<Problem> why_no_code_for(const DeviceInfo& card, const GpuCode& code, int driver_version);

}  // namespace tintype
