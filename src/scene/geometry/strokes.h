#pragma once

#include <cstdint>
#include <span>

#include "scene/geometry/measure.h"

// Surfaces for points and lines, which have none. Each takes the colour and the UVs of the vertices that it is drawn
// around. The more lines there are, the fewer triangles each gets; its normals stay those of the round shape.

namespace tintype {

/// For lines that give no width: thin beside the whole.
float line_radius(const Bounds& whole);

/// A ball around each position of `points`. `radii` has one for each, or one for all.
Mesh make_beads(Mesh points, std::span<const float> radii);

/// Lines, each through some positions of a mesh.
struct Polylines {
    std::vector<uint32_t> vertices;  // of every line, end to end
    std::vector<uint32_t> sizes;
};

/// At most, for lines of so many segments in all.
uint64_t count_tube_triangles(uint64_t segments);

/// A tube with round ends along each line. `radii` is as for beads.
Mesh make_tubes(Mesh points, const Polylines& lines, std::span<const float> radii);

}  // namespace tintype
