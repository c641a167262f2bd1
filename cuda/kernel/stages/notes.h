#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/stages/state.h"

// Stages that look on while a pool traces a single path, in slot 0.  See Wavefront::replay.

namespace tintype::kernel {

/// One iteration in the life of a path.
struct PathNote {
    Ray ray;
    Ray shadow_ray;  // if `sent_shadow_ray`
    vec3 throughput;
    bool was_spread;  // the ray set out from a lobe that is not specular
    vec3 position, normal;
    uint32_t object, material;    // `none` unless the ray reached a surface
    vec3 gathered, emitted, lit;  // what was deposited by photons, by shading and by the shadow ray
    bool scattered_in_medium, sent_shadow_ray;
};

struct NotePath {
    enum class Moment : uint8_t { traced, gathered, shaded, lit };

    LaunchParams params;
    Pool pool;
    PathNote* note;
    Moment moment;

    TT_INLINE void operator()(uint32_t /*only*/) const {
        if (moment == Moment::traced) {
            *note = arrival();
        } else if (moment == Moment::gathered) {
            note->gathered = take_deposit();
        } else if (moment == Moment::shaded) {
            note->emitted = take_deposit();
            note->sent_shadow_ray = pool.counters->shadows > 0;
            if (note->sent_shadow_ray) note->shadow_ray = pool.shadows.rays[0];
        } else {
            note->lit = take_deposit();
        }
    }

private:
    TT_INLINE vec3 take_deposit() const {
        const vec3 light(params.results[0].value);
        params.results[0].value = vec4(0);
        return light;
    }

    TT_INLINE PathNote arrival() const {
        const Ray ray = pool.current.rays[0];
        const Path path = pool.current.paths[0];
        const Hit hit = pool.hits[0];
        PathNote found{};
        found.ray = ray;
        found.throughput = path.throughput;
        found.was_spread = path.scatter_pdf > 0 && path.has_heading == 0;
        found.position = ray.origin;
        found.object = found.material = none;

        Surface surface{};
        if (hit.found()) surface = surface_at(params.scene, ray, hit);
        // Shading leaves no trace of where a medium stopped the ray, but the same numbers give the same flight.
        const MediumStack media = params.scene.has_interiors ? pool.current.media[0] : MediumStack{};
        if (const MediumRecord* medium = medium_along(params.scene, media, !hit.found())) {
            const float length = hit.found() ? glm::distance(ray.origin, surface.position) : far_away;
            const vec2 u(params.sampler_for(0).draw(medium_block(path.segments)));
            const FlightSample flight = sample_flight(*medium, length, path.throughput, u);
            found.scattered_in_medium = flight.scattered;
            if (flight.scattered) found.position += flight.distance * ray.direction;
        }
        if (hit.found() && !found.scattered_in_medium) {
            found.position = surface.position;
            found.normal = surface.normal;
            found.object = hit.object;
            found.material = surface.point.object->material;
        }
        return found;
    }
};

}  // namespace tintype::kernel
