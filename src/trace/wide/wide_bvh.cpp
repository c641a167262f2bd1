#include "trace/wide/wide_bvh.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/parallel.h"

namespace tintype {
namespace {

using kernel::Primitive;
using kernel::WideNode;

/// The children of a wide node by slot; null where a slot is empty.
using Slots = std::array<const BinaryNode*, 8>;

struct Children {
    Slots nodes{};
    int count = 0;

    /// Follows the table of best cuts.
    void gather(const BinaryNode& node, int places) {
        const int share = node.first_share[places - 1];
        if (share == 0) {
            nodes[count++] = &node;
            return;
        }
        gather(*node.children[0], share);
        gather(*node.children[1], places - share);
    }
};

/// Greedily gives each child the slot whose corner it lies most towards. Bit k of a slot is the upper side of axis k.
Slots assign_slots(const Box& box, Children children) {
    std::array<std::array<float, 8>, 8> fits{};
    for (int child = 0; child < children.count; ++child) {
        const glm::vec3 offset = children.nodes[child]->box.center() - box.center();
        for (int slot = 0; slot < 8; ++slot) {
            for (int axis = 0; axis < 3; ++axis)
                fits[child][slot] += (slot >> axis & 1) != 0 ? offset[axis] : -offset[axis];
        }
    }
    Slots slots{};
    for (int placed = 0; placed < children.count; ++placed) {
        int best_child = -1, best_slot = 0;
        for (int child = 0; child < children.count; ++child) {
            if (children.nodes[child] == nullptr) continue;
            for (int slot = 0; slot < 8; ++slot) {
                if (slots[slot] != nullptr || (best_child >= 0 && fits[child][slot] <= fits[best_child][best_slot]))
                    continue;
                best_child = child;
                best_slot = slot;
            }
        }
        std::swap(slots[best_slot], children.nodes[best_child]);
    }
    return slots;
}

/// The upper 16 bits of a float of which 255 steps cover `extent`.
uint32_t cell_bits(double extent) {
    return (std::bit_cast<uint32_t>(static_cast<float>(std::fmax(extent / 255, 1e-30))) >> 16) + 1;
}

WideNode quantize(const Box& box, const Slots& slots) {
    const glm::dvec3 extent = glm::dvec3(box.upper) - glm::dvec3(box.lower);
    WideNode node{.origin = box.lower,
                  .cell_xy = cell_bits(extent.x) | cell_bits(extent.y) << 16,
                  .cell_z = cell_bits(extent.z) << 16};
    const auto on_grid = [&](glm::vec3 point) {
        return (glm::dvec3(point) - glm::dvec3(box.lower)) / glm::dvec3(node.cell());
    };
    for (int slot = 0; slot < 8; ++slot) {
        const BinaryNode* child = slots[slot];
        if (child == nullptr) continue;
        node.contents |= child->becomes_leaf ? ((1U << child->primitive_count) - 1) << (3 * slot) : 1U << (24 + slot);
        const glm::uvec3 lower(glm::floor(on_grid(child->box.lower))), upper(glm::ceil(on_grid(child->box.upper)));
        for (int axis = 0; axis < 3; ++axis) {
            node.lower[axis][slot / 4] |= lower[axis] << (8 * (slot % 4));
            node.upper[axis][slot / 4] |= upper[axis] << (8 * (slot % 4));
        }
    }
    return node;
}

Primitive* copy_leaf(const BinaryNode& node, std::span<const Primitive> from, Primitive* to) {
    if (!node.is_leaf()) return copy_leaf(*node.children[1], from, copy_leaf(*node.children[0], from, to));
    *to = from[node.primitive];
    return to + 1;
}

/// Appends the nodes for `level`, and returns the binary nodes that the next level is made from.
std::vector<const BinaryNode*> add_level(WideTree& tree, const std::vector<const BinaryNode*>& level,
                                         std::span<const Primitive> primitives) {
    const size_t first = tree.nodes.size(), end = first + level.size();
    tree.nodes.resize(end);
    std::vector<Slots> slots(level.size());
    for_each_index(
        level.size(),
        [&](size_t i) {
            Children children;
            children.gather(*level[i], 8);
            slots[i] = assign_slots(level[i]->box, children);
            tree.nodes[first + i] = quantize(level[i]->box, slots[i]);
        },
        64);

    size_t next_child = end, next_primitive = tree.primitives.size();
    for (WideNode& node : std::span(tree.nodes).subspan(first)) {
        node.first_child = static_cast<uint32_t>(next_child);
        node.first_primitive = static_cast<uint32_t>(next_primitive);
        next_child += std::popcount(node.contents >> 24);
        next_primitive += std::popcount(node.contents << 8);
    }
    tree.primitives.resize(next_primitive);
    std::vector<const BinaryNode*> next_level(next_child - end);
    for_each_index(
        level.size(),
        [&](size_t i) {
            const WideNode& node = tree.nodes[first + i];
            size_t child_index = node.first_child - end;
            Primitive* leaves = tree.primitives.data() + node.first_primitive;
            for (const BinaryNode* child : slots[i]) {
                if (child == nullptr) continue;
                if (child->becomes_leaf) {
                    leaves = copy_leaf(*child, primitives, leaves);
                } else {
                    next_level[child_index++] = child;
                }
            }
        },
        64);
    return next_level;
}

Box box_around(std::span<const Subtree> trees) {
    Box box;
    for (const Subtree& tree : trees) box = box.merged(tree.box);
    return box;
}

/// Halves `trees` across their longest side until there are `places` groups, or one for each.
void divide(std::span<Subtree> trees, int places, std::vector<std::span<Subtree>>& groups) {
    if (places == 1 || trees.size() == 1) return groups.push_back(trees);
    const Box box = box_around(trees);
    const glm::vec3 size = box.upper - box.lower;
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    std::ranges::sort(trees, {}, [&](const Subtree& tree) { return tree.box.center()[axis]; });
    divide(trees.first(trees.size() / 2), places / 2, groups);
    divide(trees.subspan(trees.size() / 2), places / 2, groups);
}

/// Makes node `index`, which lies `depth` below the root, stand for `trees`.
void join(JoinedTrees& joined, uint32_t index, int depth, std::span<Subtree> trees) {
    joined.depth = std::max(joined.depth, depth);
    if (trees.size() == 1) {
        joined.nodes[index] = trees[0].root;
        return;
    }
    std::vector<std::span<Subtree>> groups;
    divide(trees, 8, groups);
    std::array<BinaryNode, 8> stand_ins;
    Children children;
    for (const std::span<Subtree> group : groups) {
        stand_ins[children.count] = {.box = box_around(group), .becomes_leaf = false};
        children.nodes[children.count] = &stand_ins[children.count];
        ++children.count;
    }
    const Box box = box_around(trees);
    const Slots slots = assign_slots(box, children);
    auto child = static_cast<uint32_t>(joined.nodes.size());
    joined.nodes.resize(child + groups.size());
    joined.nodes[index] = quantize(box, slots);
    joined.nodes[index].first_child = child;
    joined.joints.push_back(index);
    for (const BinaryNode* slot : slots) {
        if (slot != nullptr) join(joined, child++, depth + 1, groups[slot - stand_ins.data()]);
    }
}

}  // namespace

LargeArray<Primitive> primitives_of(std::span<const Shape> shapes) {
    std::vector<size_t> starts{0};
    for (const Shape& shape : shapes) {
        const auto* mesh = std::get_if<TriangleMesh>(&shape.form);
        const bool is_hidden = std::holds_alternative<std::monostate>(shape.form);
        starts.push_back(starts.back() + (mesh != nullptr ? mesh->primitive_count() : is_hidden ? 0 : 1));
    }
    LargeArray<Primitive> all(starts.back());
    for_each_index(shapes.size(), [&](size_t s) {
        const Shape& shape = shapes[s];
        Primitive* own = all.data() + starts[s];
        if (const auto* sphere = std::get_if<kernel::Sphere>(&shape.form)) {
            *own = {sphere->center, shape.object, {sphere->radius, 0, 0}, 0, glm::vec3(0), shape.flags};
        } else if (const auto* instance = std::get_if<MeshInstance>(&shape.form)) {
            *own = {instance->box.lower, shape.object, instance->box.upper, instance->mesh, glm::vec3(0), shape.flags};
        } else if (const auto* mesh = std::get_if<TriangleMesh>(&shape.form)) {
            const auto fill = [&](size_t i) {
                if (mesh->is_cloud) {
                    const Box box = mesh->box_of_bunch(i);
                    own[i] = {box.lower,    shape.object,
                              box.upper,    static_cast<uint32_t>(i),
                              glm::vec3(0), kernel::ObjectFlags::beads};
                    return;
                }
                const auto corner = [&](int which) {
                    return glm::vec3(mesh->positions[mesh->triangles[i][which]].value);
                };
                own[i] = {corner(0), shape.object, corner(1), static_cast<uint32_t>(i), corner(2), shape.flags};
            };
            for_each_index(mesh->primitive_count(), fill, 4096);
        }
    });
    return all;
}

WideTree build_tree(std::span<const Primitive> primitives, double split_budget) {
    const BinaryTree binary(primitives, split_budget);
    if (binary.root() == nullptr) return {.nodes = {WideNode{}}, .depth = 1};
    WideTree tree{.box = binary.root()->box};
    tree.primitives.reserve(primitives.size() + static_cast<size_t>(split_budget * primitives.size()));
    for (std::vector level{binary.root()}; !level.empty(); ++tree.depth) level = add_level(tree, level, primitives);
    return tree;
}

JoinedTrees join_trees(std::span<Subtree> trees) {
    JoinedTrees joined{.nodes = {WideNode{}}};
    if (!trees.empty()) join(joined, 0, 0, trees);
    return joined;
}

}  // namespace tintype
