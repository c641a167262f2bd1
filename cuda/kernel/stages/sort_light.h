#pragma once

#include "kernel/film/passes.h"
#include "kernel/film/staged_light.h"
#include "kernel/stages/catch_shadows.h"
#include "kernel/stages/gather_photons.h"
#include "kernel/stages/shade_misses.h"

namespace tintype::kernel {

/// Sorts what each path gains into passes and light groups. It looks on between the other stages, so they do the same
/// work and give the same picture without it.
///
/// The first surface shares out the light from a direction by what each kind of lobe scatters of it. Shadow rays and
/// scattered rays use the same shares, so a pass converges to the light of its own lobes, whichever lobe was sampled.
struct SortLight {
    /// The first two work through those queues, and the others through the paths.
    enum class Moment : uint8_t { shadows_sent, survivors_sent, gathered, shaded, lit };

    LaunchParams params;
    Pool pool;
    LightPlanes planes;  // they start as zeros
    LightTrail* trails;  // by slot
    Moment moment;

    TT_INLINE void operator()(uint32_t index) const {
        if (moment == Moment::shadows_sent) {
            trails[pool.shadows.loads[index].slot].shadow = index + 1;
        } else if (moment == Moment::survivors_sent) {
            trails[pool.next.paths[index].slot].survivor = index + 1;
        } else if (moment == Moment::gathered) {
            sort_photon(index);
        } else if (moment == Moment::shaded) {
            sort_emission(index);
            follow_rays(index);
        } else {
            sort_shadow(index);
        }
    }

private:
    /// How the light from a direction is found.
    struct Arrival {
        vec3 to_light;
        float material_choice;
        bool by_photon = false;
    };

    TT_INLINE void sort_photon(uint32_t index) const {
        const uint32_t slot = pool.current.paths[index].slot;
        LightTrail& trail = trails[slot];
        trail.is_caught = trail.is_caught || is_catcher(pool.hits[index].object);
        const vec3 light = take_gain(slot);
        if (is_black(light)) return;
        const Arrival arrival{trail.photon.to_light, trail.photon.material_choice, true};
        add_to_passes(slot, light, trail.turns == 0 ? shares_of(index, arrival) : trail.of_path, false);
        add_to_group(trail.photon.light_group, slot, light);
    }

    TT_INLINE bool is_catcher(uint32_t object) const {
        return params.floor.exists() && object == params.floor.catcher();
    }

    TT_INLINE void sort_emission(uint32_t index) const {
        const PathVertex vertex{params, pool, index};
        const uint32_t slot = vertex.path.slot, object = pool.hits[index].object;
        const LightTrail& trail = trails[slot];
        const vec3 light = take_gain(slot);
        if (object == Hit::not_reached) return;
        if (trail.turns == 0) {
            add(planes.passes, is_catcher(object) ? LightPass::of(LightPass::diffuse, true) : LightPass::emission, slot,
                light);
        } else {
            // Through flat glass, shadow rays find the same distant light as this ray has.
            const bool is_unbent = vertex.path.has_heading == 0 || (object == none && vertex.has_resumed_heading());
            add_to_passes(slot, light, trail.of_path, trail.turns == 1 && is_unbent);
        }
        if (is_catcher(object)) return sort_stake(vertex, light);
        if (object != none) return add_to_group(params.scene.objects[object].light_group, slot, light);
        if (ends_at_backdrop(params.backdrop, vertex.path)) return sort_backdrop(vertex, light);
        if (is_black(light)) return;
        ShadeMisses::for_each_light(params, pool, index, [&](uint32_t group, vec3 radiance) {
            add_to_group(group, slot, vertex.path.throughput * radiance);
        });
    }

    /// `light` is the backdrop's, less what is at stake.
    TT_OUTLINE void sort_stake(const PathVertex& vertex, vec3 light) const {
        const uint32_t slot = vertex.path.slot;
        const vec3 position = surface_at(params.scene, vertex.ray, pool.hits[vertex.index]).position;
        trails[slot].is_caught = true;
        add(planes.staged, StagedLight::place, slot, {params.floor.place_of(position), 1});
        if (params.allows(vertex.path.bounces + 1U)) {
            const Stake stake(vertex, position);
            const auto take = [&](uint32_t group, vec3 radiance) {
                const vec3 own = vertex.path.throughput * stake.worth * radiance;
                if (params.backdrop.is_alpha()) return add(planes.staged, StagedLight::shadow_of(group), slot, own);
                add_to_group(group, slot, -own);
                light += own;
            };
            take(stake.sample.light.group, stake.sample.share * stake.sample.light.weight);
            for_each_distant_light(params.scene, stake.sample.direction, stake.sample.pdf, {}, take);
        }
        add(planes.groups, params.scene.backdrop_group, slot, light);
    }

    TT_INLINE void sort_backdrop(const PathVertex& vertex, vec3 light) const {
        const Path& path = vertex.path;
        add(planes.groups, params.scene.backdrop_group, path.slot, light);
        if (!params.backdrop.is_alpha() || planes.staged == nullptr) return;
        if (!has_left_catcher(path)) return add(planes.staged, StagedLight::wall, path.slot, light);
        const vec3 worth = worth_of_sky(params, path, vertex.ray);
        for_each_distant_light(params.scene, vertex.ray.direction, path.scatter_pdf, {}, [&](uint32_t group, vec3 own) {
            add(planes.staged, StagedLight::shadow_of(group), path.slot, -worth * own);
        });
    }

