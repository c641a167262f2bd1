#pragma once

#include "kernel/stages/shade.h"

namespace tintype {

/// The paths that one thread has in flight: few enough to stay in its cache.
inline constexpr uint32_t cpu_pool_capacity = 512;

/// Runs the stage on every path in its pool, with the results of calling it on each.
void shade_pool(const kernel::ShadePaths<false>& stage);
void shade_pool(const kernel::ShadePaths<true>& stage);

}  // namespace tintype
