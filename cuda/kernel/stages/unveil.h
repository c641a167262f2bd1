#pragma once

#include "kernel/geometry/hit_filter.h"
#include "kernel/scattering/material.h"
#include "kernel/stages/state.h"

namespace tintype::kernel {

/// Follows a shadow ray through panes and media, a surface at a time, and deposits what is left of its light.
template <class Tracer>
struct UnveilShadows {
    static constexpr Phase phase = Phase::shadow;

    Job job;
    Pool pool;
    Tracer tracer;

    TT_INLINE void operator()(uint32_t veiled_index) const {
        const uint32_t index = pool.shadows.veiled[veiled_index];
        const ShadowLoad load = pool.shadows.loads[index];
        const vec3 passed =
            follow(pool.shadows.rays[index], job.scene.has_media ? pool.shadows.media[index] : MediumStack{});
        if (!is_black(passed)) job.deposit(load.slot, load.radiance * passed);
    }

private:
    TT_INLINE vec3 follow(Ray ray, MediumStack media) const {
        const SceneView& scene = job.scene;
        const vec3 end = ray.origin + ray.reach * ray.direction;
        const bool has_veils = (scene.primitive_flags & Primitive::veil) != 0;
        vec3 passed(1);
        for (uint32_t segment = 0; segment < Path::max_segments && !is_black(passed); ++segment) {
            const Hit hit = has_veils ? tracer.closest_hit(scene, ray) : Hit{};
            Surface surface;
            if (hit.found()) surface = surface_at(scene, ray, hit);
            if (const MediumRecord* medium = medium_along(scene, media, !hit.found() && ray.reach >= far_away)) {
                const float length = hit.found() ? glm::distance(ray.origin, surface.position) : ray.reach;
                passed *= transmittance(*medium, length);
            }
            if (!hit.found()) return passed;

            const ObjectRecord& object = *surface.point.object;
            const MaterialRecord& material = scene.materials[object.material];
            if (material.veil && !material.boundary_only) {
                if (++ray.bounces > job.max_bounces) break;
                passed *= through_pane(surface, ray, hit.object);
            }
            const bool to_front = glm::dot(ray.direction, surface.normal) > 0;
            // Anything else is a cut-out that this ray has already been lucky with.
            if (material.veil) media = media_after(media, object, !to_front, to_front);
            ray.origin = departure_point(surface, to_front);
            if (ray.reach < far_away) {
                ray.reach = glm::distance(ray.origin, end);
                if (glm::dot(end - ray.origin, ray.direction) <= 0) return passed;
                ray.direction = normalize_or(end - ray.origin, ray.direction);
            }
        }
        return vec3(0);
    }

    TT_INLINE vec3 through_pane(const Surface& surface, const Ray& ray, uint32_t object) const {
        const Sight sight{-ray.direction, job.repair_normals, -1};
        const ChosenMaterial chosen = choose_material(job.scene, surface, sight, hashed_chance(ray, object, none));
        if (ray.to_point && chosen.record->stops_point_lights) return vec3(0);
        vec3 passed(0);
        const auto add_panes = [&](const Layer& layer) {
            if (is_pane(layer.lobe)) passed += layer.lobe.color;
        };
        for_each_layer(job.scene, surface, sight, chosen, TextureValues(job.scene, *chosen.record, surface.point),
                       add_panes);
        return passed;
    }
};

}  // namespace tintype::kernel
