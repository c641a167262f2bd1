#include "backend/optix/builder.h"

#include <fmt/core.h>

#include <algorithm>

#include "backend/check.h"
#include "backend/cuda_device.h"
#include "core/text.h"
#include "device/buffer.h"

namespace tintype::optix {
namespace {

// OptiX takes each of these by its address.
constexpr unsigned filtered = OPTIX_GEOMETRY_FLAG_NONE, unfiltered = OPTIX_GEOMETRY_FLAG_DISABLE_ANYHIT;

/// The driver's kernel that builds over instances has a deep stack, which CUDA keeps for every thread that the card
/// can hold: 672 MiB on an H100. If a launch finds no room for that, the process loses the GPU for good. So the room is
/// asked for beforehand, and given back at the end.
class DeepStacks {
public:
    explicit DeepStacks(const Device& device) {
        constexpr size_t deep_bytes = 2688;
        const uint64_t free_bytes = device.free_bytes();
        tintype::check(cudaDeviceGetLimit(&usual_bytes_, cudaLimitStackSize), "building the BVH");
        if (cudaDeviceSetLimit(cudaLimitStackSize, std::max(usual_bytes_, deep_bytes)) == cudaSuccess) return;
        cudaGetLastError();
        throw OutOfGpuMemory(
            {"",
             fmt::format("the GPU has {} free, too little for another {} of OptiX's stacks", format_bytes(free_bytes),
                         format_bytes((deep_bytes - usual_bytes_) * device.threads())),
             "close other programs that use the GPU, or use --tracer software"});
    }
    DeepStacks(const DeepStacks&) = delete;
    DeepStacks& operator=(const DeepStacks&) = delete;
    ~DeepStacks() { cudaDeviceSetLimit(cudaLimitStackSize, usual_bytes_); }

private:
    size_t usual_bytes_ = 0;
};

}  // namespace

Structure Builder::over_triangles(std::span<const Triangles> meshes) const {
    if (meshes.empty()) return {};
    std::vector<OptixBuildInput> inputs(meshes.size());
    for (size_t i = 0; i < meshes.size(); ++i) {
        const Triangles& mesh = meshes[i];
        inputs[i].type = OPTIX_BUILD_INPUT_TYPE_TRIANGLES;
        inputs[i].triangleArray = {.vertexBuffers = &mesh.positions,
                                   .numVertices = mesh.position_count,
                                   .vertexFormat = OPTIX_VERTEX_FORMAT_FLOAT3,
                                   .vertexStrideInBytes = sizeof(kernel::Aligned4),
                                   .indexBuffer = mesh.corners,
                                   .numIndexTriplets = mesh.count,
                                   .indexFormat = OPTIX_INDICES_FORMAT_UNSIGNED_INT3,
                                   .indexStrideInBytes = sizeof(glm::uvec3),
                                   .flags = mesh.is_filtered ? &filtered : &unfiltered,
                                   .numSbtRecords = 1};
    }
    return build(inputs);
}

Structure Builder::over_boxes(const OptixAabb* boxes, uint32_t count) const {
    if (count == 0) return {};
    const CUdeviceptr address = address_of(boxes);
    OptixBuildInput input{.type = OPTIX_BUILD_INPUT_TYPE_CUSTOM_PRIMITIVES};
    input.customPrimitiveArray = {
        .aabbBuffers = &address, .numPrimitives = count, .flags = &unfiltered, .numSbtRecords = 1};
    return build({&input, 1});
}

Structure Builder::over_instances(std::span<const OptixInstance> instances) const {
    if (instances.empty()) return {};
    const Buffer<OptixInstance> on_device(device_, instances);
    const DeepStacks stacks(device_);
    OptixBuildInput input{.type = OPTIX_BUILD_INPUT_TYPE_INSTANCES};
    input.instanceArray = {.instances = address_of(on_device.data()),
                           .numInstances = static_cast<unsigned>(instances.size())};
    return build({&input, 1});
}

Structure Builder::build(std::span<const OptixBuildInput> inputs) const {
    constexpr const char* doing = "building the BVH";
    cudaStream_t stream = enter_wavefront_stream(device_);
    const OptixAccelBuildOptions options{
        .buildFlags = OPTIX_BUILD_FLAG_PREFER_FAST_TRACE | OPTIX_BUILD_FLAG_ALLOW_COMPACTION,
        .operation = OPTIX_BUILD_OPERATION_BUILD};
    OptixAccelBufferSizes sizes{};
    check(optixAccelComputeMemoryUsage(context_, &options, inputs.data(), inputs.size(), &sizes), doing);

    // The scratch memory starts with room for the compacted size.
    Structure built{device_.allocate(sizes.outputSizeInBytes)};
    Device::Memory scratch = device_.allocate(OPTIX_ACCEL_BUFFER_BYTE_ALIGNMENT + sizes.tempSizeInBytes);
    const OptixAccelEmitDesc emitted{address_of(scratch.get()), OPTIX_PROPERTY_TYPE_COMPACTED_SIZE};
    const uint64_t free_bytes = device_.free_bytes();
    check(optixAccelBuild(context_, stream, &options, inputs.data(), inputs.size(),
                          address_of(scratch.get() + OPTIX_ACCEL_BUFFER_BYTE_ALIGNMENT), sizes.tempSizeInBytes,
                          address_of(built.memory.get()), sizes.outputSizeInBytes, &built.handle, &emitted, 1),
          doing);
    // If OptiX finds no room for its threads' stacks, all that it reports is a launch that failed.
    if (cudaStreamSynchronize(stream) != cudaSuccess) {
        throw Error({"",
                     "OptiX failed to build the BVH, with " + format_bytes(free_bytes) + " of the GPU's memory free",
                     "close other programs that use the GPU, or use --tracer software, which needs less"});
    }
    uint64_t compacted_bytes = 0;
    device_.copy_when_done(&compacted_bytes, scratch.get(), sizeof compacted_bytes);
    scratch.reset();
    if (compacted_bytes >= sizes.outputSizeInBytes) return built;

    Structure compacted{device_.allocate(compacted_bytes)};
    check(optixAccelCompact(context_, stream, built.handle, address_of(compacted.memory.get()), compacted_bytes,
                            &compacted.handle),
          doing);
    tintype::check(cudaStreamSynchronize(stream), doing);
    return compacted;
}

OptixInstance instance_of(const Structure& structure, Primitives primitives, uint32_t id, uint32_t mask) {
    return {.transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0},
            .instanceId = id,
            .sbtOffset = static_cast<unsigned>(primitives),
            .visibilityMask = mask,
            .traversableHandle = structure.handle};
}

}  // namespace tintype::optix
