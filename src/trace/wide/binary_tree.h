#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <array>
#include <memory_resource>
#include <span>

#include "kernel/geometry/wide_node.h"
#include "trace/box.h"

namespace tintype {

/// A node of the binary tree that wide nodes are cut from, with the table of the best cuts below it (Ylitie et al.
/// 2017, section 3.1).
struct BinaryNode {
    Box box;
    std::array<const BinaryNode*, 2> children{};  // null for a leaf, which holds one primitive
    uint32_t primitive = none;

    /// [n - 1]: the least cost of making this subtree at most n children of a wide node.
    std::array<float, 7> cost{};
    /// [n - 1]: of n places, how many go to the first child; 0 if the subtree is better off as a single child.
    std::array<uint8_t, 8> first_share{};
    uint8_t primitive_count = 1;  // saturates
    bool becomes_leaf = true;     // as a single child

    bool is_leaf() const { return children[0] == nullptr; }
};

/// Built from the top down, on all cores.
class BinaryTree {
public:
    using Arena = std::pmr::monotonic_buffer_resource;
    using Arenas = tbb::enumerable_thread_specific<Arena>;

    /// Spatial splits may add `split_budget` references for each primitive.
    BinaryTree(std::span<const kernel::Primitive> primitives, double split_budget);

    /// Null if nothing can be hit.
    const BinaryNode* root() const { return root_; }

private:
    Arenas arenas_;  // hold the nodes
    const BinaryNode* root_ = nullptr;
};

}  // namespace tintype
