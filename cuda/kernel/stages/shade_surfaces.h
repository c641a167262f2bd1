#pragma once

#include "kernel/materials/bsdf.h"
#include "kernel/stages/path_vertex.h"
#include "kernel/stages/roulette.h"

namespace tintype::kernel {

/// What decides how rays leave a vertex, besides its lobes and its light.
struct Departure {
    float bend;  // see ShadeSurfaces::prepare_lift
    LightFocus focus;
    SurfaceRoulette roulette;
    vec2 u;  // for the roulette of the shadow ray and of the path
};

/// Takes the paths that have hit an object of one of the `surface_kernels` to the start of their next ray: it gathers
/// the light emitted there, sends a shadow ray to a sampled light, and scatters.
template <uint32_t kernel>
struct ShadeSurfaces {
    static constexpr uint32_t features = surface_kernels[kernel];
    static constexpr bool has_tangents = (features & SurfaceFeatures::tangents) != 0;

    LaunchParams params;
    Pool pool;

    /// `none` for a path that is another stage's. Those with the same key, which is below `shading_classes`, are best
    /// shaded together.
    TT_INLINE uint32_t key(uint32_t index) const {
        const Hit& hit = pool.hits[index];
        if (!hit.found()) return none;
        const ObjectRecord& object = params.scene.objects[hit.object];
        return object.surface_kernel == kernel ? object.shading_class : none;
    }

    TT_INLINE Surface surface_of(uint32_t index) const {
        return surface_met(params.scene, pool, pool.current.rays[index], index, params.repair_normals, has_tangents);
    }

    // The CPU takes the same steps, each for many paths at once.
    TT_INLINE void operator()(uint32_t index) const {
        PathVertex vertex{params, pool, index};
        const Surface surface = surface_of(index);
        float outside_ior = 1;
        if (!arrive(vertex, surface, outside_ior)) return;

        const SceneView& scene = params.scene;
        const float bend = prepare_lift(vertex, surface);
        const vec4 u = vertex.draw(light_block(vertex.path.segments));
        ShadingView view{-vertex.ray.direction, params.repair_normals, -1, outside_ior};
        const ChosenMaterial chosen = choose_material<features>(scene, surface, view, u.w);
        if (disperses(*chosen.record)) view.channel = vertex.keep_one_channel(vertex.draw(dispersion_block).x);
        const TextureValues textures(scene, *chosen.record, surface.point);

        const LightFocus focus = light_focus_at(surface, view, *chosen.record, textures);
        LightSample light;
        if (samples_light(*chosen.record, vertex.path))
            light = sample_lights<lights>(scene, receiver_at(surface.position, focus), vec3(u));

        const vec4 v = vertex.draw(scatter_block(vertex.path.segments));
        const GuidingField* field = guiding_field_of(params, vertex.path, params.sampler_for(vertex.path.slot).sample);
        SurfaceRoulette roulette;
        if (field != nullptr)
            roulette =
                SurfaceRoulette::in(*field, field->cell_at(surface.position, side_of(vertex.normal_seen(surface))));
        const Scattering scattering = Bsdf<features>{scene, surface, view, chosen, textures}.scatter(
            light.to_light, light.pdf, vec3(v), caustic_share_of(light, vertex.path), roulette.cell);
        send_rays(vertex, surface, {bend, focus, roulette, {v.z, v.w}}, light, scattering);
    }

    /// Gathers the light that the surface emits. Returns whether it scatters the path, which has otherwise ended or
    /// gone through.
    TT_INLINE bool arrive(PathVertex& vertex, const Surface& surface, float& outside_ior) const {
        const MaterialRecord& material = params.scene.materials[surface.point.object->material];
        if (vertex.meets_front(surface) || material.emits_both_sides) gather_emission(vertex, surface, material);
        const Surroundings around = refracts ? vertex.surroundings(surface) : Surroundings{};
        outside_ior = around.ior;
        if (material.boundary_only) {
            vertex.pass(surface);
            return false;
        }
        if (around.hide_it) {
            const BsdfSample sample = through_hidden_face(vertex.ray);
            const bool to_front = !vertex.meets_front(surface);
            note_scattering(vertex, surface, sample, {});
            vertex.go_on(departure_point(surface, to_front), sample, vertex.media_leaving(surface, to_front));
            return false;
        }
        return material.scatters && (params.allows(vertex.path.bounces + 1U) || material.free_panes);
    }

