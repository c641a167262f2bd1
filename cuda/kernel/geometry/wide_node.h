#pragma once

#include "kernel/geometry/intersect.h"
#include "kernel/math.h"

namespace tintype::kernel {

/// Eight children in 80 bytes, after Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through
/// Compressed Wide BVHs" (2017). Boxes are bytes on a grid, and a child's slot says which corner of the node it is
/// nearest, so the order of a visit follows from the signs of the ray's direction alone.
struct alignas(16) WideNode {
    static constexpr int max_leaf_size = 3;

    vec3 origin;
    uint32_t contents;  // bit 24 + s: slot s is a node; bits 3s to 3s + 2: the primitives of slot s, if it is a leaf
    uint32_t first_child, first_primitive;  // each kind is stored in slot order, without gaps
    uint32_t cell_xy, cell_z;               // the grid's spacing, as the upper 16 bits of a float for each axis
    uint32_t lower[3][2], upper[3][2];      // by axis, a byte a slot

    TT_INLINE vec3 cell() const {
        return {float_from(cell_xy << 16), float_from(cell_xy & 0xffff0000U), float_from(cell_z)};
    }
};
static_assert(sizeof(WideNode) == 80);

/// The deepest that a scene's tree and an instanced mesh's may be together.
inline constexpr int max_tree_depth = 64;

inline constexpr float byte_bias = 32768;

/// `byte_bias` plus one byte of `word`. Placing the byte in a mantissa is four times as fast on a GPU as converting it.
TT_INLINE float biased_byte(uint32_t word, int byte) {
    return TT_GPU_OR_CPU(float_from(__byte_perm(word, 0x47000000U, 0x7404U | byte << 4)),
                         float_from(0x47000000U | (word >> (8 * byte) & 0xff) << 8));
}

/// Whether the three slabs and (0, reach) overlap.
TT_INLINE bool slabs_overlap(vec3 enter, vec3 leave, float reach) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    // Positive floats order as integers do, and from Hopper on one instruction compares three of those.
    const int first = __vimax3_s32_relu(__float_as_int(enter.x), __float_as_int(enter.y), __float_as_int(enter.z));
    const int last = __vimin3_s32(__float_as_int(leave.x), __float_as_int(leave.y), __float_as_int(leave.z));
    return first <= last && first <= __float_as_int(reach);
#else
    return greater(0, max_of(enter)) <= lesser(lesser(leave.x, leave.y), lesser(leave.z, reach));
#endif
}

/// The bits of `node.contents` whose boxes the ray meets. Rounding can only add to them.
TT_INLINE uint32_t intersect_children(const WideNode& node, vec3 origin, vec3 inverse_direction, float reach) {
    const vec3 step = node.cell() * inverse_direction;
    const vec3 to_grid = (node.origin - origin) * inverse_direction;
    const vec3 slack = 16 * unit_roundoff * magnitudes(to_grid) + 4 * unit_roundoff * byte_bias * magnitudes(step);
    const vec3 start = to_grid - byte_bias * step, early = start - slack, late = start + slack;

    uint32_t met = 0;
    TT_UNROLL
    for (int half = 0; half < 2; ++half) {
        glm::uvec3 near, far;
        TT_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const bool backwards = inverse_direction[axis] < 0;
            near[axis] = backwards ? node.upper[axis][half] : node.lower[axis][half];
            far[axis] = backwards ? node.lower[axis][half] : node.upper[axis][half];
        }
        TT_UNROLL
        for (int i = 0; i < 4; ++i) {
            const vec3 enter = vec3(biased_byte(near.x, i), biased_byte(near.y, i), biased_byte(near.z, i));
            const vec3 leave = vec3(biased_byte(far.x, i), biased_byte(far.y, i), biased_byte(far.z, i));
            const int slot = 4 * half + i;
            if (slabs_overlap(enter * step + early, leave * step + late, reach)) {
                met |= 7U << (3 * slot) | 1U << (24 + slot);
            }
        }
    }
    return met & node.contents;
}

/// Moves bit s of the low byte to bit s ^ `octant`.
TT_INLINE uint32_t reorder_slots(uint32_t slots, uint32_t octant) {
    if ((octant & 1) != 0) slots = (slots & 0x55) << 1 | (slots >> 1 & 0x55);
    if ((octant & 2) != 0) slots = (slots & 0x33) << 2 | (slots >> 2 & 0x33);
    if ((octant & 4) != 0) slots = (slots & 0x0f) << 4 | slots >> 4;
    return slots;
}

/// What a leaf holds. Inside an instanced mesh, coordinates are the mesh's own, and `object` and `flags` come from the
/// instance.
struct alignas(16) Primitive {
    vec3 a;
    uint32_t object;
    vec3 b;
    uint32_t index;  // of a triangle or a bunch of beads within its mesh, or of the root of an instance's tree
    vec3 c;
    uint32_t flags;  // its object's, which say what it is; an instance or a bunch is the box from `a` to `b`

    TT_INLINE Triangle triangle() const { return {a, b, c}; }
    TT_INLINE Sphere sphere() const { return {a, b.x}; }
};

struct WideBvhView {
    const WideNode* nodes;  // the root first
    const Primitive* primitives;
};

}  // namespace tintype::kernel
