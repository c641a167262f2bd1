#pragma once

#include "kernel/geometry/traversal.h"

namespace tintype {

inline constexpr int traversal_block_size = 128;

struct TraversalTuning {
    int refill_at = 8;      // idle lanes
    int primitives_at = 8;  // lanes that wait to test a primitive
};

/// Persistent threads with dynamic fetch (Aila and Laine 2009): a warp takes new rays whenever enough of its lanes are
/// idle, and tests primitives only when enough of them have one. The launch ends with its queue, which a pool bounds.
template <class Queue, uint32_t features>
__global__ void __launch_bounds__(traversal_block_size)
    drain_rays(const __grid_constant__ Queue queue, TraversalTuning tuning) {
    using namespace kernel;
    constexpr uint32_t whole_warp = ~0U;
    const uint32_t lane = threadIdx.x % 32, size = queue.size();

    NodeGroup stack[max_tree_depth];
    Traversal<Queue::query, features> traversal;
    uint32_t index = none;  // of the ray in hand, which is reported when it is replaced
    bool walking = false, queue_has_more = true;

    while (true) {
        const uint32_t idle = __ballot_sync(whole_warp, !walking);
        if (idle == whole_warp || (queue_has_more && __popc(idle) >= tuning.refill_at)) {
            if (!walking && index != none) {
                if constexpr (Queue::query == Query::closest_hit) {
                    queue.report(index, traversal.hit());
                } else {
                    queue.report(index, traversal.visibility());
                }
                index = none;
            }
            if (!queue_has_more) return;
            uint32_t first = lane == 0 ? atomicAdd(queue.fetched(), __popc(idle)) : 0;
            first = __shfl_sync(whole_warp, first, 0);
            queue_has_more = first + __popc(idle) < size;
            if (const uint32_t mine = first + __popc(idle & ((1U << lane) - 1)); !walking && mine < size) {
                index = mine;
                traversal.start(queue.rays() + index);
                walking = true;
            }
        }

        if (walking && traversal.at_node()) traversal.visit_node(queue.job.scene, stack);
        const bool waiting = walking && traversal.at_primitive();
        const int waiting_lanes = __popc(__ballot_sync(whole_warp, waiting));
        const int walking_lanes = __popc(__ballot_sync(whole_warp, walking));
        if (waiting && (waiting_lanes >= tuning.primitives_at || 2 * waiting_lanes >= walking_lanes)) {
            traversal.visit_primitive(queue.job.scene, stack);
        }
        if (walking) walking = traversal.resume(stack);
    }
}

}  // namespace tintype
