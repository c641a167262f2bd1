#pragma once

#include <cuda_runtime_api.h>

#include "render/live/scene_memory.h"

namespace tintype {

/// On the GPU that is current at each call. `stream` must outlive it.
std::unique_ptr<SceneMemory> make_gpu_scene_memory(cudaStream_t stream);

}  // namespace tintype