    TT_INLINE void follow_rays(uint32_t index) const {
        const PathVertex vertex{params, pool, index};
        LightTrail& trail = trails[vertex.path.slot];
        const bool is_first = trail.turns == 0;
        const float choice = is_first ? vertex.draw(light_block(vertex.path.segments)).w : 0;
        if (trail.shadow != 0) {
            trail.is_shadow_direct = is_first;
            trail.of_shadow =
                is_first ? shares_of(index, {pool.shadows.rays[trail.shadow - 1].direction, choice}) : trail.of_path;
        }
        if (trail.survivor == 0) return;
        const Path next = pool.next.paths[trail.survivor - 1];
        const Ray ray = pool.next.rays[trail.survivor - 1];
        trail.survivor = 0;
        if (!is_first) {
            if (next.travelled == 0 && next.has_heading == 0) ++trail.turns;
        } else if (next.covered != 0 || has_left_catcher(next)) {
            trail.turns = 1;
            trail.of_path =
                next.scatter_pdf > 0 ? shares_of(index, {ray.direction, choice}) : specular_shares(index, ray);
        }
    }

    TT_INLINE void sort_shadow(uint32_t index) const {
        const uint32_t slot = pool.current.paths[index].slot;
        LightTrail& trail = trails[slot];
        if (trail.shadow == 0) return;
        const ShadowLoad load = pool.shadows.loads[trail.shadow - 1];
        const bool has_uncovered = load.uncovers != 0 && params.results[slot].value.w != trail.alpha;
        if (has_uncovered) add(planes.staged, StagedLight::shadow_of(load.light_group), slot, -load.radiance);
        const vec3 light = take_gain(slot);
        add_to_passes(slot, light, trail.of_shadow, trail.is_shadow_direct);
        add_to_group(load.light_group, slot, light);
        trail.shadow = 0;
    }

    TT_INLINE static glm::mat3 all_to(LightPass::Scattering scattering) {
        return {vec3(scattering == LightPass::diffuse ? 1 : 0), vec3(scattering == LightPass::specular ? 1 : 0),
                vec3(scattering == LightPass::transmission ? 1 : 0)};
    }

    /// For a ray that a smooth lobe has sent on.
    TT_INLINE glm::mat3 specular_shares(uint32_t index, const Ray& sent) const {
        const Ray ray = pool.current.rays[index];
        const Surface surface = surface_met(params.scene, pool, ray, index, false, false);
        const bool leaves_front = glm::dot(sent.origin - surface.position, surface.normal) > 0;
        const bool meets_front = glm::dot(ray.direction, surface.normal) <= 0;
        return all_to(leaves_front == meets_front ? LightPass::specular : LightPass::transmission);
    }

    /// What a medium scatters counts as diffuse.
    TT_OUTLINE glm::mat3 shares_of(uint32_t index, Arrival arrival) const {
        if (planes.passes == nullptr || !pool.hits[index].found()) return all_to(LightPass::diffuse);
        PathVertex vertex{params, pool, index};
        if (!arrival.by_photon) vertex.keep_one_channel(vertex.draw(dispersion_block).x);  // for glass that disperses
        const Surface surface = surface_met(params.scene, pool, vertex.ray, index);
        vec3 specular(0), transmitted(0);
        const vec3 diffuse = ask_material(vertex, surface, arrival.material_choice, [&](const Bsdf<>& bsdf) {
            vec3 sum(0);
            bsdf.for_each_layer([&]<class Lobe>(const Layer<Lobe>& layer) {
                if (arrival.by_photon && !layer.gathers(false)) return;
                const BsdfValue own = layer.eval(arrival.to_light);
                (own.transmitted ? transmitted : Lobe::is_guided ? sum : specular) += own.value;
            });
            return sum;
        });
        // A colour that no lobe seems to scatter is rounding's, and still has to go somewhere.
        const vec3 least = glm::max(diffuse, vec3(1e-30f)), scale = 1.0f / (least + specular + transmitted);
        return {least * scale, specular * scale, transmitted * scale};
    }

    /// What the path's result has gained since the last call.
    TT_INLINE vec3 take_gain(uint32_t slot) const {
        const vec3 result(params.results[slot].value), gain = result - trails[slot].sorted;
        trails[slot].sorted = result;
        trails[slot].alpha = params.results[slot].value.w;
        return gain;
    }

    TT_INLINE void add_to_passes(uint32_t slot, vec3 light, const glm::mat3& shares, bool is_direct) const {
        TT_UNROLL
        for (int scattering = 0; scattering < 3; ++scattering)
            add(planes.passes, LightPass::of(scattering, is_direct), slot, light * shares[scattering]);
    }

    TT_INLINE void add_to_group(uint32_t group, uint32_t slot, vec3 light) const {
        add(planes.groups, group, slot, light);
        if (trails[slot].is_caught && !params.backdrop.is_alpha())
            add(planes.staged, StagedLight::shadow_of(group), slot, light);
    }

    TT_INLINE void add(Aligned4* first, uint32_t plane, uint32_t slot, vec3 light) const {
        if (first != nullptr && !is_black(light)) first[size_t{plane} * planes.slots + slot].value += vec4(light, 0);
    }
};

}  // namespace tintype::kernel
