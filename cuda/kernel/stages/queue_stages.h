#pragma once

#include <variant>

#include "kernel/stages/attenuate_shadows.h"
#include "kernel/stages/catch_shadows.h"
#include "kernel/stages/center_surfaces.h"
#include "kernel/stages/first_surfaces.h"
#include "kernel/stages/gather_photons.h"
#include "kernel/stages/generate.h"
#include "kernel/stages/lift_rays.h"
#include "kernel/stages/meet_floor.h"
#include "kernel/stages/note_direct_light.h"
#include "kernel/stages/notes.h"
#include "kernel/stages/probe.h"
#include "kernel/stages/shade_media.h"
#include "kernel/stages/shade_misses.h"
#include "kernel/stages/shade_surfaces.h"
#include "kernel/stages/sort_light.h"
#include "kernel/stages/trace_photons.h"
#include "kernel/stages/traverse.h"

namespace tintype::kernel {

/// Every stage that Device::enqueue can run: those of the wavefront, whose queues' sizes stay on the device.
struct QueueStage
    : std::variant<PlanIteration, GeneratePaths, Traverse<ClosestHitQueue>, ResolveTies, ShadeMedia, GatherPhotons,
                   ShadeMisses, ShadeSurfaces<0>, ShadeSurfaces<1>, ShadeSurfaces<2>, LiftRays, Traverse<ShadowQueue>,
                   AttenuateShadows, PlanAttenuation, EmitPhotons, ShadePhotons, NoteGatherPoints, NoteDirectLight,
                   GenerateSurfaceRays, RecordFirstSurfaces, GenerateCenterRays, RecordCenters, SortLight, NotePath,
                   DescribeHit, MeetFloor, ShutOutUnderFloor, CatchShadows> {
    using variant::variant;
};

}  // namespace tintype::kernel
