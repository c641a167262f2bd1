#pragma once

#include "kernel/stages/path_vertex.h"
#include "kernel/stages/roulette.h"

namespace tintype::kernel {

/// Takes the paths that are in a medium along their rays. One that reaches the end is left, dimmed, to the miss or the
/// surface stage. One that scatters or is absorbed on the way loses its hit.
struct ShadeMedia {
    LaunchParams params;
    Pool pool;

    TT_INLINE void operator()(uint32_t index) const {
        const MediumStack media = pool.current.media[index];
        if (media.medium(params.scene) == none) return;
        const Hit hit = pool.hits[index];
        const MediumRecord* medium = medium_along(params.scene, media, !hit.found());
        if (medium == nullptr) return;

        PathVertex vertex{params, pool, index};
        const float length = hit.found()
                                 ? glm::distance(vertex.ray.origin, surface_at(params.scene, vertex.ray, hit).position)
                                 : far_away;
        const FlightSample flight = sample_flight(*medium, length, vertex.path.throughput,
                                                  vec2(vertex.draw(medium_block(vertex.path.segments))));
        vertex.path.throughput *= flight.weight;
        const bool is_absorbed = is_black(vertex.path.throughput);
        if (!flight.scattered && !is_absorbed) {
            pool.current.paths[index].throughput = vertex.path.throughput;
            return;
        }
        pool.hits[index].object = Hit::not_reached;
        if (!is_absorbed && params.allows(vertex.path.bounces + 1U)) {
            scatter(vertex, *medium, vertex.ray.origin + flight.distance * vertex.ray.direction);
        }
    }

private:
    TT_INLINE void scatter(PathVertex& vertex, const MediumRecord& medium, vec3 position) const {
        const uint32_t segment = vertex.path.segments;
        const LightSample light =
            sample_lights(params.scene, {position, vec3(0)}, vec3(vertex.draw(light_block(segment))));
        const float phase = pdf_phase(medium.anisotropy, glm::dot(vertex.ray.direction, light.to_light));
        vertex.send_shadow_ray(position, light, vec3(phase * (light.pdf > 0 ? mis_weight(light.pdf, phase) : 1)),
                               vertex.media());

        const vec4 u = vertex.draw(scatter_block(segment));
        const vec3 local = sample_phase(medium.anisotropy, vec2(u));
        const BsdfSample sample{glm::normalize(frame_about(vertex.ray.direction).to_world(local)), vec3(1),
                                pdf_phase(medium.anisotropy, local.z)};
        ++vertex.path.bounces;
        vertex.turn(sample.pdf, {pack_coarsely(vec3(0))}, CausticStep::outside);
        vertex.weigh_by(sample);
        vertex.bounce(position, vertex.media(), sample, survival_in_medium(vertex.path), u.w);
    }
};

}  // namespace tintype::kernel
