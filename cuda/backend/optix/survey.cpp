#include "backend/optix/survey.h"

#include "backend/cuda_device.h"
#include "backend/optix/builder.h"
#include "backend/optix/kernels.h"

namespace tintype::optix {
namespace {

/// Returns false if the survey was abandoned. `marks` has one more item than there are triangles, which says so.
bool survey(Device& device, const Pipeline& pipeline, const kernel::SceneView& scene, std::span<const Part> parts,
            Mark* marks, uint32_t count) {
    cudaStream_t stream = enter_wavefront_stream(device);
    const Buffer<Part> parts_on_device(device, parts);
    Buffer<Plate> plates(device);
    Buffer<OptixAabb> boxes(device);
    make_plates(scene, parts_on_device.data(), parts.size(), plates.resize(count), boxes.resize(count), count, stream);

    const Builder builder(device, pipeline.context());
    const Structure all = builder.over_boxes(boxes.data(), count);
    const OptixInstance instance = instance_of(all, Primitives::plates, 0, Mask::all);
    const Structure root = builder.over_instances({&instance, 1});

    const LaunchBlock block = block_of(Survey{root.handle, plates.data(), marks, marks + count});
    const Buffer<LaunchBlock> block_on_device(device, {&block, 1});
    pipeline.launch(Program::survey, block_on_device.data(), count, stream);
    Mark is_abandoned = 0;
    device.copy_when_done(&is_abandoned, marks + count, sizeof is_abandoned);
    return is_abandoned == 0;
}

}  // namespace

Buffer<Mark> mark_coincident(Device& device, const Pipeline& pipeline, const kernel::SceneView& scene,
                             std::span<const Part> parts, uint32_t count) {
    Buffer<Mark> marks(device);
    if (count == 0) return marks;
    try {
        marks.resize(count + 1);
        marks.clear();
        if (!survey(device, pipeline, scene, parts, marks.data(), count)) marks.release();
    } catch (const OutOfGpuMemory&) {
        marks.release();
    }
    return marks;
}

}  // namespace tintype::optix
