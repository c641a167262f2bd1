#pragma once

#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/mesh.h"

// What importers do to geometry on its way into a Scene. Indices must already be in range.

namespace tintype {

/// A unit normal for each position, averaged over the triangles that index it and weighted by their angles there
/// (Thürmer and Wüthrich 1998), so it does not depend on how faces were split. Zero where no triangle has an area.
std::vector<glm::vec3> smooth_normals(std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles);

/// Reverses each triangle that faces against its vertex normals, for formats in which the normals decide the front.
void wind_to_match_normals(Mesh& mesh);

/// Appends triangles that cover `polygon`, which indexes `positions`, and keep its winding. It may be concave, bent, or
/// joined to its holes by doubled edges; a convex one becomes a fan about its first corner. Returns false if the
/// triangles are only a guess, because the outline crosses itself or has too many thousands of concave corners.
bool triangulate(std::span<const glm::vec3> positions, std::span<const uint32_t> polygon,
                 std::vector<glm::uvec3>& triangles);

struct NarrowedPositions {
    std::vector<glm::vec3> positions;
    glm::dvec3 offset{0};  // to be added back by the Object's transform
};

/// Rounds to float: about the points' own centre if they lie far from the origin for their size, else as they are.
NarrowedPositions narrow_positions(std::span<const glm::dvec3> positions);

inline glm::dvec3 unit_or_zero(glm::dvec3 v) {
    const double length = glm::length(v);
    return length > 0 ? v / length : glm::dvec3(0);
}

/// The largest coordinate or scale factor. Its square still fits a float.
inline constexpr double max_coordinate = 1e18;

/// Why `to_world` cannot place an Object, worded to follow "the transform ", or nothing if it is finite, affine and
/// invertible.
std::optional<std::string_view> transform_fault(const glm::dmat4& to_world);

/// Throws Error, naming `where`, if there is such a fault.
void check_transform(const glm::dmat4& to_world, const std::string& where);

}  // namespace tintype
