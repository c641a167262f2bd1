#pragma once

#include "kernel/geometry/hit_filter.h"
#include "kernel/materials/bsdf.h"
#include "kernel/stages/state.h"

namespace tintype::kernel {

/// Takes a shadow ray that crosses panes or media past its nearest hit, and dims its light on the way. It deposits what
/// is left if that was the last, and otherwise queues the ray to be traced again from there.
struct AttenuateShadows {
    LaunchParams params;
    Pool pool;

    TT_INLINE void operator()(uint32_t place) const {
        const SceneView& scene = params.scene;
        const uint32_t index = pool.shadows.attenuated[place];
        Shadow shadow{pool.shadows.rays[index], pool.shadows.loads[index],
                      scene.has_media ? pool.shadows.media[index] : MediumStack{}};
        auto& [ray, load, media] = shadow;

        if (pool.hits[index].found()) {
            cross(shadow, pool.hits[index]);
            if (is_black(load.radiance)) return;
            if (ray.crossings > 0) return queue_again(shadow, index);
        }
        if (const MediumRecord* medium = medium_along(scene, media, ray.reach >= far_away)) {
            load.radiance *= transmittance(*medium, ray.reach);
        }
        params.deposit(load.slot, load.radiance);
    }

private:
    struct Shadow {
        Ray ray;
        ShadowLoad load;
        MediumStack media;
    };

    /// Moves the ray to the far side of the surface that it has hit.
    TT_INLINE void cross(Shadow& shadow, Hit hit) const {
        const SceneView& scene = params.scene;
        auto& [ray, load, media] = shadow;
        const Surface surface = surface_at(scene, ray, hit);
        if (const MediumRecord* medium = medium_along(scene, media, false)) {
            load.radiance *= transmittance(*medium, glm::distance(ray.origin, surface.position));
        }

        // What is not transparent is a cut-out that this ray has already been lucky with.
        const ObjectRecord& object = *surface.point.object;
        const MaterialRecord& material = scene.materials[object.material];
        const bool to_front = glm::dot(ray.direction, surface.normal) > 0;
        if (material.transparent && !material.boundary_only) {
            const bool may_pass = material.free_panes || params.allows(++ray.bounces);
            load.radiance *= may_pass ? through_pane(surface, ray, hit.object) : vec3(0);
        }
        if (material.transparent) {
            --ray.crossings;
            if (scene.has_media) media = media_after(media, object, !to_front, to_front);
        }

        const vec3 end = ray.origin + ray.reach * ray.direction;
        ray.origin = departure_point(surface, to_front);
        if (ray.reach >= far_away) return;
        if (glm::dot(end - ray.origin, ray.direction) > 0) {
            ray.reach = glm::distance(ray.origin, end);
            ray.direction = normalize_or(end - ray.origin, ray.direction);
        } else {
            ray.reach = 0;
            ray.crossings = 0;
        }
    }

    TT_INLINE void queue_again(const Shadow& shadow, uint32_t index) const {
        pool.shadows.rays[index] = shadow.ray;
        pool.shadows.loads[index] = shadow.load;
        if (params.scene.has_media) pool.shadows.media[index] = shadow.media;
        pool.shadows.still_attenuated[increment(&pool.counters->still_attenuated)] = index;
    }

    TT_INLINE vec3 through_pane(const Surface& surface, const Ray& ray, uint32_t object) const {
        const ShadingView view{-ray.direction, params.repair_normals, -1};
        const ChosenMaterial chosen = choose_material(params.scene, surface, view, hashed_chance(ray, object, none));
        const TextureValues textures(params.scene, *chosen.record, surface.point);
        return Bsdf<>{params.scene, surface, view, chosen, textures}.transparency();
    }
};

/// Makes the rays that AttenuateShadows has queued again the next to be traced.
struct PlanAttenuation {
    Counters* counters;

    TT_INLINE void operator()(uint32_t /*only*/) const {
        counters->attenuated = counters->still_attenuated;
        counters->still_attenuated = counters->attenuated_fetched = 0;
    }
};

}  // namespace tintype::kernel
