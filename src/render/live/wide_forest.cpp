#include "render/live/wide_forest.h"

#include <algorithm>

namespace tintype {

using kernel::Primitive;
using kernel::WideNode;

WideForest::WideForest(const GeometryData& geometry, SceneMemory& memory, ResidentArray<Primitive>& primitives)
    : nodes_(memory, geometry.nodes),
      primitives_(primitives),
      first_added_primitive_(primitives.size()),
      world_{geometry.nodes.front(), geometry.wide.box},
      layout_(geometry.wide) {}

void WideForest::make_room(Range& room, size_t count) {
    if (count <= room.count) return;
    const size_t ample = count + count / 4;  // the next tree of the same object will be a little different
    room = {nodes_.grow(ample), static_cast<uint32_t>(ample)};
}

void WideForest::place(uint32_t object, std::span<const Primitive> primitives) {
    WideTree tree = builder_.build(primitives);
    Planted& planted = planted_[object];
    if (planted.first_primitive == none) planted.first_primitive = primitives_.grow(primitives.size());
    make_room(planted.nodes, tree.nodes.size());
    for (WideNode& node : tree.nodes) {
        node.first_child += planted.nodes.first;
        node.first_primitive += planted.first_primitive;
    }
    for (Primitive& primitive : tree.primitives) {
        if ((primitive.flags & Primitive::instance) != 0) primitive.index = layout_.mesh_roots[primitive.index];
    }
    tree.primitives.resize(primitives.size(), kernel::RestampPrimitives::struck_out());
    nodes_.write(planted.nodes.first, tree.nodes);
    primitives_.write(planted.first_primitive, tree.primitives);
    planted.tree = {tree.nodes.front(), tree.box};
    planted.depth = tree.depth;
    planted.visible = true;
}

void WideForest::hide(uint32_t object) {
    if (const auto found = planted_.find(object); found != planted_.end()) found->second.visible = false;
}

bool WideForest::commit() {
    std::vector<Subtree> trees{world_};
    int depth = layout_.depth;
    for (const auto& [object, planted] : planted_) {
        if (!planted.visible) continue;
        trees.push_back(planted.tree);
        depth = std::max(depth, planted.depth);
    }
    std::erase_if(trees, [](const Subtree& tree) { return tree.root.contents == 0; });

    JoinedTrees joined = join_trees(trees);
    if (joined.depth + depth + layout_.mesh_depth > kernel::max_tree_depth) return false;
    make_room(joints_, joined.nodes.size());
    for (const uint32_t joint : joined.joints) joined.nodes[joint].first_child += joints_.first;
    nodes_.write(joints_.first, joined.nodes);
    nodes_.write(0, std::span(joined.nodes).first(1));
    return true;
}

}  // namespace tintype
