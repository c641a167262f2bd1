#pragma once

#include "kernel/stages/trace.h"
#include "trace/lanes/walks.h"

namespace tintype {

/// Answers the first `count` rays of a ClosestHitQueue or a ShadowQueue, on this thread.
template <class Queue>
void drain_in_lanes(StepWalks& step, const kernel::WideBvhView& bvh, const Queue& queue, uint32_t count);

}  // namespace tintype
