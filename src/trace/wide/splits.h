#pragma once

#include <array>
#include <span>

#include "trace/wide/reference.h"

// Divides one node of a BVH by the binned surface area heuristic, with spatial splits: Stich, Friedrich and Dietrich,
// "Spatial Splits in Bounding Volume Hierarchies" (2009). Large nodes take all the cores, and no result depends on how.

namespace tintype {

struct Group {
    std::span<const Reference> references;
    Extent extent, centers;  // around the references, and around their centres
    uint64_t cuts = 0;       // that they may be worth, by their sizes
};

/// Writes the references that are not empty to the start of `room`.
Group gather(std::span<const Reference> references, std::span<Reference> room);

class Splitter {
public:
    /// For the nodes of a tree over `all`.
    Splitter(std::span<const kernel::Primitive> primitives, const Extent& all);

    /// Writes one side to the start of `room` and the other to its end. The group has two references or more, and
    /// cutting some of them in two may fill the room.
    std::array<Group, 2> split(const Group& group, std::span<Reference> room) const;

    /// The same, with no regard to where the references are.
    std::array<Group, 2> halve(const Group& group, std::span<Reference> room) const;

private:
    template <int object_bins, int spatial_bins>
    std::array<Group, 2> split_with(const Group& group, std::span<Reference> room) const;

    std::span<const kernel::Primitive> primitives_;
    float least_area_;  // that is worth a cut
};

}  // namespace tintype
