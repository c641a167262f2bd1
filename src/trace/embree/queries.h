#pragma once

#include <vector>

#include "kernel/stages/trace.h"
#include "trace/embree_api.h"

// Tracing queues with Embree, and the callbacks through which it offers each intersection.

namespace tintype {

struct EmbreeScenes {
    embree::Owned<RTCScene> first;
    embree::Owned<RTCScene> moved;  // traced after it; null until an object is moved or hidden
    std::vector<bool> has_moved;    // by object: whether its hits in the first are void
};

/// The user data of a geometry of spheres.
struct EmbreeSpheres {
    const kernel::ObjectRecord* records = nullptr;
    std::vector<uint32_t> objects;  // by Embree's primitive id
};

void find_closest_hits(const EmbreeScenes& scenes, const kernel::ClosestHitQueue& queue, uint32_t count);
void find_visibilities(const EmbreeScenes& scenes, const kernel::ShadowQueue& queue, uint32_t count);

void filter_triangle(const RTCFilterFunctionNArguments* arguments);
void hit_sphere(const RTCIntersectFunctionNArguments* arguments);
void block_by_sphere(const RTCOccludedFunctionNArguments* arguments);

}  // namespace tintype
