#pragma once

#include "device/device.h"
#include "device/device_info.h"

namespace tintype {

/// Never throws, and leaves no CUDA error pending.
CudaSupport query_cuda();

/// Throws Error.
std::shared_ptr<Device> make_cuda_device(int index);

}  // namespace tintype
