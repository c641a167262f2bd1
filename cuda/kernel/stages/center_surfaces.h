#pragma once

#include "kernel/film/center.h"
#include "kernel/stages/first_surfaces.h"

// Some layers cannot be averaged, and describe the one surface that is seen at each pixel's centre. A batch for them
// has one slot a pixel.

namespace tintype::kernel {

struct GenerateCenterRays {
    LaunchParams params;
    Pool pool;

    TT_INLINE void operator()(uint32_t fresh_index) const {
        Path path{};
        path.slot = pool.counters->fresh_slot(fresh_index);
        const uint32_t pixel = params.batch.at(path.slot).pixel;
        const vec2 corner(pixel % params.resolution.x, pixel / params.resolution.x);
        Ray ray = camera_ray(params.camera_for(path.slot), (corner + 0.5f) / vec2(params.resolution), vec2(0));
        ray.takes_no_chances = true;
        pool.next.media[pool.push_survivor(ray, path)] = {};
    }
};

/// The square root of alpha, for the lowest lobe that has microfacets, so a varnish does not count. Without one it
/// is 1.
TT_INLINE float base_roughness(const SceneView& scene, const MaterialRecord& material, const TextureValues& textures) {
    float alpha = 1;
    for (uint32_t i = 0; i < material.lobe_count; ++i) {
        const LobeRecord& lobe = scene.lobes[material.first_lobe + i];
        const LobeModel& model = lobe.header.model;
        const bool has_facets = ask_lobe(model.kind, [](auto kind) { return decltype(kind)::type::can_be_specular; });
        if (has_facets && textures.number(lobe.weight) > 0)
            alpha = alpha_from(textures.number(lobe.roughness), model.roughness_scale);
    }
    return sqrtf(alpha);
}

/// Writes straight to the film, which has zeros where nothing is seen.
struct RecordCenters {
    LaunchParams params;
    Pool pool;
    FilmView film;
    CenterPoint* points;  // by slot; null unless motion is wanted

    TT_INLINE void operator()(uint32_t index) const {
        const Ray ray = pool.current.rays[index];
        const Path path = pool.current.paths[index];
        const Hit hit = pool.hits[index];
        if (!hit.found()) {
            if (points != nullptr) points[path.slot] = {hit, ray.direction};
            return;
        }
        const Surface surface = surface_met(params.scene, pool, ray, index);
        const uint32_t material = surface.point.object->material;
        if (params.scene.materials[material].boundary_only) return look_through(pool, ray, path, surface);
        if (points != nullptr) points[path.slot] = {hit, surface.position};

        const uint32_t pixel = params.batch.first_pixel + path.slot;
        store(film, FilmSum::depth, pixel, params.camera_for(path.slot).depth_of(surface.position));
        store(film, FilmSum::object, pixel, static_cast<float>(hit.object + 1));
        store(film, FilmSum::material, pixel, static_cast<float>(material + 1));
        store(film, FilmSum::uv, pixel, surface.point.uv);
        if (film.has(FilmSum::world_normal) || film.has(FilmSum::roughness)) record_shading(surface, ray, pixel);
    }

private:
    TT_INLINE void record_shading(const Surface& surface, const Ray& ray, uint32_t pixel) const {
        const ShadingView view{-ray.direction, params.repair_normals, -1};
        const MaterialRecord& material = *choose_material(params.scene, surface, view, below_one / 2).record;
        const TextureValues textures(params.scene, material, surface.point);
        const vec3 normal = eval_relief(textures, material.relief, surface);
        store(film, FilmSum::world_normal, pixel, glm::dot(surface.normal, view.to_viewer) < 0 ? -normal : normal);
        store(film, FilmSum::roughness, pixel, base_roughness(params.scene, material, textures));
    }
};

}  // namespace tintype::kernel
