#include "trace/embree/queries.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "trace/ray_search.h"

namespace tintype {
namespace {

using namespace kernel;

constexpr unsigned packet_size = 8;

/// Up to a packet of rays on their way.
struct Trace : embree::Context {
    const SceneView& scene;
    const EmbreeScenes& scenes;
    const Query query;
    bool skips_moved = false;
    std::array<RaySearch, packet_size> lanes;

    Trace(const SceneView& view, const EmbreeScenes& structure, Query wanted)
        : embree::Context{}, scene(view), scenes(structure), query(wanted) {
        embree::initialize(*this);
    }

    bool skips(uint32_t object) const { return skips_moved && scenes.has_moved[object]; }

    /// Returns whether the ray stops there.
    bool offer(unsigned lane, const Hit& hit, float distance) {
        return !skips(hit.object) && lanes[lane].offer(scene, query, hit, distance, scene.objects[hit.object].flags);
    }

    /// `id` is that of one of the `spheres` or, in an instance, of a bunch of beads.
    bool offer_sphere(unsigned lane, const void* spheres, unsigned id) {
        const bool is_bunch = instID[0] != RTC_INVALID_GEOMETRY_ID;
        const uint32_t object = is_bunch ? instID[0] : static_cast<const EmbreeSpheres*>(spheres)->objects[id];
        const ObjectRecord& record = scene.objects[object];
        if (skips(object)) return false;
        return is_bunch ? lanes[lane].offer_bunch(scene, query, object, id, record.flags)
                        : lanes[lane].offer_sphere(scene, query, record.sphere(), object, record.flags);
    }

    /// Fills Embree's single ray or packet, which has `width` lanes, with the `count` rays of `queue` from `first` on.
    template <unsigned width>
    void load(const auto& queue, uint32_t first, uint32_t count, void* storage) {
        auto* packet = static_cast<RTCRayN*>(storage);
        for (unsigned i = 0; i < width; ++i) {
            const uint32_t index = first + std::min(i, count - 1);
            const Ray& ray = queue.ray(index);
            lanes[i] = {&ray, queue.ties_of(index), ray.reach, NearestHit{}, Visibility{}};
            RTCRayN_org_x(packet, width, i) = ray.origin.x;
            RTCRayN_org_y(packet, width, i) = ray.origin.y;
            RTCRayN_org_z(packet, width, i) = ray.origin.z;
            RTCRayN_tnear(packet, width, i) = std::numeric_limits<float>::min();
            RTCRayN_dir_x(packet, width, i) = ray.direction.x;
            RTCRayN_dir_y(packet, width, i) = ray.direction.y;
            RTCRayN_dir_z(packet, width, i) = ray.direction.z;
            RTCRayN_time(packet, width, i) = 0;
            RTCRayN_tfar(packet, width, i) = ray.reach;
            RTCRayN_mask(packet, width, i) = ~0U;
            RTCRayN_id(packet, width, i) = i;
            RTCRayN_flags(packet, width, i) = 0;
        }
    }

    /// Calls `search` on the first scene and then on the moved objects.
    void through(const auto& search) {
        skips_moved = scenes.moved != nullptr;
        search(scenes.first.get());
        skips_moved = false;
        if (scenes.moved) search(scenes.moved.get());
    }
};

Trace& trace_of(const embree::Context* context) { return *static_cast<Trace*>(const_cast<embree::Context*>(context)); }

/// Embree's mask for a packet with `count` rays.
struct alignas(32) ValidLanes {
    std::array<int, packet_size> mask;

