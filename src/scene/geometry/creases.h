#pragma once

#include "scene/mesh.h"

namespace tintype {

/// Whether it is shaded flat: it has no normals, or each triangle has just one.
bool is_faceted(const Mesh& mesh);

/// Gives each corner the mean normal of the triangles at its position that are within `angle` radians of its own. Large
/// triangles count for more, so a flat face stays flat beside a fillet.
void smooth_within_creases(Mesh& mesh, double angle);

}  // namespace tintype