    TT_INLINE static bool disperses(const MaterialRecord& chosen) {
        return (features & SurfaceFeatures::dispersion) != 0 && chosen.disperses;
    }

    TT_INLINE float caustic_share_of(const LightSample& light, const Path& path) const {
        return is_caustic(path, true) ? params.ceilings.share_of(light) : 1;
    }

    TT_INLINE bool samples_light(const MaterialRecord& chosen, const Path& path) const {
        return chosen.spreads && params.allows(path.bounces + 1U);
    }

    /// A smooth metal wants the lights near its mirror direction; anything else, those above its surface.
    TT_INLINE LightFocus light_focus_at(const Surface& surface, const ShadingView& view, const MaterialRecord& material,
                                        const TextureValues& textures) const {
        if (material.transmits) return {pack_coarsely(vec3(0))};
        const vec3 normal = sees_front(surface, view) ? surface.smooth_normal : -surface.smooth_normal;
        const bool may_be_metal = (features & Lobes::bits<ReflectionLobe>) != 0 && !surface.point.object->oriented;
        const float alpha = may_be_metal ? alpha_if_metal(params.scene, material, textures) : 1;
        uint32_t level = 0;
        while (level < LightFocus::narrowest && LightFocus::width(level + 1) >= 1.2f * alpha) ++level;
        return {pack_coarsely(level > 0 ? mirror(view.to_viewer, normal) : normal), level};
    }

    /// Notes the way up to the curved surface that the normals suggest, for LiftRays. Returns the surface's bend, or
    /// zero if no ray is to be lifted.
    TT_INLINE float prepare_lift(const PathVertex& vertex, const Surface& surface) const {
        const bool on_front = vertex.meets_front(surface);
        if (!params.repair_normals || !has_lift(surface, on_front)) return 0;
        pool.lifts.rays[vertex.index] = {.origin = departure_point(surface, on_front),
                                         .reach = LiftArrays::overshoot * glm::length(surface.lift),
                                         .direction = normalize_or(surface.lift, surface.normal),
                                         .for_light = true};
        pool.lifts.users[vertex.index] = {};
        return surface.bend;
    }

