#pragma once

#include <span>
#include <vector>

#include "core/large_array.h"
#include "trace/tracer.h"
#include "trace/wide/binary_tree.h"

namespace tintype {

/// What the leaves of a tree over `shapes` hold. An instance's `index` is still its mesh's number.
LargeArray<kernel::Primitive> primitives_of(std::span<const Shape> shapes);

/// Indices count from its own first node and primitive.
struct WideTree {
    std::vector<kernel::WideNode> nodes;  // the root first
    LargeArray<kernel::Primitive> primitives;
    Box box;
    int depth = 0;
};

WideTree build_tree(std::span<const kernel::Primitive> primitives, double split_budget);

struct Subtree {
    kernel::WideNode root;
    Box box;
};

struct JoinedTrees {
    std::vector<kernel::WideNode> nodes;  // the root first: new nodes, and copies of the trees' roots
    std::vector<uint32_t> joints;         // which are new; their `first_child` counts from the first of `nodes`
    int depth = 0;                        // of the new ones
};

/// Puts trees, which it reorders, under one root.
JoinedTrees join_trees(std::span<Subtree> trees);

}  // namespace tintype
