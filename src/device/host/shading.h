#pragma once

#include "kernel/stages/shade_surfaces.h"

namespace tintype {

/// Runs the stage on those of the first `count` paths of its pool that are its own.
template <uint32_t index>
void run_on_host(const kernel::ShadeSurfaces<index>& stage, uint32_t count);

}  // namespace tintype