    /// Sends the shadow ray and the path's next, if roulette spares them.
    TT_INLINE void send_rays(PathVertex& vertex, const Surface& surface, const Departure& departure,
                             const LightSample& light, Scattering scattering) const {
        const auto& [bend, focus, roulette, u] = departure;
        auto& [lit, lit_from_behind, sample, diffuse_pdf, guided_odds] = scattering;
        Path& path = vertex.path;
        const float shadow_load = luminance(path.throughput * lit * light.weight);
        const float shadow_survival = roulette.shadow_survival(path, shadow_load);
        lit *= u.x < shadow_survival ? 1 / shadow_survival : 0;

        bool wants_lift = false;
        const auto lift = [&](LiftedRays::One& user, uint32_t place, float share) {
            if (place == none || share == 0) return;
            user = {place, share};
            wants_lift = true;
        };
        if (!is_black(lit)) {
            const bool to_front = vertex.leaves_front(surface, light.to_light, lit_from_behind);
            const uint32_t place = vertex.send_shadow_ray(departure_point(surface, to_front), light, lit,
                                                          vertex.media_leaving(surface, to_front));
            if (!lit_from_behind)
                lift(pool.lifts.users[vertex.index].shadow, place, lift_share(surface, to_front, bend, light.to_light));
        }

        if (sample.straight) sample.to_light = vertex.ray.direction;
        const bool is_free = sample.straight && params.scene.materials[surface.point.object->material].free_panes;
        if (!is_black(sample.weight) && (is_free || params.allows(++path.bounces))) {
            const bool to_front = vertex.leaves_front(surface, sample.to_light, sample.transmitted);
            const float share =
                sample.pdf > 0 && !sample.transmitted ? lift_share(surface, to_front, bend, sample.to_light) : 0;
            vertex.weigh_by(sample);
            if (path.diffused == 0 && sample.pdf > 0) roulette.weigh_pixel(path, guided_odds);
            note_scattering(vertex, surface, sample, focus);
            const float survival = roulette.survival(path, sample.pdf, diffuse_pdf > 0, guided_odds);
            if (TrainingVertex* noted = params.training_vertex(path.slot, path.segments); noted && u.y < survival) {
                *noted = {.position = surface.position,
                          .direction = pack_direction(sample.to_light),
                          .throughput = luminance(path.throughput) * guided_odds,
                          .survival = survival,
                          .diffuse_pdf = diffuse_pdf,
                          .shadow_load = is_black(lit) ? 0 : shadow_load / shadow_survival,
                          .light_before = luminance(params.results[path.slot].value),
                          .side = side_of(vertex.normal_seen(surface)),
                          .is_specular = sample.pdf == 0};
            }
            const uint32_t place = vertex.bounce(departure_point(surface, to_front),
                                                 vertex.media_leaving(surface, to_front), sample, survival, u.y);
            lift(pool.lifts.users[vertex.index].survivor, place, share);
        }
        if (wants_lift) pool.lifts.wanted[increment(&pool.counters->lifts)] = vertex.index;
    }

private:
    static constexpr bool refracts = (features & Lobes::bits<RefractionLobe>) != 0;
    static constexpr uint32_t lights =
        (features & SurfaceFeatures::instanced_lights) != 0 ? ~0U : ~Lights::bits<InstanceLight>;

    TT_INLINE void gather_emission(const PathVertex& vertex, const Surface& surface,
                                   const MaterialRecord& material) const {
        if (is_black(material.emission.factor)) return;
        const Path& path = vertex.path;
        Emission emission{glm::max(eval_textured(params.scene, material.emission, surface.point), vec3(0))};
        if (path.scatter_pdf > 0 && path.has_heading == 0) {
            const LightFocus focus{path.focus_axis, path.focus_level};
            const Receiver receiver = receiver_at(vertex.ray.origin - path.travelled * vertex.ray.direction, focus);
            emission.pdf = pdf_emitter<lights>(params.scene, surface, receiver);
        }
        if (is_caustic(path, path.has_heading != 0) && surface.point.object->first_light != none) {
            const float mean = luminance(emission.radiance) * eval_opacity(params.scene, material, surface.point);
            emission.radiance *= params.ceilings.share_of(mean, false);
        }
        params.deposit(path.slot, path.throughput * weigh_emission(emission, path.scatter_pdf));
    }

    TT_INLINE static void note_scattering(PathVertex& vertex, const Surface& surface, const BsdfSample& sample,
                                          LightFocus focus) {
        Path& path = vertex.path;
        if (sample.straight) {
            path.travelled += glm::distance(vertex.ray.origin, surface.position);
        } else if (refracts && path.scatter_pdf > 0 && vertex.is_through_flat_glass(surface, sample)) {
            path.has_heading = 1;
        } else if ((sample.sharp || sample.frosted) && is_caustic(path, true)) {
            vertex.turn(sample.pdf, focus, CausticStep::turned);
        } else if (sample.sharp && sample.transmitted && path.caustic == CausticStep::clear) {
            vertex.turn(sample.pdf, focus, CausticStep::clear);
        } else {
            vertex.turn(sample.pdf, focus, sample.sharp ? CausticStep::outside : CausticStep::begun);
        }
    }
};

}  // namespace tintype::kernel
