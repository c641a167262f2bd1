#pragma once

#include <functional>
#include <string>

#include "backend/cuda_device.h"

namespace tintype {

/// Takes one line.
using DeviceWarning = std::function<void(const std::string&)>;

/// `request` is "auto" (the first GPU, else the CPU), "cpu", "cuda" or "cuda:N". Throws Error if there is no such
/// device. Where "auto" passes over an NVIDIA card or driver, it tells `warn` why, with the fix.
DeviceInfo choose_device(const std::string& request, const DeviceWarning& warn = {});

/// The same, for a request other than "cpu", on a computer with that support.
DeviceInfo choose_device(const std::string& request, const CudaSupport& cuda, const DeviceWarning& warn);

/// Throws Error.
std::shared_ptr<Device> open_device(const DeviceInfo& info);

}  // namespace tintype
