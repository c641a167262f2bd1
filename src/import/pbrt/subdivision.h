#pragma once

#include "scene/mesh.h"

namespace tintype::pbrt {

/// Splits each triangle into 4^levels by Loop's rules (1987), with Warren's weights, and puts the vertices on the limit
/// surface. Open edges become B-splines. Reads positions and triangles, and returns those and smooth normals.
Mesh subdivide(Mesh mesh, int levels);

}  // namespace tintype::pbrt
