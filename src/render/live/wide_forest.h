#pragma once

#include <map>
#include <span>

#include "render/bvh/wide_bvh.h"
#include "render/live/scene_memory.h"

namespace tintype {

/// A wide BVH on a device, from which objects can be taken and put back elsewhere. Each that is put back gets a tree
/// of its own, still in world space, and a few nodes join those to the first tree under a new root. Traversal sees one
/// tree, and finds exactly the hits that it would after a rebuild.
class WideForest {
public:
    /// `primitives` are those of `geometry`, and must outlive this.
    WideForest(const GeometryData& geometry, SceneMemory& memory, ResidentArray<kernel::Primitive>& primitives);

    const kernel::WideNode* nodes() const { return nodes_.data(); }

    /// Those before this belong to the first tree, and are for the caller to strike out.
    uint32_t first_added_primitive() const { return first_added_primitive_; }

    /// An object has the same number of primitives each time.
    void place(uint32_t object, std::span<const kernel::Primitive> primitives);
    void hide(uint32_t object);

    /// Makes the changes visible to rays. Returns false if the tree has grown too deep to be traced.
    bool commit();

private:
    struct Planted {
        Subtree tree;
        int depth = 0;
        Range nodes;
        uint32_t first_primitive = none;
        bool visible = false;
    };

    /// Moves `room` to the end of the nodes if it is too small.
    void make_room(Range& room, size_t count);

    ResidentArray<kernel::WideNode> nodes_;
    ResidentArray<kernel::Primitive>& primitives_;
    uint32_t first_added_primitive_;
    Subtree world_;
    WideLayout layout_;
    std::map<uint32_t, Planted> planted_;  // by object
    Range joints_;
    QuickBuilder builder_;
};

}  // namespace tintype
