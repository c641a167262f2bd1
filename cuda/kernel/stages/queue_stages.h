#pragma once

#include <variant>

#include "kernel/stages/attenuate_shadows.h"
#include "kernel/stages/first_surfaces.h"
#include "kernel/stages/generate.h"
#include "kernel/stages/notes.h"
#include "kernel/stages/probe.h"
#include "kernel/stages/shade_media.h"
#include "kernel/stages/shade_misses.h"
#include "kernel/stages/shade_surfaces.h"
#include "kernel/stages/traverse.h"

namespace tintype::kernel {

/// Every stage that Device::enqueue can run: those of the wavefront, whose queues' sizes stay on the device.
struct QueueStage
    : std::variant<PlanIteration, GeneratePaths, Traverse<ClosestHitQueue>, ShadeMedia, ShadeMisses, ShadeSurfaces<0>,
                   ShadeSurfaces<1>, ShadeSurfaces<2>, Traverse<ShadowQueue>, AttenuateShadows, PlanAttenuation,
                   GenerateSurfaceRays, RecordFirstSurfaces, NotePath, DescribeHit> {
    using variant::variant;
};

}  // namespace tintype::kernel
