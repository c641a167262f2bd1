#pragma once

#include "kernel/stages/path_vertex.h"
#include "kernel/stages/show_backdrop.h"
#include "kernel/staging/open_light.h"

namespace tintype::kernel {

/// What is at stake where the floor has caught a path: the light that its two rays would find if nothing were in their
/// way.
struct Stake {
    vec3 open_light;
    vec3 worth;  // of the floor's light, for each unit of throughput
    OpenFloorSample sample;

    TT_INLINE Stake(const PathVertex& vertex, vec3 position)
        : open_light(open_light_at(vertex.params, position)),
          worth(vertex.params.backdrop.is_alpha() ? vec3(1 / luminance(open_light))
                                                  : vertex.params.backdrop.floor_albedo),
          sample(vertex.params.scene, vertex.params.floor, position,
                 vec3(vertex.draw(light_block(vertex.path.segments))),
                 vec2(vertex.draw(scatter_block(vertex.path.segments)))) {}
};

/// Shows the backdrop where the camera sees the floor, less the share of the floor's light that the subject blocks, and
/// with the light that the subject adds. It is differential rendering (Debevec 1998) within one path: the light that
/// the vertex's two rays would find if nothing were in their way is taken off at once, and each gives back what it does
/// find. A floor that the subject does not affect therefore has no noise.
///
/// An alpha takes the blocked share as it is, and the added light stays radiance. Any other backdrop is multiplied by
/// the ratio of the floor's light to the open floor's.
struct CatchShadows {
    /// Photons are gathered between the two.
    enum class Moment : uint8_t { arrived, shaded };

    LaunchParams params;
    Pool pool;
    Moment moment;

    TT_INLINE void operator()(uint32_t index) const {
        const Hit hit = pool.hits[index];
        if (!hit.found()) return;
        PathVertex vertex{params, pool, index};
        if (moment == Moment::shaded) {
            if (hit.object == params.floor.catcher()) shade(vertex, surface_at(params.scene, vertex.ray, hit));
        } else if (has_left_catcher(vertex.path)) {
            if (is_lamp(vertex, hit)) pool.hits[index].object = Hit::not_reached;  // it is part of the open light
        } else if (hit.object == params.floor.object && sees_backdrop(params.backdrop, vertex.path)) {
            has_alpha() ? catch_grey_part(vertex) : catch_in_ratio(vertex, surface_at(params.scene, vertex.ray, hit));
            pool.current.paths[index] = vertex.path;
        }
    }

private:
    TT_INLINE bool has_alpha() const { return params.backdrop.is_alpha(); }

    TT_INLINE bool is_lamp(const PathVertex& vertex, const Hit& hit) const {
        const MaterialRecord& material = params.scene.materials[params.scene.objects[hit.object].material];
        if (is_black(material.emission.factor)) return false;
        const Surface surface = surface_at(params.scene, vertex.ray, hit, false, false);
        return (material.emits_both_sides || vertex.meets_front(surface)) &&
               luminance(eval_textured(params.scene, material.emission, surface.point)) >
                   params.backdrop.open_light.white;
    }

    /// An alpha has no colour, so the rest of a tinted throughput sees the floor as any other ray does.
    TT_INLINE void catch_grey_part(PathVertex& vertex) const {
        vec3& throughput = vertex.path.throughput;
        const float grey = min_of(throughput), chance = grey / max_of(throughput);
        if (unit_float(hash(hash(0, vertex.ray.origin), vertex.ray.direction)) < chance) {
            throughput = vec3(grey / chance);
            pool.hits[vertex.index].object = params.floor.catcher();
        } else {
            throughput = (throughput - grey) / greater(1e-6f, 1 - chance);
        }
    }

    /// Roulette must not mistake the new scale for a gain or a loss.
    TT_INLINE void catch_in_ratio(PathVertex& vertex, const Surface& surface) const {
        const vec3 scale = backdrop_radiance(params, vertex.ray.direction) /
                           (open_light_at(params, surface.position) * params.backdrop.floor_albedo);
        vertex.path.throughput *= scale;
        vertex.path.eta_squared = shorten(lengthen(vertex.path.eta_squared) / greater(1e-12f, max_of(scale)));
        pool.hits[vertex.index].object = params.floor.catcher();
    }

    TT_INLINE void shade(PathVertex& vertex, const Surface& surface) const {
        Path& path = vertex.path;
        const vec3 albedo = params.backdrop.floor_albedo;
        const auto [open_light, worth, sample] = Stake(vertex, surface.position);
        has_alpha() ? params.uncover(path.slot, path.throughput.x)
                    : params.deposit(path.slot, path.throughput * albedo * open_light);
        if (!params.allows(path.bounces + 1U)) return;

        const vec3 at_stake = path.throughput * worth * sample.radiance();
        has_alpha() ? params.uncover(path.slot, -luminance(at_stake)) : params.deposit(path.slot, -at_stake);

        const vec3 origin = departure_point(surface, true);
        const uint32_t shadow = vertex.send_shadow_ray(origin, sample.light, worth * sample.share, vertex.media());
        if (shadow != none) pool.shadows.loads[shadow].uncovers = has_alpha() ? 1 : 0;

        ++path.bounces;
        path.throughput *= albedo;
        path.covered = 0;
        vertex.turn(sample.pdf, focus_on(params.floor), CausticStep::begun);
        vertex.go_on(origin, BsdfSample{.to_light = sample.direction, .pdf = sample.pdf}, vertex.media());
    }
};

}  // namespace tintype::kernel
