#pragma once

#include <array>
#include <span>

#include "kernel/geometry/wide_node.h"
#include "trace/box.h"
#include "trace/embree_api.h"

namespace tintype {

Box box_of(const kernel::Primitive& primitive);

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

/// Built by Embree: binned SAH with spatial splits (Stich et al. 2009), on all cores.
class BinaryTree {
public:
    /// Spatial splits may add `split_budget` references for each primitive.
    BinaryTree(RTCDevice device, std::span<const kernel::Primitive> primitives, double split_budget);

    /// Null if nothing can be hit.
    const BinaryNode* root() const { return root_; }

private:
    embree::Owned<RTCBVH> storage_;
    const BinaryNode* root_ = nullptr;
};

}  // namespace tintype
