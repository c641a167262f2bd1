#pragma once

#include <span>
#include <vector>

#include "kernel/records.h"

namespace tintype {

/// Builds the tree over the lights from `first` on that have any power, measures those that are triangles, and sets
/// each light's trail: `none` for those left out. Empty if there are none.
std::vector<kernel::LightNode> build_light_tree(std::span<kernel::LightRecord> lights, std::span<const double> powers,
                                                uint32_t first, std::span<const kernel::ObjectRecord> objects);

}  // namespace tintype
