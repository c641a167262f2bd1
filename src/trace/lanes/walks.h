#pragma once

#include "kernel/geometry/wide_node.h"

// The CPU walks the wide BVH as a GPU does: many rays at once, one in each lane of its vector registers, and a lane
// takes the next ray as soon as its own has ended. No branch depends on a single ray, and their waits for memory
// overlap.

namespace tintype {

/// A bit for each walk.
using WalkSet = uint64_t;

/// Rays that are on their way through the tree. Each has the same place in every array.
struct alignas(64) Walks {
    static constexpr uint32_t count = 64;
    using Column = uint32_t[count];

    kernel::Ray rays[count];  // in the space of the tree that they are in, and with the reach that is left
    Column next;              // the node to visit, or `none` if there is none above `floor`
    Column depth, floor;      // of the stack, and of the part of it that belongs to an outer tree

    /// As kernel::NodeGroup.
    struct Groups {
        Column first_child, slots;
    } stack[kernel::max_tree_depth];
    uint32_t height = 0;  // no stack has been deeper
};

/// Pairs of a walk and a primitive in a box that it has met.
struct alignas(64) Pairs {
    static constexpr uint32_t capacity = Walks::count * 8 * kernel::WideNode::max_leaf_size + 16;

    uint32_t walk[capacity], primitive[capacity];
    float distance[capacity], weights[2][capacity];  // of a triangle that is hit
    uint32_t found[capacity];  // the pairs that are such a hit, or that may be a hit on something else
    uint32_t count, found_count;
};

/// Takes each of the `active` walks through its next node, and tests the primitives that it meets there. Returns the
/// walks that have no next node now. The others must have no node, no stack and a negative reach.
using StepWalks = WalkSet(const kernel::WideBvhView& bvh, WalkSet active, Walks& walks, Pairs& pairs);

StepWalks step_walks_with_avx2, step_walks_with_avx512;

}  // namespace tintype
