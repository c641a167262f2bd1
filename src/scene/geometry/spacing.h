#pragma once

#include "scene/geometry/measure.h"

// How the points of a scan are spread.

namespace tintype {

/// Beads of these radii just cover the surface that the points were taken from. There is one for all if they are
/// spread evenly, and otherwise one for each.
std::vector<float> covering_radii(std::span<const glm::vec3> points);

/// The indices, in order, of points that lie far outside the rest of a large cloud and are no part of a surface there.
std::vector<uint32_t> find_strays(std::span<const glm::dvec3> points);

}  // namespace tintype
