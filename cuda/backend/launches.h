#pragma once

#include <cuda_runtime_api.h>

#include "device/device.h"

// All that needs nvcc. The rest of the back end is ordinary C++ against the runtime's API. None of these waits.

namespace tintype {

void launch_array_stage(const kernel::ArrayStage& stage, uint32_t count, cudaStream_t stream);
void launch_queue_stage(const kernel::QueueStage& stage, const kernel::Work& work, uint32_t multiprocessors,
                        cudaStream_t stream);

/// With no `scratch`, it only sets how many bytes that needs.
void launch_sort(void* scratch, size_t& scratch_bytes, const uint64_t* keys, uint64_t* sorted, uint32_t count,
                 cudaStream_t stream);

}  // namespace tintype
