#pragma once

#include <array>
#include <span>

#include "scene/mesh.h"

// Triangles for the curved shapes that only pbrt has.

namespace tintype::pbrt {

/// The quads around and along the part of a sphere that tessellate_sphere makes, and along a side of each patch.
glm::ivec2 cells_on_sphere(double lowest, double highest, double degrees);
int cells_across_patch(const Mesh& corners, std::span<const uint32_t> indices);

/// The part of the unit sphere between two heights and within a sweep about z. v runs upwards.
Mesh tessellate_sphere(double lowest, double highest, double degrees);

/// Each four of `indices` are a patch's corners at (u, v) = (0, 0), (1, 0), (0, 1), (1, 1), among the positions of
/// `corners`, which may have normals and UVs.
Mesh tessellate_patches(const Mesh& corners, std::span<const uint32_t> indices);

using CubicBezier = std::array<glm::vec3, 4>;

/// A three-sided tube along connected segments, as wide on average as a ribbon of the given widths that faces the eye.
Mesh tessellate_curve(std::span<const CubicBezier> segments, float first_width, float last_width);

}  // namespace tintype::pbrt
