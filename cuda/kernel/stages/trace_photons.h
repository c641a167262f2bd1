#pragma once

#include "kernel/caustics/emission.h"
#include "kernel/caustics/landing.h"
#include "kernel/caustics/scattering.h"
#include "kernel/stages/path_vertex.h"

// Photons travel through the same pool as paths do. In their batch, a "pixel" is a pass and a "sample" is a photon.

namespace tintype::kernel {

/// What a pilot wants to know of how a photon set out.
struct PhotonDraw {
    GuidedNumbers guided;
    float power, irradiance;  // these are luminances, of its share of the light
    float radiance;           // that a path would find, by a scattered ray or by a shadow ray
};

struct PhotonLaunch {
    EmissionView emission;
    Photon* photons;              // by slot
    PhotonDraw* draws = nullptr;  // the same, for a pilot
    PhotonMap map;                // if there are `keys`, each photon that lands adds its key to them
    uint64_t* keys = nullptr;
    LandedCounts* landed;
};

struct EmitPhotons {
    LaunchParams params;
    Pool pool;
    PhotonLaunch launch;

    TT_INLINE void operator()(uint32_t fresh_index) const {
        const uint32_t slot = pool.counters->fresh_slot(fresh_index);
        const Sampler sampler = params.sampler_for(slot);
        const GuidedNumbers guided = launch.emission.guide(sampler.draw(camera_block), sampler.draw(dispersion_block));
        auto [ray, beam] = launch.emission.emit(params.scene, guided.numbers);
        const float share = 1 - params.ceilings.share_of(ray.radiance, ray.distant);
        const vec3 power = ray.power * (share / guided.density);
        const bool is_lit = luminance(power) > 0 && is_finite(luminance(power)) &&
                            !params.floor.shuts_out(ray.origin, ray.direction, ray.distant);

        const uint32_t group = params.scene.lights[launch.emission.beams[beam].source.first_light].group;
        launch.photons[slot] = {.power = power, .light_group = group, .beam = beam, .inverse_range = ray.inverse_range};
        if (launch.draws != nullptr)
            launch.draws[slot] = {guided, luminance(power), ray.irradiance * share, ray.radiance * share};

        const uint32_t step = ray.distant ? CausticStep::begun : CausticStep::outside;
        const uint32_t index = pool.counters->fresh_path(fresh_index);
        pool.current.rays[index] = is_lit ? Ray{.origin = ray.origin, .direction = ray.direction, .for_light = true}
                                          : Ray{.origin = vec3(0), .reach = 0, .direction = vec3(0, 0, 1)};
        pool.current.paths[index] = {.throughput = vec3(1), .slot = slot, .caustic = step, .diffused = 1};
        if (params.scene.has_interiors) pool.current.media[index] = launch.emission.beams[beam].media;
    }
};

/// Lands a photon on the surface that it has hit, or sends it on by a sharp or frosted lobe.
struct ShadePhotons {
    LaunchParams params;
    Pool pool;
    PhotonLaunch launch;

