#pragma once

#include <memory>
#include <span>
#include <vector>

#include "render/compile/scene_data.h"

struct RTCDeviceTy;

namespace tintype {

/// Fills `geometry.nodes`, and rearranges the primitives as its leaves list them. The ranges that described their
/// old order are cleared.
void build_wide_bvh(GeometryData& geometry);

/// Indices count from its own first node and primitive.
struct WideTree {
    std::vector<kernel::WideNode> nodes;  // the root first
    std::vector<kernel::Primitive> primitives;
    Box box;
    int depth = 0;
};

/// Builds without spatial splits, which takes a fraction of the time and lists no primitive twice.
class QuickBuilder {
public:
    WideTree build(std::span<const kernel::Primitive> primitives);

private:
    std::shared_ptr<RTCDeviceTy> device_;  // made when first needed
};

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
