#pragma once

#include <memory>
#include <string>

#include "device/device.h"
#include "device/device_info.h"

// All that other layers see of this folder. It needs neither CUDA's headers nor OptiX's.

namespace tintype {

class Tracer;

/// Of the headers that this program was built with, such as "8.0". Throws Error if there were none.
std::string optix_version();

/// Starts OptiX on the GPU, which takes a moment the first time. Throws Error.
bool has_rt_cores(const DeviceInfo& gpu);

/// Has the driver compile the tracer's programs for the GPU, unless it has done so. Throws Error.
void load_optix(const DeviceInfo& gpu);

/// `device` has been opened from `gpu`. Throws Error.
std::unique_ptr<Tracer> make_optix_tracer(Device& device, const DeviceInfo& gpu);

}  // namespace tintype
