#include "render/cpu/embree_tracer.h"

#include <array>
#include <limits>

#include "kernel/geometry/traversal.h"
#include "render/cpu/embree_callbacks.h"

namespace tintype {
namespace {

using namespace kernel;

constexpr unsigned packet_size = 8;

/// Up to a packet of rays on their way. Every intersection is offered here, so that opacity and ties are decided as in
/// the wide BVH.
struct Trace : embree::Context {
    struct Lane {
        Hit hit;
        float distance;
        Visibility visibility;
    };

    const SceneView& scene;
    const MovedObjects* moved;
    const bool wants_closest;
    bool among_moved = false;
    const Ray* rays = nullptr;
    std::array<Lane, packet_size> lanes;

    Trace(const SceneView& view, const MovedObjects* edits, Query query)
        : embree::Context{}, scene(view), moved(edits), wants_closest(query == Query::closest_hit) {
        embree::initialize(*this);
    }

    /// Returns whether the ray stops there. `owner` is the primitive that has the object and flags.
    bool offer(unsigned index, const Primitive& owner, uint32_t primitive, Intersection found) {
        Lane& lane = lanes[index];
        const Ray& ray = rays[index];
        const Hit candidate{found.where, primitive, owner.object};
        if (!(found.distance > 0 && found.distance <= lane.distance)) return false;
        if (moved != nullptr && !among_moved && is_detached(owner.object)) return false;
        if (found.distance == lane.distance && !wins_tie(scene, candidate, lane.hit)) return false;
        if (needs_filter(owner.flags, ray.from_camera) && !passes_filter(scene, ray, candidate, owner.flags)) {
            return false;
        }
        if (!wants_closest && (owner.flags & Primitive::veil) != 0) {
            lane.visibility = Visibility::veiled;
            return false;
        }
        lane.hit = candidate;
        lane.distance = found.distance;
        return true;
    }

    bool offer_sphere(unsigned index, const Section& section, unsigned id) {
        const Primitive& sphere = section.all[section.first + id];
        const vec2 distances = intersect_sphere(sphere.a, sphere.b.x, rays[index].origin, rays[index].direction);
        return offer(index, sphere, section.first + id, {distances.x, {distances.x, 0}}) ||
               offer(index, sphere, section.first + id, {distances.y, {distances.y, 0}});
    }

    bool is_detached(uint32_t object) const { return object < moved->detached.size() && moved->detached[object]; }

    uint32_t primitive_of_instance(const Section& section, unsigned id) const {
        return among_moved ? moved->first_primitive[id] : section.first_instance + id - Section::first_instance_id;
    }

