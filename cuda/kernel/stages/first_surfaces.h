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
        const uint32_t pixel = samples.batch.at(slot / params.batch.sample_count).pixel;
        const uint32_t taken = samples.are_first ? 0 : film.at<SurfacePixel>(pixel).count;
        if (taken + slot % params.batch.sample_count >= samples.most_surfaces) return;
        Path path{};
        path.slot = slot;
        pool.next.media[pool.push_survivor(first_ray(params, slot), path)] = {};
    }
};

/// Sends a camera ray on through a surface that only separates two media.
TT_INLINE void look_through(const Pool& pool, Ray ray, Path path, const Surface& surface) {
    if (++path.segments >= Path::max_segments) return;
    ray.origin = departure_point(surface, glm::dot(ray.direction, surface.normal) > 0);
    pool.next.media[pool.push_survivor(ray, path)] = {};
}

struct RecordFirstSurfaces {
    LaunchParams params;
    Pool pool;
    FirstSurface* surfaces;  // by slot

    TT_INLINE void operator()(uint32_t index) const {
        const Ray ray = pool.current.rays[index];
        const Path path = pool.current.paths[index];
        const Hit hit = pool.hits[index];
        surfaces[path.slot].object = none;
        if (!hit.found()) return;
        const Surface surface = surface_met(params.scene, pool, ray, index);
        if (!params.scene.materials[surface.point.object->material].boundary_only) {
            const float u = params.sampler_for(path.slot).draw(light_block(path.segments)).w;
            surfaces[path.slot] =
                describe(surface, {-ray.direction, params.repair_normals, -1}, params.camera_for(path.slot), u);
        } else {
            look_through(pool, ray, path, surface);
        }
    }

private:
    TT_INLINE FirstSurface describe(const Surface& surface, const ShadingView& view, const CameraRecord& camera,
                                    float u) const {
        const ChosenMaterial chosen = choose_material(params.scene, surface, view, u);
        const MaterialRecord& material = *chosen.record;
        const TextureValues textures(params.scene, material, surface.point);
        // An unlit surface's colour is its emission, and a denoiser has to see it to keep its detail.
        vec3 albedo = material.unlit ? eval_textured(params.scene, material.emission, surface.point) : vec3(0);
        albedo += Bsdf<>{params.scene, surface, view, chosen, textures}.albedo();
        const vec3 normal = eval_relief(textures, material.relief, surface);
        return {{saturate(albedo.x), saturate(albedo.y), saturate(albedo.z)},
                camera.to_camera_space(glm::dot(normal, view.to_viewer) < 0 ? -normal : normal),
                camera.to_camera_space(surface.position - camera.eye),
                static_cast<uint32_t>(surface.point.object - params.scene.objects),
                surface.point.object->material};
    }
};

}  // namespace tintype::kernel
