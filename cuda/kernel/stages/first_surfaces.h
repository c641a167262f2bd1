#pragma once

#include "kernel/film/surface.h"
#include "kernel/materials/bsdf.h"
#include "kernel/stages/generate.h"
#include "kernel/stages/resolve_ties.h"

// The surface layers trace the camera rays a second time. So a path carries nothing for them, and they can start and
// stop at any time.

namespace tintype::kernel {

/// Queues the camera ray of each fresh slot, unless its pixel will have all the samples that it takes.
struct GenerateSurfaceRays {
    LaunchParams params;
    Pool pool;
    FilmView film;
    BatchSamples samples;

    TT_INLINE void operator()(uint32_t fresh_index) const {
        const uint32_t slot = pool.counters->fresh_slot(fresh_index);
        const Sampler sampler = params.sampler_for(slot);
        const uint32_t taken = samples.are_first ? 0 : film.at<SurfacePixel>(sampler.pixel).count;
        if (taken + slot % params.batch.sample_count >= samples.most_surfaces) return;
        Path path{};
        path.slot = slot;
        pool.next.media[pool.push_survivor(first_ray(params, sampler), path)] = {};
    }
};

struct RecordFirstSurfaces {
    LaunchParams params;
    Pool pool;
    FirstSurface* surfaces;  // by slot

    TT_INLINE void operator()(uint32_t index) const {
        Ray ray = pool.current.rays[index];
        Path path = pool.current.paths[index];
        const Hit hit = pool.hits[index];
        surfaces[path.slot].found = false;
        if (!hit.found()) return;
        const Surface surface = surface_met(params.scene, pool, ray, index);
        if (!params.scene.materials[surface.point.object->material].boundary_only) {
            const float u = params.sampler_for(path.slot).draw(light_block(path.segments)).w;
            surfaces[path.slot] = describe(surface, {-ray.direction, params.repair_normals, -1}, u);
        } else if (++path.segments < Path::max_segments) {
            ray.origin = departure_point(surface, glm::dot(ray.direction, surface.normal) > 0);
            pool.next.media[pool.push_survivor(ray, path)] = {};
        }
    }

private:
    TT_INLINE FirstSurface describe(const Surface& surface, const ShadingView& view, float u) const {
        const ChosenMaterial chosen = choose_material(params.scene, surface, view, u);
        const MaterialRecord& material = *chosen.record;
        const TextureValues textures(params.scene, material, surface.point);
        // An unlit surface's colour is its emission, and a denoiser has to see it to keep its detail.
        vec3 albedo = material.unlit ? eval_textured(params.scene, material.emission, surface.point) : vec3(0);
        albedo += Bsdf<>{params.scene, surface, view, chosen, textures}.albedo();
        const vec3 normal = eval_relief(textures, material.relief, surface);
        return {{saturate(albedo.x), saturate(albedo.y), saturate(albedo.z)},
                in_camera_space(glm::dot(normal, view.to_viewer) < 0 ? -normal : normal),
                in_camera_space(surface.position - params.camera.eye),
                true};
    }

    TT_INLINE vec3 in_camera_space(vec3 v) const {
        return {glm::dot(v, params.camera.right), glm::dot(v, params.camera.up), glm::dot(v, params.camera.forward)};
    }
};

}  // namespace tintype::kernel
