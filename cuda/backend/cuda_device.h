#pragma once

#include "device/device.h"
#include "device/device_info.h"

namespace tintype {

/// Never throws, and leaves no CUDA error pending.
CudaSupport query_cuda();

/// Throws Error.
std::shared_ptr<Device> make_cuda_device(int index);

using CudaStream = std::unique_ptr<CUstream_st, void (*)(CUstream_st*)>;

/// For a library's work on that GPU, which then shares it evenly with the wavefront. Throws Error.
CudaStream make_stream_beside_wavefront(int index);

/// Makes one of those the calling thread's GPU, and returns the stream in which it runs what is enqueued there.
CUstream_st* enter_wavefront_stream(Device& device, kernel::Lane lane = {});

}  // namespace tintype
