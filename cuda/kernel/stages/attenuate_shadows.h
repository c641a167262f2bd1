#pragma once

#include "kernel/geometry/hit_filter.h"
#include "kernel/materials/bsdf.h"
#include "kernel/stages/resolve_ties.h"

namespace tintype::kernel {

/// Takes a shadow ray that crosses panes, media or flat glass past its nearest hit, and dims its light on the way. It
/// deposits what is left if that was the last, and otherwise queues the ray to be traced again from there.
struct AttenuateShadows {
    LaunchParams params;
    Pool pool;

    TT_INLINE void operator()(uint32_t place) const {
        const SceneView& scene = params.scene;
        const uint32_t index = pool.shadows.attenuated[place];
        const Hit hit = pool.hits[index];
        if (hit.object == Hit::not_reached) return queue_again(index);
        Shadow shadow{pool.shadows.rays[index], pool.shadows.loads[index],
                      scene.has_interiors ? pool.shadows.media[index] : MediumStack{}};
        auto& [ray, load, media] = shadow;

        if (hit.found()) {
            cross(shadow, index);
            if (is_black(load.radiance)) return;
            if (ray.crossings > 0 && ray.reach > 0) {
                pool.shadows.rays[index] = ray;
                pool.shadows.loads[index] = load;
                if (scene.has_interiors) pool.shadows.media[index] = media;
                return queue_again(index);
            }
        }
        if (ray.through_glass && !pool.shadows.headings[index].is_resumed_by(ray.direction)) return;
        if (const MediumRecord* medium = medium_along(scene, media, ray.target == ShadowTarget::distant)) {
            load.radiance *= transmittance(*medium, ray.reach);
        }
        if (load.uncovers != 0) pool.shadows.loads[index] = load;  // for SortLight
        load.deliver(params);
    }

private:
    struct Shadow {
        Ray ray;
        ShadowLoad load;
        MediumStack media;
    };

    TT_INLINE void queue_again(uint32_t index) const {
        pool.shadows.still_attenuated[increment(&pool.counters->still_attenuated)] = index;
    }

    /// Moves the ray to the far side of the surface that it has hit.
    TT_INLINE void cross(Shadow& shadow, uint32_t index) const {
        const SceneView& scene = params.scene;
        auto& [ray, load, media] = shadow;
        const ObjectRecord& object = scene.objects[pool.hits[index].object];
        const MaterialRecord& material = scene.materials[object.material];
        // On the way of any other ray, what is not transparent is a cut-out that it has already been lucky with.
        if (ray.through_glass && !material.transparent && !object.is_flat_glass) {
            load.radiance = vec3(0);
            return;
        }
        const Surface surface = surface_met(scene, pool, ray, index);
        if (const MediumRecord* medium = medium_along(scene, media, false)) {
            load.radiance *= transmittance(*medium, glm::distance(ray.origin, surface.position));
        }

        const bool from_front = glm::dot(ray.direction, surface.normal) <= 0;
        const MediumStack beyond = scene.has_interiors ? media_beyond(pool, index, media, object, from_front) : media;
        const Surroundings around = surroundings_of(scene, object, from_front ? media : beyond);
        if (material.transparent || ray.through_glass) {
            const BsdfSample passage = pass(ray, surface, around, pool.hits[index].object);
            load.radiance *= passage.weight;
            if (!material.transparent) {
                pool.shadows.headings[index] = pool.shadows.headings[index].refracted(ray.direction, passage.eta);
                ray.direction = passage.to_light;
            }
            if (ray.crossings != Ray::uncounted) --ray.crossings;
        }
        if (material.transparent || ray.through_glass || pool.hits[index].ties != 0) media = beyond;
        move_shadow_ray(ray, departure_point(surface, !from_front));
    }

    /// Straight through a pane or a boundary, or else refracted by glass.
    TT_INLINE BsdfSample pass(Ray& ray, const Surface& surface, Surroundings around, uint32_t object) const {
        const MaterialRecord& material = params.scene.materials[surface.point.object->material];
        if (material.boundary_only || around.hide_it) return {.to_light = ray.direction, .weight = vec3(1)};
        if (!material.free_panes && !params.allows(++ray.bounces)) return {};

        const ShadingView view{-ray.direction, params.repair_normals, -1, around.ior};
        const ChosenMaterial chosen = choose_material(params.scene, surface, view, hashed_chance(ray, object, none));
        const TextureValues textures(params.scene, *chosen.record, surface.point);
        const Bsdf<> bsdf{params.scene, surface, view, chosen, textures};
        return material.transparent ? BsdfSample{.weight = bsdf.transparency()} : bsdf.refraction();
    }
};

/// Makes the rays that AttenuateShadows has queued again the next to be traced.
struct PlanAttenuation {
    Counters* counters;

    TT_INLINE void operator()(uint32_t /*only*/) const {
        counters->attenuated = counters->still_attenuated;
        counters->still_attenuated = counters->attenuated_fetched = counters->tied = 0;
    }
};

}  // namespace tintype::kernel
