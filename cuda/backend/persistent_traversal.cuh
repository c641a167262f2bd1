#pragma once

#include "kernel/stages/traverse.h"

namespace tintype {

inline constexpr int traversal_block_size = 128;

/// Reading an opacity texture or entering an instance needs more registers than eight blocks would leave a thread.
constexpr int traversal_blocks(uint32_t features) {
    return (features & (kernel::ObjectFlags::cut_out | kernel::ObjectFlags::instance)) != 0 ? 5 : 8;
}

/// Persistent threads with dynamic fetch (Aila and Laine 2009): a warp takes new rays whenever enough of its lanes are
/// idle, and tests primitives only when enough of them have one. The launch ends with its queue, which a pool bounds.
template <class Queue, uint32_t features>
__global__ void __launch_bounds__(traversal_block_size, traversal_blocks(features))
    drain_rays(kernel::Work work, const TT_GRID_CONSTANT kernel::Traverse<Queue> stage) {
    using namespace kernel;
    constexpr uint32_t whole_warp = ~0U;
    constexpr int idle_lanes_to_refill = 8, lanes_to_test_primitives = 4;
    const uint32_t lane = threadIdx.x % 32, size = *work.size;
    const Queue& queue = stage.queue;

    if (blockIdx.x == 0 && threadIdx.x == 0) work.begin();

    NodeGroup stack[max_tree_depth];
    Traversal<Queue::query, features> traversal;
    uint32_t index = none;  // of the ray in hand, which is reported when it is replaced
    bool walking = false, queue_has_more = true;

    while (true) {
        const uint32_t idle = __ballot_sync(whole_warp, !walking);
        if (idle == whole_warp || (queue_has_more && __popc(idle) >= idle_lanes_to_refill)) {
            if (!walking && index != none) {
                queue.report(index, traversal.answer());
                index = none;
            }
            if (!queue_has_more) return;
            uint32_t first = lane == 0 ? atomicAdd(queue.fetched, __popc(idle)) : 0;
            first = __shfl_sync(whole_warp, first, 0);
            queue_has_more = first + __popc(idle) < size;
            if (const uint32_t mine = first + __popc(idle & ((1U << lane) - 1)); !walking && mine < size) {
                index = mine;
                traversal.start(&queue.ray(index));
                walking = true;
            }
        }

        if (walking && traversal.at_node()) traversal.visit_node(stage.bvh, stack);
        const bool waiting = walking && traversal.at_primitive();
        const int waiting_lanes = __popc(__ballot_sync(whole_warp, waiting));
        const int walking_lanes = __popc(__ballot_sync(whole_warp, walking));
        if (waiting && (waiting_lanes >= lanes_to_test_primitives || 2 * waiting_lanes >= walking_lanes)) {
            traversal.visit_primitive(stage.bvh, queue.view(), stack, queue.ties_of(index));
        }
        if (walking) walking = traversal.resume(stack);
    }
}

}  // namespace tintype
