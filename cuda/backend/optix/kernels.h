#pragma once

#include <cuda_runtime_api.h>
#include <optix_types.h>

#include "backend/optix/launch.h"

// The ordinary CUDA kernels that prepare OptiX's launches. Neither waits.

namespace tintype::optix {

/// Begins `work`, and stores `block` where OptiX will read it. A copy from the host's pageable memory might wait.
void post(const LaunchBlock& block, LaunchBlock* on_device, const kernel::Work& work, cudaStream_t stream);

/// Writes each triangle's plate and its box at the place of its mark. `parts` are in the order of their marks.
void make_plates(const kernel::SceneView& scene, const Part* parts, uint32_t part_count, Plate* plates,
                 OptixAabb* boxes, uint32_t count, cudaStream_t stream);

}  // namespace tintype::optix
