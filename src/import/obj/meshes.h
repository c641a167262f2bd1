#pragma once

#include <vector>

#include "import/obj/geometry.h"

// From OBJ's separate indices for positions, UVs and normals to a Mesh's single one.

namespace tintype::obj {

/// Gives a normal to each corner that lacks one and whose face is in a smoothing group. Groups reach across parts.
void apply_smoothing_groups(Geometry& geometry);

/// A mesh for each part. Empties the parts' triangles as it goes, to keep the peak of memory low.
std::vector<Mesh> take_meshes(Geometry& geometry);

}  // namespace tintype::obj
