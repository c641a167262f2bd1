#pragma once

#include <array>

#include "backend/optix/context.h"
#include "backend/optix/launch.h"

namespace tintype::optix {

/// The programs of programs.cu, compiled for one GPU, and their binding table.
class Pipeline {
public:
    /// OptiX leaves out of its traversal what a pipeline's scenes cannot hold. See World::is_flat.
    enum class Scenes { any, flat };

    /// Like the context, it is made on first use and lasts as long as the process. Throws Error.
    static const Pipeline& of(const DeviceInfo& gpu, Scenes scenes);

    OptixDeviceContext context() const { return context_; }

    /// Runs `program` for each index below `count`, and does not wait. `block` is on the device.
    void launch(Program program, const LaunchBlock* block, uint32_t count, CUstream stream,
                kernel::Lane lane = {}) const;

private:
    struct alignas(OPTIX_SBT_RECORD_ALIGNMENT) Record {
        char header[OPTIX_SBT_RECORD_HEADER_SIZE];
    };

    Pipeline(OptixDeviceContext context, Scenes scenes);

    OptixDeviceContext context_;
    std::array<OptixPipeline, 2> pipelines_{};  // by lane, since one cannot run two launches at once
    Record* records_ = nullptr;                 // on the device
    uint32_t record_count_ = 0;
};

}  // namespace tintype::optix