    TT_INLINE void operator()(uint32_t index) const {
        if (!pool.hits[index].found()) return;
        const SceneView& scene = params.scene;
        PathVertex vertex{params, pool, index};
        const Surface surface = surface_met(scene, pool, vertex.ray, index);
        if (const MediumRecord* medium = medium_along(scene, vertex.media(), false)) {
            vertex.path.throughput *= transmittance(*medium, glm::distance(vertex.ray.origin, surface.position));
        }
        const MaterialRecord& material = scene.materials[surface.point.object->material];
        if (material.boundary_only) return vertex.pass(surface);

        vertex.path.travelled += glm::distance(vertex.ray.origin, surface.position);
        const vec4 u = vertex.draw(light_block(vertex.path.segments));
        const Surroundings around = vertex.surroundings(surface);
        if (around.hide_it) return follow(vertex, surface, through_hidden_face(vertex.ray), u.x);

        ShadingView view{-vertex.ray.direction, params.repair_normals, -1, around.ior};
        const ChosenMaterial chosen = choose_material(scene, surface, view, u.w);
        if (chosen.record->disperses) view.channel = vertex.keep_one_channel(u.z);
        const TextureValues textures(scene, *chosen.record, surface.point);
        auto [sample, leading, rough] = scatter_photon({scene, surface, view, chosen, textures},
                                                       vertex.draw(scatter_block(vertex.path.segments)), u.w);

        // A path that gathers it makes its own choice of material, which may be rough though this one is not.
        const bool may_land = is_due(vertex) && material.gathers && (rough > 0 || chosen.record != &material);
        const float landing = !may_land ? 0 : leading > 0 ? greater(0.5f, rough / (rough + leading)) : 1;
        if (u.y < landing) return land(vertex, surface, landing);

        if (is_black(sample.weight)) return;
        if (sample.straight) sample.to_light = vertex.ray.direction;
        if (!(sample.straight && material.free_panes) && !params.allows(++vertex.path.bounces + 1U)) return;
        sample.weight /= 1 - landing;
        follow(vertex, surface, sample, u.x);
    }

private:
    /// Whether it has taken a way that no shadow ray does.
    TT_INLINE static bool is_due(const PathVertex& vertex) {
        return vertex.path.caustic == CausticStep::turned ||
               (vertex.path.has_heading != 0 && !vertex.has_resumed_heading());
    }

    TT_INLINE void follow(PathVertex& vertex, const Surface& surface, const BsdfSample& sample, float u) const {
        Path& path = vertex.path;
        if (!sample.straight) {
            const bool is_first_turn = path.caustic != CausticStep::turned && path.has_heading == 0;
            const Beam& beam = launch.emission.beams[launch.photons[path.slot].beam];
            if (is_first_turn && !beam.target.holds(pool.hits[vertex.index].object)) return;
            if (is_first_turn && sample.pdf > 0 && launch.draws != nullptr) {
                PhotonDraw& draw = launch.draws[path.slot];
                draw.radiance = lesser(draw.radiance, draw.irradiance * sample.pdf);
            }
            path.has_heading = path.caustic == CausticStep::begun && vertex.is_through_flat_glass(surface, sample);
            if (path.has_heading == 0) path.caustic = CausticStep::turned;
        }
        // Roulette spares a reflection from a coat, and has to end a photon that is trapped in glass.
        path.throughput *= sample.weight;
        const float survival = lesser(path.segments < 16 ? 1 : 0.85f, 32 * max_of(path.throughput));
        if (!(u < survival)) return;
        path.throughput /= survival;
        const bool to_front = vertex.leaves_front(surface, sample.to_light, sample.transmitted);
        vertex.go_on(departure_point(surface, to_front), sample, vertex.media_leaving(surface, to_front));
    }

    TT_INLINE void land(const PathVertex& vertex, const Surface& surface, float chance) const {
        const Path& path = vertex.path;
        Photon photon = launch.photons[path.slot];
        // The photons that miss a cut-out light it too, unless they land on a surface that coincides with it.
        if (pool.hits[vertex.index].ties == 0) {
            chance *= eval_opacity(params.scene, params.scene.materials[surface.point.object->material], surface.point);
        }
        photon.power *= path.throughput * (range_fade(path.travelled, photon.inverse_range) / chance);
        if (!(luminance(photon.power) > 0 && is_finite(luminance(photon.power)))) return;
        photon.position = landing_place(vertex.ray, surface);
        photon.on_veil = is_veil(params.scene, *surface.point.object);
        photon.room = glm::distance(vertex.ray.origin, surface.position);
        photon.bounces = path.bounces;
        photon.landed = 1;
        photon.to_light = pack_direction(-vertex.ray.direction);
        photon.normal = pack_direction(surface.normal);
        launch.photons[path.slot] = photon;
        if (launch.keys == nullptr) return;

        // With its index below its bucket, sorting gives the same order however the photons were scheduled.
        const uint32_t pass = path.slot / launch.map.photons_per_pass;
        const GridCell cell = launch.map.cell_of(pass, photon);
        launch.keys[increment_shared(&launch.landed->all)] =
            uint64_t{launch.map.bucket_of(pass, cell)} << 32 | path.slot;
        if (cell.is_heavy) increment_shared(&launch.landed->heavy);
    }
};

}  // namespace tintype::kernel
