#include "trace/wide/binary_tree.h"

#include <algorithm>
#include <cmath>
#include <new>

#include "kernel/records.h"

namespace tintype {
namespace {

using kernel::ObjectFlags;
using kernel::Primitive;

/// Of testing a primitive, where visiting a wide node costs 1.
constexpr float primitive_cost = 1;

Box box_from(const RTCBuildPrimitive& p) {
    return {{p.lower_x, p.lower_y, p.lower_z}, {p.upper_x, p.upper_y, p.upper_z}};
}

RTCBounds to_embree(const Box& box) {
    return {box.lower.x, box.lower.y, box.lower.z, 0, box.upper.x, box.upper.y, box.upper.z, 0};
}

bool is_triangle(const Primitive& primitive) {
    return (primitive.flags & (ObjectFlags::sphere | ObjectFlags::instance)) == 0;
}

BinaryNode* new_node(RTCThreadLocalAllocator allocator) {
    return new (rtcThreadLocalAlloc(allocator, sizeof(BinaryNode), alignof(BinaryNode))) BinaryNode;
}

void* create_leaf(RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* primitives, size_t /*one*/,
                  void* /*all*/) {
    BinaryNode* leaf = new_node(allocator);
    leaf->box = box_from(*primitives);
    leaf->primitive = primitives->primID;
    leaf->cost.fill(leaf->box.half_area() * primitive_cost);
    return leaf;
}

/// Embree calls this once both subtrees are whole, so the table of cuts is filled in parallel as well.
void join_children(void* parent, void** children, unsigned /*two*/, void* /*all*/) {
    BinaryNode& node = *static_cast<BinaryNode*>(parent);
    const BinaryNode &first = *static_cast<BinaryNode*>(children[0]), &second = *static_cast<BinaryNode*>(children[1]);
    node.children = {&first, &second};
    node.box = first.box.merged(second.box);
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
}

/// Bounds the parts of a triangle on either side of a plane, rounding outwards.
std::array<Box, 2> split_triangle(const Primitive& triangle, int axis, float position) {
    const std::array corners{triangle.a, triangle.b, triangle.c};
    std::array<Box, 2> sides;
    for (int i = 0; i < 3; ++i) {
        const glm::vec3 from = corners[i], to = corners[(i + 1) % 3];
        if (from[axis] <= position) sides[0] = sides[0].merged({from, from});
        if (from[axis] >= position) sides[1] = sides[1].merged({from, from});
        if ((from[axis] < position) == (to[axis] < position)) continue;
        const glm::vec3 edge = to - from, crossing = from + edge * ((position - from[axis]) / edge[axis]);
        const glm::vec3 error = 8 * kernel::unit_roundoff * (glm::abs(crossing) + glm::abs(edge));
        for (Box& side : sides) side = side.merged({crossing - error, crossing + error});
    }
    return sides;
}

void split_primitive(const RTCBuildPrimitive* part, unsigned axis, float position, RTCBounds* left, RTCBounds* right,
                     void* all) {
    const Primitive& primitive = static_cast<const Primitive*>(all)[part->primID];
    std::array sides{box_from(*part), box_from(*part)};
    sides[0].upper[static_cast<int>(axis)] = std::min(position, sides[0].upper[static_cast<int>(axis)]);
    sides[1].lower[static_cast<int>(axis)] = std::max(position, sides[1].lower[static_cast<int>(axis)]);
    if (is_triangle(primitive)) {
        const std::array<Box, 2> exact = split_triangle(primitive, static_cast<int>(axis), position);
        sides = {sides[0].clipped(exact[0]), sides[1].clipped(exact[1])};
    }
    *left = to_embree(sides[0]);
    *right = to_embree(sides[1]);
}

}  // namespace

Box box_of(const Primitive& primitive) {
    if ((primitive.flags & ObjectFlags::instance) != 0) return {primitive.a, primitive.b};
    return (primitive.flags & ObjectFlags::sphere) != 0 ? box_of(primitive.sphere()) : box_of(primitive.triangle());
}

BinaryTree::BinaryTree(RTCDevice device, std::span<const Primitive> primitives, double split_budget)
    : storage_(rtcNewBVH(device)) {
    const size_t capacity = primitives.size() + static_cast<size_t>(split_budget * primitives.size()) + 16;
    const auto references = std::make_unique_for_overwrite<RTCBuildPrimitive[]>(capacity);
    size_t count = 0;
    bool has_instances = false;
    for (uint32_t i = 0; i < primitives.size(); ++i) {
        const Primitive& p = primitives[i];
        if (is_triangle(p) && kernel::accurate_cross(p.b - p.a, p.c - p.a) == glm::vec3(0)) continue;
        has_instances = has_instances || (p.flags & ObjectFlags::instance) != 0;
        const Box box = box_of(p);
        references[count++] = {box.lower.x, box.lower.y, box.lower.z, 0, box.upper.x, box.upper.y, box.upper.z, i};
    }
    if (count == 0) return;

    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    // A ray would walk the whole tree of a split instance once for each part.
    arguments.buildQuality = has_instances || split_budget == 0 ? RTC_BUILD_QUALITY_MEDIUM : RTC_BUILD_QUALITY_HIGH;
    arguments.maxDepth = 96;
    arguments.maxLeafSize = 1;
    arguments.bvh = storage_.get();
    arguments.primitives = references.get();
    arguments.primitiveCount = count;
    arguments.primitiveArrayCapacity = capacity;
    arguments.createNode = [](RTCThreadLocalAllocator allocator, unsigned, void*) -> void* {
        return new_node(allocator);
    };
    arguments.setNodeChildren = join_children;
    arguments.setNodeBounds = [](void*, const RTCBounds**, unsigned, void*) {};
    arguments.createLeaf = create_leaf;
    arguments.splitPrimitive = split_primitive;
    arguments.userPtr = const_cast<Primitive*>(primitives.data());
    root_ = static_cast<const BinaryNode*>(rtcBuildBVH(&arguments));
    embree::check(device, "building the BVH");
}

}  // namespace tintype
