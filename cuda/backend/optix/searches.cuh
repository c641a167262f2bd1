#pragma once

#include "backend/optix/candidate.cuh"

// The three searches along a ray. Each has `run`, for the ray-generation program, and `offer`, which takes one
// intersection and returns whether the ray stops there.
//
// Opaque triangles call no any-hit program. If a ray stops at one that does not stand, it is traced once more, and then
// they all do.

namespace tintype::optix {

template <class Queue>
struct SearchOf {
    const World& world = launched<Drain<Queue>>().world;
    const Queue& queue = launched<Drain<Queue>>().queue;
    const kernel::SceneView& scene = queue.view();
    const kernel::Ray& ray = queue.ray(item());

    TT_DEVICE Span whole_ray() const { return {ray.origin, ray.direction, 0, ray.reach}; }
    TT_DEVICE bool meets(const Candidate& candidate) const {
        return is_met(scene, ray, candidate.hit, candidate.flags);
    }
};

struct NearestSearch : SearchOf<kernel::ClosestHitQueue> {
    static constexpr bool narrows = true;  // whether a stop shortens the traversal

    /// Returns whether the ray stops anywhere.
    TT_DEVICE bool run(Stop& stop) const {
        using kernel::ObjectFlags;
        const bool filters = scene.has(ObjectFlags::cut_out) || (scene.has(ObjectFlags::unlit) && ray.for_light);
        uint32_t flags = filters ? OPTIX_RAY_FLAG_NONE : OPTIX_RAY_FLAG_DISABLE_ANYHIT;
        while (true) {
            traverse(world.root, Search::nearest, whole_ray(), Mask::all, flags);
            if (!optixHitObjectIsHit()) return false;
            stop = stop_of(world, scene, ray);
            if (flags == OPTIX_RAY_FLAG_ENFORCE_ANYHIT || stop.stands(scene, ray)) return true;
            flags = OPTIX_RAY_FLAG_ENFORCE_ANYHIT;
        }
    }

    TT_DEVICE bool offer(const Candidate& candidate) const {
        return candidate.is_within(ray.reach) && meets(candidate);
    }
};

/// A short ray through the nearest hit, which lists what else is there. Most hits are on a settled triangle, where no
/// other settled one lies. For those it looks at loose objects alone, if there are any.
struct TieSearch : SearchOf<kernel::ClosestHitQueue> {
    static constexpr bool narrows = false;

    TT_DEVICE kernel::Hit run(const Stop& stop) const {
        const bool is_clear = stop.first_mark != none && world.marks != nullptr &&
                              !is_marked(world.marks[stop.first_mark + stop.hit.triangle], stop.hit.where);
        if (is_clear && world.is_flat) return stop.hit;

        const float window = kernel::tie_window(ray.origin, stop.distance);
        const Span around{ray.origin, ray.direction, fmaxf(fminf(stop.distance, stop.rough_distance) - window, 0),
                          fminf(fmaxf(stop.distance, stop.rough_distance) + window, ray.reach)};
        Findings findings{stop.hit, stop.distance, 0};
        findings.gather(world.root, Search::ties, around, is_clear ? Mask::loose : Mask::all,
                        OPTIX_RAY_FLAG_ENFORCE_ANYHIT);
        return findings.hit;
    }

    /// OptiX may offer a triangle twice.
    TT_DEVICE bool has_listed(const kernel::Hit& hit) const {
        const kernel::Hit nearest = Findings::read().hit;
        for (uint32_t i = 0; i < nearest.ties; ++i) {
            if (hit.is_on(queue.ties_of(item())->others[i])) return true;
        }
        return hit.is_on(nearest);
    }

    TT_DEVICE bool offer(const Candidate& candidate) const {
        const Findings so_far = Findings::read();
        const float reach = fminf(so_far.distance + kernel::tie_window(ray.origin, so_far.distance), ray.reach);
        if (!candidate.is_within(reach) || !meets(candidate)) return false;
        kernel::NearestHit nearest{so_far.hit, so_far.distance};
        nearest.offer(ray.origin, candidate.hit, candidate.distance, *queue.ties_of(item()));
        Findings{nearest.hit, nearest.distance, 0}.write();
        return true;
    }
};

struct ShadowSearch : SearchOf<kernel::ShadowQueue> {
    static constexpr bool narrows = true;

    TT_DEVICE kernel::Visibility run() const {
        uint32_t flags = OPTIX_RAY_FLAG_NONE;
        while (true) {
            Findings findings = findings_of({});
            findings.gather(world.root, Search::shadow, whole_ray(), Mask::all,
                            flags | OPTIX_RAY_FLAG_TERMINATE_ON_FIRST_HIT);
            kernel::Visibility visibility = visibility_of(findings);
            if (!optixHitObjectIsHit()) return visibility;
            visibility.block();
            if (flags == OPTIX_RAY_FLAG_ENFORCE_ANYHIT || stop_of(world, scene, ray).stands(scene, ray))
                return visibility;
            flags = OPTIX_RAY_FLAG_ENFORCE_ANYHIT;
        }
    }

    TT_DEVICE bool offer(const Candidate& candidate) const {
        if (!candidate.is_within(ray.reach)) return false;
        const bool is_met = meets(candidate);
        if ((candidate.flags & kernel::ObjectFlags::transparent) == 0) return is_met;
        kernel::Visibility visibility = visibility_of(Findings::read());
        visibility.cross(ray.origin, candidate.hit, candidate.distance, is_met);
        findings_of(visibility).write();
        return false;
    }

private:
    TT_DEVICE static Findings findings_of(const kernel::Visibility& v) { return {v.nearest, v.distance, v.crossings}; }
    TT_DEVICE static kernel::Visibility visibility_of(const Findings& f) { return {f.crossings, f.distance, f.hit}; }
};

}  // namespace tintype::optix
