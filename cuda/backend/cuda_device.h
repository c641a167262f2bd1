#pragma once

#include "device/device.h"
#include "device/device_info.h"

namespace tintype {

/// Never throws, and leaves no CUDA error pending.
CudaSupport query_cuda();

/// Throws Error.
std::shared_ptr<Device> make_cuda_device(int index);

/// Makes one of those the calling thread's GPU, and returns the stream in which it runs what is enqueued there.
CUstream_st* enter_wavefront_stream(Device& device, kernel::Lane lane = {});

}  // namespace tintype
