#pragma once

#include "render/caustics/caustics.h"
#include "render/guiding/guiding.h"
#include "render/schedule/schedule.h"

namespace tintype {

/// How the samples of a task are to be traced.
struct BatchPlan {
    kernel::Batch samples;        // the task's, or the first of them
    kernel::LaunchParams params;  // with the batch of their paths
    kernel::SplitMap splits;
    const PhotonPlan* photons = nullptr;  // null if they have none
};

/// Flies the pilots that are due, and cuts the task short where its samples change their ways or have more than
/// `most_paths`. `view` has no batch or seed yet. Unset if it is cancelled.
std::optional<BatchPlan> plan_batch(const Schedule::Task& task, uint32_t most_paths, const kernel::LaunchParams& view,
                                    const ResidentScene& scene, Caustics& caustics, Guiding& guiding,
                                    const Cancelled& cancelled);

}  // namespace tintype
