#include "trace/wide/wide_tracer.h"

#include <algorithm>
#include <map>

#include "core/parallel.h"
#include "device/buffer.h"
#include "kernel/stages/array_stages.h"
#include "kernel/stages/queue_stages.h"
#include "trace/lanes/drain.h"
#include "trace/wide/wide_bvh.h"

namespace tintype {
namespace {

using namespace kernel;

/// A scene of few triangles tends to have long ones, and has memory to spare for splitting them.
double split_budget_for(std::span<const TriangleMesh> meshes, std::span<const Shape> shapes) {
    size_t triangles = 1;
    for (const TriangleMesh& mesh : meshes) triangles += mesh.primitive_count();
    for (const Shape& shape : shapes) {
        if (const auto* mesh = std::get_if<TriangleMesh>(&shape.form)) triangles += mesh->triangles.size();
    }
    return std::min(30.0, 0.25 + 5e5 / static_cast<double>(triangles));
}

/// An object that is moved leaves the first tree and gets one of its own, still in world space. A few nodes join those
/// trees under a new root, so traversal sees one tree and finds exactly the hits that it would after a rebuild.
class WideTracer final : public Tracer {
public:
    WideTracer(Device& device, StepWalks* step) : device_(device), step_(step) {}

    void build(const SceneView& /*scene*/, std::span<const TriangleMesh> meshes,
               std::span<const Shape> shapes) override {
        std::vector<WideTree> trees(1 + meshes.size());
        const double split_budget = split_budget_for(meshes, shapes);
        for_each_index(trees.size(), [&](size_t i) {
            const Shape shared{none, 0, i == 0 ? TriangleMesh{} : meshes[i - 1]};
            trees[i] = build_tree(primitives_of(i == 0 ? shapes : std::span(&shared, 1)),
                                  i > 0 && meshes[i - 1].is_cloud ? 0 : split_budget);
        });

        WideTree& all = trees[0];
        for (WideTree& tree : std::span(trees).subspan(1)) {
            mesh_roots_.push_back(static_cast<uint32_t>(all.nodes.size()));
            relocate(tree, mesh_roots_.back(), static_cast<uint32_t>(all.primitives.size()));
            all.nodes.insert(all.nodes.end(), tree.nodes.begin(), tree.nodes.end());
            all.primitives.insert(all.primitives.end(), tree.primitives.begin(), tree.primitives.end());
            mesh_depth_ = std::max(mesh_depth_, tree.depth);
        }
        if (all.depth + mesh_depth_ > max_tree_depth) {
            throw Error({"", "the scene's triangles differ too widely in size to be sorted into a BVH",
                         "remove the stray ones"});
        }
        relocate(all, 0, 0);
        nodes_.upload(all.nodes);
        primitives_.upload(all.primitives);
        first_tree_ = {.tree = {all.nodes.front(), all.box}, .depth = all.depth};
        first_added_primitive_ = static_cast<uint32_t>(all.primitives.size());
        for (const Shape& shape : shapes) flags_.push_back(shape.flags);
    }

    bool move(std::span<const Shape> moved, std::span<const uint32_t> flags) override {
        std::vector<uint32_t> stamps(flags.begin(), flags.end());
        for (const Shape& shape : moved) place(shape);
        for (const auto& entry : own_trees_) stamps[entry.first] |= UpdatePrimitiveFlags::detached;
        if (stamps != flags_) {
            flags_ = std::move(stamps);
            const Buffer<uint32_t> on_device(device_, flags_);
            device_.launch(UpdatePrimitiveFlags{primitives_.data(), on_device.data(), first_added_primitive_},
                           primitives_.size());
        }
        return moved.empty() || join();
    }

    void drain(const ClosestHitQueue& queue, const Work& work) const override { traverse(queue, work); }
    void drain(const ShadowQueue& queue, const Work& work) const override { traverse(queue, work); }

private:
    template <class Queue>
    void traverse(const Queue& queue, const Work& work) const {
        const WideBvhView bvh{nodes_.data(), primitives_.data()};
        if (step_ == nullptr) return device_.enqueue(Traverse<Queue>{bvh, queue}, work);
        work.begin();
        drain_in_lanes(*step_, bvh, queue, work.count());
    }

    struct NodeRange {
        uint32_t first = 0, count = 0;
    };

    struct PlacedTree {
        Subtree tree{};  // empty while its object is hidden
        int depth = 0;
        NodeRange nodes;
        uint32_t first_primitive = none;
    };

    /// For a tree that is stored from these places on. Its instances get the roots of their meshes.
    void relocate(WideTree& tree, uint32_t first_node, uint32_t first_primitive) const {
        for (WideNode& node : tree.nodes) {
            node.first_child += first_node;
            node.first_primitive += first_primitive;
        }
        for (Primitive& primitive : tree.primitives) {
            if ((primitive.flags & ObjectFlags::instance) != 0) primitive.index = mesh_roots_[primitive.index];
        }
    }

    /// Moves `room` to the end of the nodes if it is too small.
    void make_room(NodeRange& room, size_t count) {
        if (count <= room.count) return;
        const size_t ample = count + count / 4;  // the next tree of the same object will be a little different
        room = {nodes_.grow(ample), static_cast<uint32_t>(ample)};
    }

    /// Without spatial splits a build takes a fraction of the time, and lists no primitive twice.
    void place(const Shape& shape) {
        PlacedTree& placed = own_trees_[shape.object];
        placed.tree = {};
        const LargeArray<Primitive> primitives = primitives_of({&shape, 1});
        if (primitives.empty()) return;
        WideTree tree = build_tree(primitives, 0);
        if (placed.first_primitive == none) placed.first_primitive = primitives_.grow(primitives.size());
        make_room(placed.nodes, tree.nodes.size());
        relocate(tree, placed.nodes.first, placed.first_primitive);
        tree.primitives.resize(primitives.size(), UpdatePrimitiveFlags::degenerate());
        nodes_.write(placed.nodes.first, tree.nodes);
        primitives_.write(placed.first_primitive, tree.primitives);
        placed.tree = {tree.nodes.front(), tree.box};
        placed.depth = tree.depth;
    }

    /// Returns false if the tree has grown too deep to be traced.
    bool join() {
        std::vector<Subtree> trees{first_tree_.tree};
        int depth = first_tree_.depth;
        for (const auto& [object, placed] : own_trees_) {
            trees.push_back(placed.tree);
            depth = std::max(depth, placed.depth);
        }
        std::erase_if(trees, [](const Subtree& tree) { return tree.root.contents == 0; });
        JoinedTrees joined = join_trees(trees);
        if (joined.depth + depth + mesh_depth_ > max_tree_depth) return false;
        make_room(joints_, joined.nodes.size());
        for (const uint32_t joint : joined.joints) joined.nodes[joint].first_child += joints_.first;
        nodes_.write(joints_.first, joined.nodes);
        nodes_.write(0, std::span(joined.nodes).first(1));
        return true;
    }

    Device& device_;
    StepWalks* step_;
    Buffer<WideNode> nodes_{device_};
    Buffer<Primitive> primitives_{device_};
    std::vector<uint32_t> mesh_roots_;
    int mesh_depth_ = 0;  // of the deepest
    PlacedTree first_tree_;
    uint32_t first_added_primitive_ = 0;
    std::map<uint32_t, PlacedTree> own_trees_;  // by object
    NodeRange joints_;
    std::vector<uint32_t> flags_;  // that each object's primitives have
};

}  // namespace

std::unique_ptr<Tracer> make_wide_tracer(Device& device, StepWalks* step) {
    return std::make_unique<WideTracer>(device, step);
}

}  // namespace tintype
