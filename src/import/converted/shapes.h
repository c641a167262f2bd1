#pragma once

#include "core/warnings.h"
#include "import/converted/subdivision.h"
#include "scene/mesh.h"

namespace tintype::converted {

struct Shape {
    Mesh mesh;
    std::vector<uint32_t> first_triangles;  // of each face, and then their count; empty for points and lines

    /// The triangles of those faces. Any that it does not have are passed over.
    Mesh part(std::span<const uint32_t> faces) const;
};

/// Polygons as triangles, points as beads and lines as tubes, with v running down the image. Throws Error.
Shape read_shape(const Handover& handover, const Json& source, const QuadBudget& budget,
                 std::optional<double> point_size, Warnings& warnings);

}  // namespace tintype::converted
