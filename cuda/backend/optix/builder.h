#pragma once

#include <span>

#include "backend/optix/context.h"
#include "backend/optix/launch.h"
#include "device/device.h"

namespace tintype::optix {

/// One of OptiX's acceleration structures. It keeps nothing that it was built from, but for the structures below it.
struct Structure {
    Device::Memory memory{nullptr, nullptr};
    OptixTraversableHandle handle = 0;  // zero if it is empty
};

/// Triangles in the device's memory.
struct Triangles {
    CUdeviceptr positions, corners;
    uint32_t position_count, count;
    bool is_filtered;  // they call the any-hit program, unless their instance or the ray says otherwise
};

/// Builds compacted structures, and waits for each. Failures throw Error.
class Builder {
public:
    Builder(Device& device, OptixDeviceContext context) : device_(device), context_(context) {}

    /// A hit's SBT index is the place of its mesh in `meshes`.
    Structure over_triangles(std::span<const Triangles> meshes) const;

    /// `boxes` are on the device.
    Structure over_boxes(const OptixAabb* boxes, uint32_t count) const;

    Structure over_instances(std::span<const OptixInstance> instances) const;

private:
    Structure build(std::span<const OptixBuildInput> inputs) const;

    Device& device_;
    OptixDeviceContext context_;
};

/// Places `structure` as it is.
OptixInstance instance_of(const Structure& structure, Primitives primitives, uint32_t id, uint32_t mask);

}  // namespace tintype::optix
