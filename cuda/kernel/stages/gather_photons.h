#pragma once

#include "kernel/caustics/landing.h"
#include "kernel/caustics/scattering.h"
#include "kernel/stages/light_trail.h"
#include "kernel/stages/path_vertex.h"

namespace tintype::kernel {

/// Whether the path has reached a surface where photons may land, and may still bounce there.
TT_INLINE bool is_gathering(const LaunchParams& params, const Pool& pool, uint32_t index) {
    const Hit hit = pool.hits[index];
    return hit.found() && params.scene.materials[params.scene.objects[hit.object].material].gathers &&
           params.allows(pool.current.paths[index].bounces + 1U);
}

/// What `question` answers for the surface's BSDF, or black if the surface is hidden.
template <class Question>
TT_INLINE vec3 ask_material(const PathVertex& vertex, const Surface& surface, float u, const Question& question) {
    const SceneView& scene = vertex.params.scene;
    const Surroundings around = vertex.surroundings(surface);
    if (around.hide_it) return vec3(0);
    const ShadingView view{-vertex.ray.direction, vertex.params.repair_normals,
                           static_cast<int>(vertex.path.channel) - 1, around.ior};
    const ChosenMaterial chosen = choose_material(scene, surface, view, u);
    const TextureValues textures(scene, *chosen.record, surface.point);
    return question(Bsdf<>{scene, surface, view, chosen, textures});
}

/// The shadow rays to photons are traced before surfaces are shaded, while those from media are still waiting. They
/// therefore have a queue of their own, in the memory of the lifts, which are not wanted yet.
inline Pool with_photon_shadows(Pool pool) {
    static_assert(sizeof(ShadowLoad) == sizeof(LiftedRays));
    pool.shadows = {.rays = pool.lifts.rays, .loads = reinterpret_cast<ShadowLoad*>(pool.lifts.users)};
    return pool;
}

/// Lights a path's vertex with the photons around it. One of them, chosen by its power, stands for them all, so the
/// material is evaluated once. A short shadow ray to a point on its way keeps light from coming through a wall.
struct GatherPhotons {
    LaunchParams params;
    Pool pool;  // see with_photon_shadows
    PhotonMap map;
    LightTrail* trails = nullptr;  // by slot, if light is being sorted

    TT_INLINE void operator()(uint32_t index) const {
        if (!is_gathering(params, pool, index)) return;
        const PathVertex vertex{params, pool, index};
        const Surface surface = surface_met(params.scene, pool, vertex.ray, index, false, false);
        const vec3 place = landing_place(vertex.ray, surface);
        const bool on_veil = is_veil(params.scene, *surface.point.object);
        const uint32_t bits = hash(hash(0, vertex.ray.origin), vertex.ray.direction);
        const auto for_each_photon = [&](const auto& visit) {
            const auto offer = [&](const Photon& photon, float density, float radius) {
                if (params.allows(vertex.path.bounces + 1U + photon.bounces) &&
                    lies_beside(photon, place, surface, on_veil))
                    visit(photon, density, radius);
            };
            map.for_each_near(vertex.path.slot % params.batch.sample_count, place, unit_float(bits), offer);
        };

        const Photon* chosen = nullptr;
        float total = 0, chosen_radius = 0;
        uint32_t turns = bits;
        for_each_photon([&](const Photon& photon, float density, float radius) {
            const float weight = density * mean_of(photon.power);
            total += weight;
            if (!(unit_float(hash(++turns)) * total < weight)) return;
            chosen = &photon;
            chosen_radius = radius;
        });
        if (chosen == nullptr) return;

        // A dispersed photon has one colour channel, so those that came the same way lend it theirs.
        vec3 color = chosen->power;
        if (max_of(color) == color.x + color.y + color.z) {
            const vec3 way = unpack_direction(chosen->to_light);
            color = vec3(0);
            for_each_photon([&](const Photon& photon, float density, float /*radius*/) {
                if (glm::dot(unpack_direction(photon.to_light), way) > 0.99f) color += density * photon.power;
            });
        }
        light(vertex, *chosen, color * (total / mean_of(color)), chosen_radius, unit_float(hash(bits)));
    }

private:
    /// `irradiance` is that of all the photons together.
    TT_INLINE void light(const PathVertex& vertex, const Photon& photon, vec3 irradiance, float radius, float u) const {
        Surface surface = surface_met(params.scene, pool, vertex.ray, vertex.index);
        surface.position = landing_place(vertex.ray, surface);
        const vec3 to_light = unpack_direction(photon.to_light);
        const vec3 scattered = ask_material(vertex, surface, u, [&](const Bsdf<>& bsdf) {
            return eval_rough(bsdf, to_light, is_caustic(vertex.path, true));
        });
        if (is_black(scattered)) return;
        if (trails != nullptr) trails[vertex.path.slot].photon = {to_light, u, photon.light_group};

        // The density of photons has the cosine in it already, and so has `scattered`.
        const float cosine = greater(0.01f, fabsf(glm::dot(to_light, unpack_direction(photon.normal))));
        const vec3 end = photon.position + to_light * lesser(photon.room / 2, 2 * radius);
        const vec3 origin = departure_point(surface, glm::dot(to_light, surface.normal) > 0);
        const uint32_t place = increment(&pool.counters->photon_shadows);
        pool.shadows.rays[place] = {.origin = origin,
                                    .reach = glm::distance(origin, end),
                                    .direction = normalize_or(end - origin, to_light),
                                    .for_light = true,
                                    .target = ShadowTarget::photon};
        pool.shadows.loads[place] = {vertex.path.throughput * scattered * irradiance / cosine, vertex.path.slot};
    }
};

/// Where a pilot's path would gather photons.
struct alignas(16) GatherPoint {
    static constexpr uint32_t per_path = 8;  // one for each of its first segments

    vec3 position;
    float weight;  // the luminance that unit irradiance would add to the sample; zero for no point
};

struct NoteGatherPoints {
    LaunchParams params;
    Pool pool;
    GatherPoint* points;  // they start as zeros

    TT_INLINE void operator()(uint32_t index) const {
        const PathVertex vertex{params, pool, index};
        if (!is_gathering(params, pool, index) || vertex.path.segments >= GatherPoint::per_path) return;
        const Surface surface = surface_at(params.scene, vertex.ray, pool.hits[index]);
        const vec3 albedo =
            ask_material(vertex, surface, vertex.draw(light_block(vertex.path.segments)).w,
                         [&](const Bsdf<>& bsdf) { return rough_albedo(bsdf, is_caustic(vertex.path, true)); });
        points[vertex.path.slot * GatherPoint::per_path + vertex.path.segments] = {
            surface.position, luminance(vertex.path.throughput * albedo) / pi};
    }
};

}  // namespace tintype::kernel
