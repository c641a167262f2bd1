#pragma once

#include <glm/mat2x2.hpp>

#include "scene/mesh.h"

namespace tintype {

/// Replaces the mesh's tangents by unit vectors towards increasing u of one UV set, with the bitangent,
/// cross(normal, xyz) * w, towards increasing v. Does nothing if the mesh lacks that set. `uv_transform` is applied
/// to the UVs first, for a texture that is turned or flipped.
///
/// Follows Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008), as the programs that bake normal maps do:
/// corners that agree in position, normal, UV and handedness share the angle-weighted mean of their triangles'
/// tangents. A vertex whose corners disagree is split; existing vertices keep their numbers.
void generate_tangents(Mesh& mesh, uint32_t uv_set, const glm::mat2& uv_transform = glm::mat2(1));

}  // namespace tintype
