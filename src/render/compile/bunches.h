#pragma once

#include <span>
#include <vector>

#include "kernel/geometry/beads.h"

namespace tintype {

/// The indices of `points`, in an order that makes each bunch of beads a cell of a kd-tree.
std::vector<uint32_t> order_in_bunches(std::span<const glm::vec3> points);

}  // namespace tintype
