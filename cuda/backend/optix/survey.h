#pragma once

#include "backend/optix/pipeline.h"
#include "device/buffer.h"

namespace tintype::optix {

/// Returns World::marks for the `count` triangles of `parts`. It only saves time later, so it returns no marks at all
/// if they would take too long to find, or more memory than there is.
Buffer<Mark> mark_coincident(Device& device, const Pipeline& pipeline, const kernel::SceneView& scene,
                             std::span<const Part> parts, uint32_t count);

}  // namespace tintype::optix
