#pragma once

#include "kernel/geometry/hit_filter.h"
#include "kernel/geometry/wide_node.h"

namespace tintype::kernel {

/// The children of one node that are still to be visited.
struct alignas(8) NodeGroup {
    uint32_t first_child;
    uint32_t slots;  // bits 8 to 15: those to visit, nearest highest; bits 0 to 7: which slots hold nodes at all

    TT_INLINE bool empty() const { return slots < 0x100; }
};

/// The primitives of one node that are still to be tested. The masks are laid out as in WideNode::contents.
struct PrimitiveGroup {
    uint32_t first = 0, present = 0, pending = 0;
};

/// One ray's walk through the wide BVH, cut into steps so that a GPU can keep the threads of a warp on the same kind
/// of step. The order of a ray's own steps never changes. `features` holds the ObjectFlags that need handling.
template <Query query, uint32_t features>
class Traversal {
public:
    /// `ray` must outlive the walk: the rare steps read it again rather than keep it in registers.
    TT_INLINE void start(const Ray* ray) {
        const Ray copy = *ray;
        ray_ = ray;
        aim(copy.origin, copy.direction);
        reach_ = copy.reach;
        nearest_ = {};
        visibility_ = {};
        nodes_ = root(0);
        primitives_ = {};
        depth_ = 0;
        instance_ = none;
    }

    TT_INLINE bool at_primitive() const { return primitives_.pending != 0; }
    TT_INLINE bool at_node() const { return !at_primitive() && !nodes_.empty(); }

    TT_INLINE auto answer() const {
        if constexpr (query == Query::closest_hit) {
            return nearest_.hit;
        } else {
            return visibility_;
        }
    }

    TT_INLINE void visit_node(const WideBvhView& bvh, NodeGroup* stack) {
        const int bit = highest_bit(nodes_.slots);
        const uint32_t slot = (bit - 8) ^ octant_;
        const WideNode node = bvh.nodes[nodes_.first_child + count_bits(nodes_.slots & ((1U << slot) - 1))];
        nodes_.slots ^= 1U << bit;
        if (!nodes_.empty()) stack[depth_++] = nodes_;

        const uint32_t met = intersect_children(node, origin_, inverse_direction_, reach_);
        nodes_ = {node.first_child, reorder_slots(met >> 24, octant_) << 8 | node.contents >> 24};
        primitives_ = {node.first_primitive, node.contents, met & 0xffffff};
    }

    /// `ties` is for the closest hit alone.
    TT_INLINE void visit_primitive(const WideBvhView& bvh, const SceneView& scene, NodeGroup* stack, Ties* ties) {
        const uint32_t bit = 1U << highest_bit(primitives_.pending);
        primitives_.pending ^= bit;
        const Primitive primitive = bvh.primitives[primitives_.first + count_bits(primitives_.present & (bit - 1))];

        if (has(primitive.flags, ObjectFlags::instance)) {
            enter_instance(scene, primitive, stack);
        } else if (has(primitive.flags, ObjectFlags::beads)) {
            intersect_bunch(scene, instance_, primitive.index, *ray_, [&](const Hit& hit, float distance) {
                return offer(scene, Primitive{.index = hit.triangle}, {distance, hit.where}, ties);
            });
        } else if (has(primitive.flags, ObjectFlags::sphere)) {
            const vec2 distances = intersect_sphere(primitive.sphere(), origin_, direction_);
            if (!offer(scene, primitive, {distances.x, {distances.x, 0}}, ties)) {
                offer(scene, primitive, {distances.y, {distances.y, 0}}, ties);
            }
        } else {
            offer(scene, primitive, intersect_triangle(primitive.triangle(), origin_, direction_, sheared_), ties);
        }
    }

    /// Finds the next step after one of the above. Returns false when the walk is over.
    TT_INLINE bool resume(const NodeGroup* stack) {
        if (query == Query::visibility && visibility_.is_blocked()) return false;
        if (at_primitive() || !nodes_.empty()) return true;
        if (in_instance() && depth_ == outer_depth_) {
            instance_ = none;
            aim(ray_->origin, ray_->direction);
            primitives_ = outer_primitives_;
            if (at_primitive()) return true;
        }
        if (depth_ == 0) return false;
        nodes_ = stack[--depth_];
        return true;
    }

private:
    TT_INLINE static bool has(uint32_t flags, uint32_t flag) { return (flags & features & flag) != 0; }
    TT_INLINE static NodeGroup root(uint32_t node) { return {node, 0x100}; }
    TT_INLINE bool in_instance() const { return (features & ObjectFlags::instance) != 0 && instance_ != none; }
    TT_INLINE vec3 world_origin() const { return in_instance() ? ray_->origin : origin_; }

    TT_INLINE static float safe_inverse(float x) { return 1 / copysignf(greater(fabsf(x), 1e-18f), x); }

    TT_INLINE void aim(vec3 origin, vec3 direction) {
        origin_ = origin;
        direction_ = direction;
        inverse_direction_ = {safe_inverse(direction.x), safe_inverse(direction.y), safe_inverse(direction.z)};
        sheared_ = shear_along(direction);
        octant_ = (direction.x < 0 ? 0 : 1) | (direction.y < 0 ? 0 : 2) | (direction.z < 0 ? 0 : 4);
    }

    /// The direction is not normalised in the mesh's space, so distances mean the same on both sides.
    TT_INLINE void enter_instance(const SceneView& scene, const Primitive& instance, NodeGroup* stack) {
        if (!nodes_.empty()) stack[depth_++] = nodes_;
        outer_depth_ = depth_;
        outer_primitives_ = primitives_;
        instance_ = instance.object;
        instance_flags_ = instance.flags;
        const ObjectRecord& object = scene.objects[instance.object];
        aim(object.to_local * (origin_ - object.translation), object.to_local * direction_);
        nodes_ = root(instance.index);
        primitives_ = {};
    }

    /// Returns whether the ray stops there.
    TT_INLINE bool offer(const SceneView& scene, const Primitive& primitive, Intersection found, Ties* ties) {
        if (!(found.distance > 0 && found.distance < reach_)) return false;
        const Hit candidate{found.where, primitive.index, 0, in_instance() ? instance_ : primitive.object};
        const uint32_t flags = (in_instance() ? instance_flags_ : primitive.flags) & features;
        const bool meets = is_met(scene, *ray_, candidate, flags);
        if (query == Query::visibility && (flags & ObjectFlags::transparent) != 0) {
            visibility_.cross(world_origin(), candidate, found.distance, meets);
            return false;
        }
        if (!meets) return false;
        if constexpr (query == Query::visibility) {
            visibility_.block();
        } else {
            reach_ = lesser(reach_, nearest_.offer(world_origin(), candidate, found.distance, *ties));
        }
        return true;
    }

    const Ray* ray_;
    vec3 origin_, direction_, inverse_direction_;
    ShearedRay sheared_;
    uint32_t octant_;
    float reach_;
    NearestHit nearest_;
    Visibility visibility_;

    NodeGroup nodes_;
    PrimitiveGroup primitives_;
    int depth_;

    uint32_t instance_, instance_flags_ = 0;
    PrimitiveGroup outer_primitives_;
    int outer_depth_ = 0;
};

}  // namespace tintype::kernel
