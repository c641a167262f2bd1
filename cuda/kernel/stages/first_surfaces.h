#pragma once

#include "kernel/film/sight.h"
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
        uint32_t taken = samples.are_first ? 0 : film.at<SurfacePixel>(pixel).count;
        if (taken > 0 && film.has(FilmSum::sight)) taken = glm::min(taken, film.at<SightPixel>(pixel).count);
        if (taken + slot % params.batch.sample_count >= samples.most_surfaces) return;
        Path path{};
        path.slot = slot;
        path.throughput = vec3(1);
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
    bool looks_beyond;       // glass and mirrors

    TT_INLINE void operator()(uint32_t index) const {
        const Ray ray = pool.current.rays[index];
        const Path path = pool.current.paths[index];
        if (path.bounces == 0) surfaces[path.slot].object = none;
        if (!pool.hits[index].found()) return;
        const Surface surface = surface_met(params.scene, pool, ray, index);
        params.scene.materials[surface.point.object->material].boundary_only ? look_through(pool, ray, path, surface)
                                                                             : describe(surface, ray, path);
    }

private:
    TT_INLINE void describe(const Surface& surface, const Ray& ray, const Path& path) const {
        const ShadingView view{-ray.direction, params.repair_normals, -1};
        const vec4 u = params.sampler_for(path.slot).draw(light_block(path.segments));
        const ChosenMaterial chosen = choose_material(params.scene, surface, view, u.w);
        const MaterialRecord& material = *chosen.record;
        const TextureValues textures(params.scene, material, surface.point);

        // An unlit surface's colour is its emission, and a denoiser has to see it to keep its detail.
        vec3 albedo = material.unlit ? eval_textured(params.scene, material.emission, surface.point) : vec3(0);
        float sharp_albedo = 0;
        BsdfSample sample;
        Bsdf<>{params.scene, surface, view, chosen, textures}.for_each_layer([&](const auto& layer) {
            albedo += layer.albedo();
            if (!looks_beyond || !layer.is_sharp()) return;
            sharp_albedo += mean_of(layer.albedo());
            layer.offer_sample(vec3(u), sample);
        });
        albedo = {saturate(albedo.x), saturate(albedo.y), saturate(albedo.z)};
        const CameraRecord& camera = params.camera_for(path.slot);
        vec3 normal = eval_relief(textures, material.relief, surface);
        normal = camera.to_camera_space(glm::dot(normal, view.to_viewer) < 0 ? -normal : normal);

        FirstSurface& found = surfaces[path.slot];
        if (path.bounces == 0) {
            found = {albedo, normal, camera.to_camera_space(surface.position - camera.eye),
                     static_cast<uint32_t>(surface.point.object - params.scene.objects),
                     surface.point.object->material};
        }
        found.seen_albedo = path.throughput * albedo;
        found.seen_normal = normal;
        if (sharp_albedo > 0.8f * mean_of(albedo)) look_beyond(surface, sample, path);
    }

    TT_INLINE void look_beyond(const Surface& surface, const BsdfSample& sample, Path path) const {
        constexpr uint32_t most_bounces = 8;
        if (is_black(sample.weight) || ++path.bounces > most_bounces) return;
        path.throughput *= glm::min(sample.weight * square(sample.eta), 1.0f);
        look_through(pool, Ray{.reach = far_away, .direction = sample.to_light}, path, surface);
    }
};

}  // namespace tintype::kernel
