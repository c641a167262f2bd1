#pragma once

#include <span>

#include "scene/mesh.h"

namespace tintype {

/// Makes vertex i a copy of what was vertex `sources[i]`, in every attribute. The triangles are the caller's to
/// renumber.
void select_vertices(Mesh& mesh, std::span<const uint32_t> sources);

/// Returns the vertices that `indices` use, in order, and makes each index a place among them.
std::vector<uint32_t> renumber(std::span<uint32_t> indices);

/// Some triangles of `whole`, with only the vertices that they use.
Mesh part_of(const Mesh& whole, std::span<const glm::uvec3> triangles);

/// Keeps the order of the vertices that remain.
void remove_unused_vertices(Mesh& mesh);

}  // namespace tintype