    /// Fills Embree's single ray or packet, which has `width` lanes, with as many of `traced` as fit.
    template <unsigned width>
    void load(std::span<const Ray> traced, void* storage) {
        auto* packet = static_cast<RTCRayN*>(storage);
        rays = traced.data();
        for (unsigned i = 0; i < width; ++i) {
            const Ray& ray = traced[std::min<size_t>(i, traced.size() - 1)];
            lanes[i] = {Hit{}, ray.reach, Visibility::clear};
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

    /// Calls `query` on the scene and then on the moved objects.
    void through(RTCScene top_level, const auto& query) {
        among_moved = false;
        query(top_level);
        among_moved = true;
        if (moved != nullptr) query(moved->scene.get());
    }

    RTCFilterFunctionN shadow_filter() const {
        const bool any_hit_blocks =
            moved == nullptr && (scene.primitive_flags & (Primitive::cut_out | Primitive::veil)) == 0;
        return any_hit_blocks ? nullptr : filter_triangle;
    }

    Visibility visibility(unsigned index, float reach_left) const {
        return reach_left < 0 ? Visibility::blocked : lanes[index].visibility;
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

Hit closest_alone(RTCScene top_level, Trace& trace, const Ray& ray) {
    RTCRayHit query;
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    trace.load<1>({&ray, 1}, &query.ray);
    trace.through(top_level, [&](RTCScene part) { embree::intersect(part, trace, query); });
    return trace.lanes[0].hit;
}

void filter_lanes(const RTCFilterFunctionNArguments& arguments, unsigned width) {
    const Section& section = *static_cast<const Section*>(arguments.geometryUserPtr);
    Trace& trace = trace_of(arguments.context);
    RTCHitN* hits = arguments.hit;
    for (unsigned i = 0; i < width; ++i) {
        if (arguments.valid[i] == 0) continue;
        const uint32_t primitive = section.first + RTCHitN_primID(hits, width, i);
        const unsigned instance = RTCHitN_instID(hits, width, i, 0);
        const uint32_t owner =
            instance == RTC_INVALID_GEOMETRY_ID ? primitive : trace.primitive_of_instance(section, instance);
        const Intersection found{RTCRayN_tfar(arguments.ray, width, i),
                                 {RTCHitN_u(hits, width, i), RTCHitN_v(hits, width, i)}};
        if (!trace.offer(RTCRayN_id(arguments.ray, width, i), section.all[owner], primitive, found))
            arguments.valid[i] = 0;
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

void hit_sphere(const RTCIntersectFunctionNArguments* arguments) {
    const Section& section = *static_cast<const Section*>(arguments->geometryUserPtr);
    Trace& trace = trace_of(arguments->context);
    RTCRayN* rays = RTCRayHitN_RayN(arguments->rayhit, arguments->N);
    for (unsigned i = 0; i < arguments->N; ++i) {
        const unsigned lane = RTCRayN_id(rays, arguments->N, i);
        if (arguments->valid[i] != 0 && trace.offer_sphere(lane, section, arguments->primID)) {
            RTCRayN_tfar(rays, arguments->N, i) = trace.lanes[lane].distance;
        }
    }
}

void block_by_sphere(const RTCOccludedFunctionNArguments* arguments) {
    const Section& section = *static_cast<const Section*>(arguments->geometryUserPtr);
    Trace& trace = trace_of(arguments->context);
    for (unsigned i = 0; i < arguments->N; ++i) {
        const unsigned lane = RTCRayN_id(arguments->ray, arguments->N, i);
        if (arguments->valid[i] != 0 && trace.offer_sphere(lane, section, arguments->primID)) {
            RTCRayN_tfar(arguments->ray, arguments->N, i) = -std::numeric_limits<float>::infinity();
        }
    }
}

Hit EmbreeTracer::closest_hit(const SceneView& scene, const Ray& ray) const {
    Trace trace(scene, moved, Query::closest_hit);
    return closest_alone(top_level, trace, ray);
}

Visibility EmbreeTracer::visibility(const SceneView& scene, const Ray& ray) const {
    Trace trace(scene, moved, Query::visibility);
    RTCRay query;
    trace.load<1>({&ray, 1}, &query);
    trace.through(top_level, [&](RTCScene part) { embree::occluded(part, trace, query, trace.shadow_filter()); });
    return trace.visibility(0, query.tfar);
}

void EmbreeTracer::closest_hits(const SceneView& scene, std::span<const Ray> rays, Hit* hits) const {
    Trace trace(scene, moved, Query::closest_hit);
    for (size_t first = 0; first < rays.size(); first += packet_size) {
        const auto part = rays.subspan(first, std::min<size_t>(packet_size, rays.size() - first));
        if (!part[0].from_camera) {  // scattered rays part ways too soon to gain from a packet
            for (unsigned i = 0; i < part.size(); ++i) hits[first + i] = closest_alone(top_level, trace, part[i]);
            continue;
        }
        const ValidLanes valid(part.size());
        RTCRayHit8 query;
        std::ranges::fill(query.hit.geomID, RTC_INVALID_GEOMETRY_ID);
        trace.load<packet_size>(part, &query.ray);
        trace.through(top_level, [&](RTCScene tree) { embree::intersect(tree, trace, valid.mask.data(), query); });
        for (unsigned i = 0; i < part.size(); ++i) hits[first + i] = trace.lanes[i].hit;
    }
}

void EmbreeTracer::visibilities(const SceneView& scene, std::span<const Ray> rays, Visibility* found) const {
    Trace trace(scene, moved, Query::visibility);
    for (size_t first = 0; first < rays.size(); first += packet_size) {
        const auto part = rays.subspan(first, std::min<size_t>(packet_size, rays.size() - first));
        const ValidLanes valid(part.size());
        RTCRay8 query;
        trace.load<packet_size>(part, &query);
        trace.through(top_level, [&](RTCScene tree) {
            embree::occluded(tree, trace, valid.mask.data(), query, trace.shadow_filter());
        });
        for (unsigned i = 0; i < part.size(); ++i) found[first + i] = trace.visibility(i, query.tfar[i]);
    }
}

}  // namespace tintype
