#include "trace/wide/binary_tree.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>

#include "core/large_array.h"
#include "core/parallel.h"
#include "trace/wide/splits.h"

namespace tintype {
namespace {

using kernel::Primitive;

/// Of testing a primitive, where visiting a wide node costs 1.
constexpr float primitive_cost = 1;

BinaryNode leaf_for(const Reference& reference) {
    BinaryNode leaf{.box = reference.box(), .primitive = reference.primitive()};
    leaf.cost.fill(leaf.box.half_area() * primitive_cost);
    return leaf;
}

BinaryNode parent_of(const BinaryNode& first, const BinaryNode& second) {
    BinaryNode node{.box = first.box.merged(second.box), .children = {&first, &second}};
    node.primitive_count = static_cast<uint8_t>(std::min(255, first.primitive_count + second.primitive_count));

    std::array<float, 8> spread{};
    for (int places = 2; places <= 8; ++places) {
        for (int share = 1; share < places; ++share) {
            const float cost = first.cost[share - 1] + second.cost[places - share - 1];
            if (share > 1 && cost >= spread[places - 1]) continue;
            spread[places - 1] = cost;
            node.first_share[places - 1] = static_cast<uint8_t>(share);
        }
    }
    const float as_node = node.box.half_area() + spread[7];
    const float as_leaf = node.box.half_area() * static_cast<float>(node.primitive_count) * primitive_cost;
    node.becomes_leaf = node.primitive_count <= kernel::WideNode::max_leaf_size && as_leaf <= as_node;
    node.cost[0] = node.becomes_leaf ? as_leaf : as_node;
    for (int places = 2; places <= 7; ++places) {
        node.cost[places - 1] = std::min(node.cost[0], spread[places - 1]);
        if (node.cost[0] < spread[places - 1]) node.first_share[places - 1] = 0;
    }
    return node;
}

/// Where a node's references may be. They go from the one array to the other at each level.
struct Room {
    std::span<Reference> free, taken;

    /// For the two sides that were written to the ends of `free`. What is spare goes where splits are worth most.
    std::array<Room, 2> shared_by(const std::array<Group, 2>& sides) const {
        const size_t spare = free.size() - sides[0].references.size() - sides[1].references.size();
        const double share =
            static_cast<double>(sides[0].cuts) / static_cast<double>(sides[0].cuts + sides[1].cuts + 1);
        const size_t first = sides[0].references.size() + static_cast<size_t>(share * static_cast<double>(spare));
        return {Room{taken.first(first), free.first(first)}, Room{taken.subspan(first), free.subspan(first)}};
    }
};

struct Builder {
    static constexpr int deepest_split = 64;  // below which groups are halved, so that the recursion stays shallow

    Splitter splitter;
    BinaryTree::Arenas& arenas;

    const BinaryNode* build(const Group& group, Room room, int depth, BinaryTree::Arena& arena) const {
        const auto keep = [&](const BinaryNode& node) {
            return std::pmr::polymorphic_allocator(&arena).new_object<BinaryNode>(node);
        };
        if (group.references.size() == 1) return keep(leaf_for(group.references[0]));

        const std::array<Group, 2> sides =
            depth < deepest_split ? splitter.split(group, room.free) : splitter.halve(group, room.free);
        const std::array<Room, 2> rooms = room.shared_by(sides);
        std::array<const BinaryNode*, 2> children{};
        const auto build_child = [&](int i, BinaryTree::Arena& own) {
            children[i] = build(sides[i], rooms[i], depth + 1, own);
        };
        if (group.references.size() > 256) {
            tbb::parallel_invoke([&] { build_child(0, arenas.local()); }, [&] { build_child(1, arenas.local()); });
        } else {
            for (const int i : {0, 1}) build_child(i, arena);
        }
        return keep(parent_of(*children[0], *children[1]));
    }
};

/// Empty for a triangle without area.
Box bounds_of(const Primitive& primitive) {
    if (is_box(primitive)) return {primitive.a, primitive.b};
    if (!is_triangle(primitive)) return box_of(primitive.sphere());
    const auto [a, b, c] = primitive.triangle();
    return kernel::accurate_cross(b - a, c - a) == glm::vec3(0) ? Extent{}.box() : box_of(primitive.triangle());
}

}  // namespace

BinaryTree::BinaryTree(std::span<const Primitive> primitives, double split_budget) {
    const size_t capacity = primitives.size() + static_cast<size_t>(split_budget * primitives.size());
    LargeArray<Reference> first(capacity), second(capacity);
    for_each_index(
        primitives.size(), [&](size_t i) { first[i] = {bounds_of(primitives[i]), static_cast<uint32_t>(i)}; }, 4096);
    const Group all = gather(std::span(first).first(primitives.size()), second);
    if (all.references.empty()) return;

    const Builder builder{{primitives, all.extent}, arenas_};
    root_ = builder.build(all, {first, second}, 0, arenas_.local());
}

}  // namespace tintype