    explicit ValidLanes(size_t count) {
        for (unsigned i = 0; i < packet_size; ++i) mask[i] = i < count ? -1 : 0;
    }
};

/// Calls `visit` with each lane that Embree has marked valid. A branch for every lane could not be predicted.
void for_each_valid(const int* valid, unsigned width, const auto& visit) {
    unsigned lanes = 0;
    for (unsigned i = 0; i < width; ++i) lanes |= valid[i] & 1U << i;
    for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

void filter_lanes(const RTCFilterFunctionNArguments& arguments, unsigned width) {
    Trace& trace = trace_of(arguments.context);
    RTCHitN* hits = arguments.hit;
    for (unsigned i = 0; i < width; ++i) {
        if (arguments.valid[i] == 0) continue;
        const unsigned instance = RTCHitN_instID(hits, width, i, 0);
        const Hit hit{{RTCHitN_u(hits, width, i), RTCHitN_v(hits, width, i)},
                      RTCHitN_primID(hits, width, i),
                      0,
                      instance == RTC_INVALID_GEOMETRY_ID ? RTCHitN_geomID(hits, width, i) : instance};
        const unsigned lane = RTCRayN_id(arguments.ray, width, i);
        float& distance = RTCRayN_tfar(arguments.ray, width, i);
        if (!trace.offer(lane, hit, distance)) {
            arguments.valid[i] = 0;
        } else if (trace.query == Query::closest_hit) {
            distance = trace.lanes[lane].reach;  // the search goes on a little beyond the hit, for its ties
        }
    }
}

}  // namespace

/// Flattened, so that a single ray's constant width folds away.
[[gnu::flatten]] void filter_triangle(const RTCFilterFunctionNArguments* arguments) {
    if (arguments->N == 1) {
        filter_lanes(*arguments, 1);
    } else {
        filter_lanes(*arguments, arguments->N);
    }
}

[[gnu::flatten]] void hit_sphere(const RTCIntersectFunctionNArguments* arguments) {
    Trace& trace = trace_of(arguments->context);
    RTCRayN* rays = RTCRayHitN_RayN(arguments->rayhit, arguments->N);
    for_each_valid(arguments->valid, arguments->N, [&](unsigned i) {
        const unsigned lane = RTCRayN_id(rays, arguments->N, i);
        if (trace.offer_sphere(lane, arguments->geometryUserPtr, arguments->primID))
            RTCRayN_tfar(rays, arguments->N, i) = trace.lanes[lane].reach;
    });
}

[[gnu::flatten]] void block_by_sphere(const RTCOccludedFunctionNArguments* arguments) {
    Trace& trace = trace_of(arguments->context);
    for_each_valid(arguments->valid, arguments->N, [&](unsigned i) {
        const unsigned lane = RTCRayN_id(arguments->ray, arguments->N, i);
        if (trace.offer_sphere(lane, arguments->geometryUserPtr, arguments->primID))
            RTCRayN_tfar(arguments->ray, arguments->N, i) = -std::numeric_limits<float>::infinity();
    });
}

void find_closest_hits(const EmbreeScenes& scenes, const ClosestHitQueue& queue, uint32_t count) {
    Trace trace(queue.view(), scenes, queue.query);
    for (uint32_t first = 0, size = 0; first < count; first += size) {
        if (queue.ray(first).from_camera) {
            size = std::min(packet_size, count - first);
            const ValidLanes valid(size);
            RTCRayHit8 query;
            std::ranges::fill(query.hit.geomID, RTC_INVALID_GEOMETRY_ID);
            trace.load<packet_size>(queue, first, size, &query.ray);
            trace.through([&](RTCScene scene) { embree::intersect(scene, trace, valid.mask.data(), query); });
        } else {  // scattered rays part ways too soon to gain from a packet
            size = 1;
            RTCRayHit query;
            query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
            trace.load<1>(queue, first, 1, &query.ray);
            trace.through([&](RTCScene scene) { embree::intersect(scene, trace, query); });
        }
        for (uint32_t i = 0; i < size; ++i) queue.report(first + i, trace.lanes[i].nearest.hit);
    }
}

void find_visibilities(const EmbreeScenes& scenes, const ShadowQueue& queue, uint32_t count) {
    Trace trace(queue.view(), scenes, queue.query);
    const bool any_hit_blocks =
        !scenes.moved && !queue.view().has(ObjectFlags::cut_out | ObjectFlags::transparent | ObjectFlags::unlit);
    for (uint32_t first = 0; first < count; first += packet_size) {
        const uint32_t size = std::min(packet_size, count - first);
        const ValidLanes valid(size);
        RTCRay8 query;
        trace.load<packet_size>(queue, first, size, &query);
        trace.through([&](RTCScene scene) {
            embree::occluded(scene, trace, valid.mask.data(), query, any_hit_blocks ? nullptr : filter_triangle);
        });
        for (uint32_t i = 0; i < size; ++i) {
            if (query.tfar[i] < 0) trace.lanes[i].visibility.block();
            queue.report(first + i, trace.lanes[i].visibility);
        }
    }
}

}  // namespace tintype
