#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernel/lights/light.h"

namespace tintype {

struct LightTree {
    std::vector<kernel::LightNode> nodes;  // the root first; empty if no light is in it
    std::vector<uint32_t> bit_trails;      // by light: `none` for one that is left out
};

/// Over the lights from `first` on that have any power.
LightTree build_light_tree(std::span<const double> powers, uint32_t first,
                           const std::function<kernel::LightBounds(uint32_t)>& bounds_of);

}  // namespace tintype
