#pragma once

#include <cfloat>

#include "kernel/geometry/wide_node.h"
#include "kernel/records.h"
#include "trace/box.h"

namespace tintype {

/// x, y, z and a spare number, in one vector register.
using Lanes [[gnu::vector_size(16)]] = float;

inline Lanes lanes_of(glm::vec3 point, float spare = 0) { return Lanes{point.x, point.y, point.z, spare}; }
inline Lanes lesser(Lanes a, Lanes b) { return a < b ? a : b; }
inline Lanes greater(Lanes a, Lanes b) { return a > b ? a : b; }

/// A Box for the inner loops of a build.
struct Extent {
    Lanes lower = Lanes{} + FLT_MAX, upper = Lanes{} - FLT_MAX;

    Extent merged(const Extent& other) const { return {lesser(lower, other.lower), greater(upper, other.upper)}; }
    Extent clipped(const Extent& other) const { return {greater(lower, other.lower), lesser(upper, other.upper)}; }
    bool is_empty() const { return lower[0] > upper[0] || lower[1] > upper[1] || lower[2] > upper[2]; }
    Lanes center() const { return (lower + upper) / 2; }
    Box box() const { return {{lower[0], lower[1], lower[2]}, {upper[0], upper[1], upper[2]}}; }
    float half_area() const { return box().half_area(); }
};

/// The part of a primitive that is inside a box. The spare lanes hold the two halves of the primitive's index.
struct Reference : Extent {
    Reference(const Box& box, uint32_t primitive)
        : Extent{lanes_of(box.lower, static_cast<float>(primitive >> 16)),
                 lanes_of(box.upper, static_cast<float>(primitive & 0xffff))} {}

    uint32_t primitive() const { return static_cast<uint32_t>(lower[3]) << 16 | static_cast<uint32_t>(upper[3]); }
};

/// An instance or a bunch of beads.
inline bool is_box(const kernel::Primitive& primitive) {
    return (primitive.flags & (kernel::ObjectFlags::instance | kernel::ObjectFlags::beads)) != 0;
}

inline bool is_triangle(const kernel::Primitive& primitive) {
    return !is_box(primitive) && (primitive.flags & kernel::ObjectFlags::sphere) == 0;
}

}  // namespace tintype
