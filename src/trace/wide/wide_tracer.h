#pragma once

#include "trace/lanes/walks.h"
#include "trace/tracer.h"

namespace tintype {

/// Our compressed 8-wide BVH, on any device. With a `step`, the host takes rays through it in its vector lanes.
std::unique_ptr<Tracer> make_wide_tracer(Device& device, StepWalks* step = nullptr);

}  // namespace tintype
