#pragma once

#include "kernel/lights/lights.h"
#include "kernel/materials/layer.h"
#include "kernel/stages/resolve_ties.h"

namespace tintype::kernel {

/// What a ray does at the face of a solid that another hides. Shadow rays stop there, so it counts as a sharp lobe.
TT_INLINE BsdfSample through_hidden_face(const Ray& ray) {
    return {.to_light = ray.direction, .weight = vec3(1), .transmitted = true, .sharp = true};
}

/// A path at the end of its ray, on a surface or in a medium, and the two ways in which it sends rays on from there.
/// Each of those returns the new ray's index, or `none` if there is no ray.
struct PathVertex {
    const LaunchParams& params;
    const Pool& pool;
    uint32_t index;
    Loaded<Ray> ray = pool.current.rays[index];
    Path path = pool.current.paths[index];

    // These two read the pool again, to spare registers.

    /// That the ray came through.
    TT_INLINE MediumStack media() const {
        return params.scene.has_interiors ? pool.current.media[index] : MediumStack{};
    }

    TT_INLINE bool meets_front(const Surface& surface) const {
        return glm::dot(pool.current.rays[index].direction, surface.normal) <= 0;
    }

    TT_INLINE vec3 normal_seen(const Surface& surface) const {
        return surface.smooth_normal * (meets_front(surface) ? 1.0f : -1.0f);
    }

    /// Of a ray that leaves the surface on that side.
    TT_INLINE MediumStack media_leaving(const Surface& surface, bool to_front) const {
        if (!params.scene.has_interiors) return {};
        const ObjectRecord& object = *surface.point.object;
        if (to_front == meets_front(surface)) return media_after(media(), object, to_front, to_front);
        return media_beyond(pool, index, media(), object, !to_front);
    }

    TT_INLINE Surroundings surroundings(const Surface& surface) const {
        if (!params.scene.has_interiors) return {};
        return surroundings_of(params.scene, *surface.point.object, media_leaving(surface, true));
    }

    /// With repair, a reflection starts on the viewer's side even if it dips below a facet, so it cannot leak.
    TT_INLINE bool leaves_front(const Surface& surface, vec3 direction, bool transmitted) const {
        return params.repair_normals ? meets_front(surface) != transmitted : glm::dot(direction, surface.normal) > 0;
    }

    /// Whether the sample is a refraction that a shadow ray to a distant light would take too.
    TT_INLINE bool is_through_flat_glass(const Surface& surface, const BsdfSample& sample) const {
        return params.lights_through_glass && surface.point.object->is_flat_glass && sample.transmitted &&
               sample.pdf == 0;
    }

    /// Whether flat glass has given the ray the direction that it had before.
    TT_INLINE bool has_resumed_heading() const {
        return path.has_heading != 0 && pool.current.headings[index].is_resumed_by(ray.direction);
    }

    TT_INLINE vec4 draw(uint32_t block) const { return params.sampler_for(path.slot).draw(block); }

    /// `scattered` is the share of the light's radiance that goes back along the path.
    TT_INLINE uint32_t send_shadow_ray(vec3 origin, const LightSample& light, vec3 scattered,
                                       MediumStack around) const {
        const vec3 radiance = path.throughput * scattered * light.weight;
        if (is_black(radiance)) return none;
        float reach = params.lighting_reach;
        vec3 direction = light.to_light;
        if (!light.distant) {
            reach = glm::distance(origin, light.end);
            if (reach > 1e-15f) direction = (light.end - origin) * (1 / reach);
        }
        const uint32_t target = light.distant    ? ShadowTarget::distant
                                : light.pdf == 0 ? ShadowTarget::point
                                                 : ShadowTarget::surface;
        const bool in_medium = params.scene.has_media && around.medium(params.scene) != none;
        const uint32_t place = increment(&pool.counters->shadows);
        pool.shadows.rays[place] = {.origin = origin,
                                    .reach = reach,
                                    .direction = direction,
                                    .for_light = true,
                                    .target = target,
                                    .in_medium = in_medium,
                                    .bounces = path.bounces + 1U};
        pool.shadows.loads[place] = {radiance, path.slot, light.group};
        if (params.scene.has_interiors) pool.shadows.media[place] = around;
        return place;
    }

    /// Records a change of direction, for weighing the light that the path finds next.
    TT_INLINE void turn(float pdf, LightFocus focus, uint32_t caustic_step) {
        path.travelled = 0;
        path.scatter_pdf = pdf;
        path.focus_axis = focus.axis;
        path.focus_level = focus.level;
        path.caustic = caustic_step;
        path.has_heading = 0;
        if (pdf > 0) path.diffused = 1;
    }

    TT_INLINE void weigh_by(const BsdfSample& sample) {
        path.throughput *= sample.weight;
        path.eta_squared = shorten(lengthen(path.eta_squared) * square(sample.eta));
        path.covered = 1;
    }

    /// Sends the path on if it survives Russian roulette, which `u` decides.
    TT_INLINE uint32_t bounce(vec3 origin, MediumStack around, const BsdfSample& sample, float survival, float u) {
        if (!is_finite(path.throughput.x + path.throughput.y + path.throughput.z)) {
            params.deposit(path.slot, path.throughput);  // so that the film rejects the sample and counts it
            return none;
        }
        if (u >= survival) return none;
        path.throughput *= 1 / survival;
        return go_on(origin, sample, around);
    }

    /// Goes straight on through a surface that does nothing to light.
    TT_INLINE void pass(const Surface& surface) {
        path.travelled += glm::distance(ray.origin, surface.position);
        const bool to_front = !meets_front(surface);
        go_on(departure_point(surface, to_front), BsdfSample{.to_light = ray.direction, .straight = true},
              media_leaving(surface, to_front));
    }

    TT_INLINE uint32_t go_on(vec3 origin, const BsdfSample& sample, MediumStack around) {
        if (++path.segments >= Path::max_segments) return none;
        const Ray next{.origin = origin,
                       .reach = path.diffused != 0 ? params.lighting_reach : far_away,
                       .direction = sample.to_light,
                       .from_camera = sample.straight && ray.from_camera,
                       .for_light = path.diffused};
        const uint32_t place = pool.push_survivor(next, path);
        if (params.scene.has_interiors) pool.next.media[place] = around;
        if (path.has_heading != 0) {
            const bool had_one = pool.current.paths[index].has_heading != 0;
            pool.next.headings[place] =
                (had_one ? pool.current.headings[index] : Heading{}).refracted(ray.direction, sample.eta);
        }
        return place;
    }

    /// Returns the only colour channel that the path carries from now on.
    TT_INLINE int keep_one_channel(float u) {
        if (path.channel == 0) {
            const auto channel = static_cast<uint32_t>(3 * u);
            path.channel = channel + 1;
            path.throughput *= vec3(channel == 0 ? 3 : 0, channel == 1 ? 3 : 0, channel == 2 ? 3 : 0);
        }
        return static_cast<int>(path.channel) - 1;
    }
};

}  // namespace tintype::kernel
