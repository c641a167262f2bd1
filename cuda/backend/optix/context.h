#pragma once

#include <optix.h>
#include <optix_stubs.h>

#include "device/device_info.h"

namespace tintype::optix {

/// Throws Error unless `result` is success. `doing` completes "OptiX failed while".
void check(OptixResult result, const char* doing);

/// Makes the GPU the calling thread's. Its context is made on first use and never destroyed: starting OptiX is slow,
/// and at exit CUDA may be gone already. Throws Error.
OptixDeviceContext context_of(const DeviceInfo& gpu);

inline CUdeviceptr address_of(const void* on_device) { return reinterpret_cast<CUdeviceptr>(on_device); }

}  // namespace tintype::optix
