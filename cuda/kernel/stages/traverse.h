#pragma once

#include "kernel/geometry/traversal.h"
#include "kernel/stages/trace.h"

namespace tintype::kernel {

/// Drains a queue of rays through the wide BVH. A GPU takes the same steps in persistent threads.
template <class Queue>
struct Traverse {
    WideBvhView bvh;
    Queue queue;

    TT_INLINE void operator()(uint32_t index) const {
        NodeGroup stack[max_tree_depth];
        Traversal<Queue::query, ObjectFlags::all> traversal;
        traversal.start(&queue.ray(index));
        do {
            if (traversal.at_primitive()) {
                traversal.visit_primitive(bvh, queue.view(), stack, queue.ties_of(index));
            } else {
                traversal.visit_node(bvh, stack);
            }
        } while (traversal.resume(stack));
        queue.report(index, traversal.answer());
    }
};

}  // namespace tintype::kernel
