#pragma once

#include "kernel/scattering/material.h"
#include "kernel/stages/film.h"
#include "kernel/stages/generate.h"

namespace tintype::kernel {

/// Traces a pixel's camera rays a second time, and sums what they meet first. That keeps the layers out of the
/// wavefront: a path has no room for them, a batch needs no memory for them, and they can start and stop at any time.
template <class Tracer>
struct GatherSurfaces {
    Job job;
    Tracer tracer;
    SurfaceTarget target;

    TT_INLINE void operator()(uint32_t index) const {
        SurfacePixel& stored = target.film[job.batch.at(index).pixel];
        if (!target.replace && stored.count >= target.most_samples) return;
        SurfacePixel pixel = target.replace ? SurfacePixel{} : stored;
        for (uint32_t i = 0; i < job.batch.sample_count && pixel.count < target.most_samples; ++i, ++pixel.count) {
            follow(job.sampler_for(index * job.batch.sample_count + i), pixel);
        }
        stored = pixel;
    }

private:
    TT_INLINE void follow(const Sampler& sampler, SurfacePixel& pixel) const {
        Ray ray = first_ray(job, sampler);
        for (uint32_t segment = 0; segment < Path::max_segments; ++segment) {
            const Hit hit = tracer.closest_hit(job.scene, ray);
            if (!hit.found()) return;
            const Surface surface = surface_at(job.scene, ray, hit);
            if (!job.scene.materials[surface.point.object->material].boundary_only) {
                add(surface, {-ray.direction, job.repair_normals, -1}, sampler.draw(light_block(segment)).w, pixel);
                return;
            }
            ray.origin = departure_point(surface, glm::dot(ray.direction, surface.normal) > 0);
        }
    }

    TT_INLINE void add(const Surface& surface, const Sight& sight, float u, SurfacePixel& pixel) const {
        const ChosenMaterial chosen = choose_material(job.scene, surface, sight, u);
        const MaterialRecord& material = *chosen.record;
        const TextureValues textures(job.scene, material, surface.point);

        // An unlit surface's colour is its emission, and a denoiser has to see it to keep its detail.
        vec3 albedo = material.unlit ? eval_textured(job.scene, material.emission, surface.point) : vec3(0);
        const auto add_layer = [&](const Layer& layer) { albedo += layer.albedo; };
        for_each_layer(job.scene, surface, sight, chosen, textures, add_layer);
        const vec3 normal = eval_relief(textures, material.relief, surface);

        pixel.albedo += glm::dvec3(saturate(albedo.x), saturate(albedo.y), saturate(albedo.z));
        pixel.normal += in_camera_space(glm::dot(normal, sight.to_viewer) < 0 ? -normal : normal);
        pixel.position += in_camera_space(surface.position - job.camera.eye);
        ++pixel.hits;
    }

    TT_INLINE glm::dvec3 in_camera_space(vec3 v) const {
        return {glm::dot(v, job.camera.right), glm::dot(v, job.camera.up), glm::dot(v, job.camera.forward)};
    }
};

}  // namespace tintype::kernel
