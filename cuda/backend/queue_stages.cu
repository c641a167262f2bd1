#include <algorithm>

#include "backend/check.h"
#include "backend/launches.h"
#include "backend/persistent_traversal.cuh"
#include "backend/sorted_launch.cuh"
#include "kernel/stages/queue_stages.h"

namespace tintype {
namespace {

using namespace kernel;

constexpr uint32_t block_size = 128;

uint32_t blocks_for(uint32_t items, uint32_t per_block) { return std::max((items + per_block - 1) / per_block, 1U); }

/// With four blocks a photon's shading would spill so much that the driver reserved more stack for every thread of the
/// card, which is 80 MiB on a large one.
template <class Stage>
constexpr int resident_blocks = std::is_same_v<Stage, ShadePhotons> ? 2 : 4;

/// Each thread takes many items. Starting a block for all that a queue could hold would be most of a light stage's
/// cost.
template <class Stage>
__global__ void __launch_bounds__(block_size, resident_blocks<Stage>)
    run_queue(Work work, const TT_GRID_CONSTANT Stage stage) {
    const uint32_t first = blockIdx.x * block_size + threadIdx.x, count = work.count();
    if (first == 0) work.begin();
    for (uint32_t index = first; index < count; index += gridDim.x * block_size) stage(index);
}

template <class Stage>
void launch(const Stage& stage, const Work& work, uint32_t multiprocessors, cudaStream_t stream) {
    if constexpr (requires { stage.key(0); }) {
        using Shape = SortedShape<Stage::features>;
        const uint32_t rounds = blocks_for(work.most, 4 * multiprocessors * Shape::threads);
        const uint32_t span = std::min(rounds * Shape::threads, Shape::longest_span);
        run_sorted<<<blocks_for(work.most, span), Shape::threads, 0, stream>>>(work, span, stage);
    } else {
        const uint32_t blocks = std::min(16 * multiprocessors, blocks_for(work.most, block_size));
        run_queue<<<blocks, block_size, 0, stream>>>(work, stage);
    }
}

/// What a scene lacks is compiled out, which leaves the traversal fewer registers and so more threads.
template <class Queue, uint32_t relevant>
auto traversal_kernel(uint32_t object_flags) {
    constexpr uint32_t plain = ObjectFlags::sphere | ObjectFlags::transparent | ObjectFlags::unlit,
                       meshes = ~ObjectFlags::beads, flat = meshes & ~ObjectFlags::instance;
    const auto serves = [&](uint32_t features) { return (object_flags & relevant & ~features) == 0; };
    if (serves(plain)) return drain_rays<Queue, (plain & relevant)>;
    if (serves(flat)) return drain_rays<Queue, (flat & relevant)>;
    return serves(meshes) ? drain_rays<Queue, (meshes & relevant)> : drain_rays<Queue, relevant>;
}

auto traversal_kernel(const ClosestHitQueue& queue) {
    return traversal_kernel<ClosestHitQueue, ~ObjectFlags::transparent>(queue.view().object_flags);
}

auto traversal_kernel(const ShadowQueue& queue) {
    constexpr uint32_t relevant = ~ObjectFlags::culled;
    const SceneView& scene = queue.view();
    return scene.has(ObjectFlags::transparent) ? traversal_kernel<ShadowQueue, relevant>(scene.object_flags)
                                               : traversal_kernel < ShadowQueue,
           relevant & ~ObjectFlags::transparent > (scene.object_flags);
}

template <class Queue>
void launch(const Traverse<Queue>& stage, const Work& work, uint32_t multiprocessors, cudaStream_t stream) {
    const auto kernel = traversal_kernel(stage.queue);
    int resident = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, traversal_block_size, 0),
          "loading its kernels");
    const uint32_t blocks = std::min(resident * multiprocessors, blocks_for(work.most, traversal_block_size));
    kernel<<<blocks, traversal_block_size, 0, stream>>>(work, stage);
}

}  // namespace

void launch_queue_stage(const QueueStage& stage, const Work& work, uint32_t multiprocessors, cudaStream_t stream) {
    std::visit([&](const auto& chosen) { launch(chosen, work, multiprocessors, stream); }, stage);
}

}  // namespace tintype
