// The entry points that OptiX runs. This file is compiled to PTX, which the driver compiles for the card.

#include "backend/optix/searches.cuh"

namespace tintype::optix {

using namespace kernel;

template <class Queue>
TT_DEVICE bool has_item() {
    return item() < launched<Drain<Queue>>().work.count();
}

template <class Searcher>
TT_DEVICE void offer_triangle(const Searcher& search) {
    const bool stops = search.offer(on_triangle(search.scene, search.ray, offered_triangle(search.world)));
    if (!stops || !Searcher::narrows) optixIgnoreIntersection();
}

/// Offers a sphere or the beads of a bunch, but for those that `is_known`.
template <class Searcher, class IsKnown>
TT_DEVICE void offer_spheres(const Searcher& search, const IsKnown& is_known) {
    const auto offer = [&](const Hit& hit, float distance) {
        const uint32_t flags = search.scene.objects[hit.object].flags;
        if (is_known(hit)) return true;
        if (!search.offer({hit, distance, flags})) return false;
        const uint32_t kind = (flags & ObjectFlags::beads) != 0 ? HitKind::bead : HitKind::sphere;
        if (Searcher::narrows) optixReportIntersection(distance, kind, hit.triangle);
        return true;
    };
    const Part* parts = search.world.parts + optixGetInstanceId();
    if (search.scene.objects[parts->object].is(ObjectFlags::beads))
        return intersect_bunch(search.scene, parts->object, optixGetPrimitiveIndex(), search.ray, offer);

    const uint32_t object = parts[optixGetPrimitiveIndex()].object;
    const vec2 distances =
        intersect_sphere(search.scene.objects[object].sphere(), search.ray.origin, search.ray.direction);
#pragma unroll 1
    for (int side = 0; side < 2; ++side) {
        const float distance = side == 0 ? distances.x : distances.y;
        if (offer(Hit{{distance, 0}, 0, 0, object}, distance)) return;
    }
}

template <class Searcher>
TT_DEVICE void offer_spheres(const Searcher& search) {
    offer_spheres(search, [](const Hit& /*hit*/) { return false; });
}

extern "C" {

__global__ void __raygen__closest_hits() {
    if (!has_item<ClosestHitQueue>()) return;
    const NearestSearch search{};
    Stop stop;
    search.queue.report(item(), search.run(stop) ? TieSearch{}.run(stop) : Hit{});
}

__global__ void __raygen__visibilities() {
    if (!has_item<ShadowQueue>()) return;
    const ShadowSearch search{};
    search.queue.report(item(), search.run());
}

__global__ void __anyhit__nearest() { offer_triangle(NearestSearch{}); }
__global__ void __anyhit__shadow() { offer_triangle(ShadowSearch{}); }
__global__ void __intersection__nearest() { offer_spheres(NearestSearch{}); }
__global__ void __intersection__shadow() { offer_spheres(ShadowSearch{}); }

__global__ void __anyhit__ties() {
    const TieSearch search{};
    if (search.has_listed(offered_triangle(search.world))) return optixIgnoreIntersection();
    offer_triangle(search);
}

__global__ void __intersection__ties() {
    const TieSearch search{};
    offer_spheres(search, [&](const Hit& hit) { return search.has_listed(hit); });
}

/// Of two triangles that overlap, one has an edge that runs through the other's box.
__global__ void __raygen__survey() {
    const Survey& survey = launched<Survey>();
    const Plate& plate = survey.plates[item()];
    if (is_black(plate.normal)) return;
    uint32_t visits = 0;
    vec3 from = plate.triangle.c;
#pragma unroll 1
    for (int edge = 0; edge < 3 && *static_cast<volatile Mark*>(survey.is_abandoned) == 0; ++edge) {
        const vec3 to = edge == 0 ? plate.triangle.a : edge == 1 ? plate.triangle.b : plate.triangle.c;
        const float length = max_of(magnitudes(to - from));
        traverse(survey.root, Search::nearest, {from, (to - from) / length, 0, length}, Mask::all,
                 OPTIX_RAY_FLAG_TERMINATE_ON_FIRST_HIT, visits);
        from = to;
    }
}

__global__ void __intersection__survey() {
    const Survey& survey = launched<Survey>();
    const uint32_t own = item(), other = optixGetPrimitiveIndex(), visits = optixGetPayload_0() + 1;
    optixSetPayload_0(visits);
    if (visits > Survey::most_visits) {
        *survey.is_abandoned = 1;
        optixReportIntersection(optixGetRayTmax() / 2, 0);
    } else if (other != own && may_coincide(survey.plates[own], survey.plates[other])) {
        atomicOr(&survey.marks[own], mark_of(survey.plates[own], survey.plates[other]));
        atomicOr(&survey.marks[other], mark_of(survey.plates[other], survey.plates[own]));
    }
}

}  // extern "C"

}  // namespace tintype::optix
