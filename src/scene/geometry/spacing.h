#pragma once

#include "scene/geometry/measure.h"

// How the points of a scan are spread.

namespace tintype {

/// Beads of these radii just cover the surface that the points were taken from. There is one for all if they are
/// spread evenly, and otherwise one for each.
std::vector<float> covering_radii(std::span<const glm::vec3> points);

/// The box of nearly all the points, with three times its diagonal to spare on every side. A small cloud's is endless.
Bounds territory_of(std::span<const glm::dvec3> points);

}  // namespace tintype
