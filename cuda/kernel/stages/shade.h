#pragma once

#include "kernel/lights/lights.h"
#include "kernel/scattering/material.h"
#include "kernel/stages/state.h"

namespace tintype::kernel {

/// The random numbers of a vertex on a surface. A GPU draws each block when it is needed; the CPU has drawn them
/// already.
struct NumbersOnDemand {
    Sampler sampler;
    uint32_t segment;

    TT_INLINE vec4 for_light() const { return sampler.draw(light_block(segment)); }
    TT_INLINE vec4 for_scattering() const { return sampler.draw(scatter_block(segment)); }
};

/// Takes one path from the end of a ray to the start of the next: it gathers the light found there, sends a shadow
/// ray to a sampled light, scatters, and plays roulette.
template <bool has_media>
class PathVertex {
public:
    TT_INLINE PathVertex(const Job& job, const Pool& pool, uint32_t index)
        : job_(job),
          scene_(job.scene),
          pool_(pool),
          ray_(pool.current.rays[index]),
          path_(pool.current.paths[index]),
          media_(has_media ? pool.current.media[index] : MediumStack{}) {}

    TT_INLINE void shade_miss() {
        if (fly(far_away, true)) escape();
    }

    template <class Numbers>
    TT_INLINE void shade(const Surface& surface, const Numbers& numbers) {
        if (!fly(glm::distance(ray_.origin, surface.position), false)) return;
        const MaterialRecord& material = scene_.materials[surface.point.object->material];
        const Sight sight{-ray_.direction, job_.repair_normals, -1};
        gather_emission(surface, material, glm::dot(ray_.direction, surface.normal) <= 0);
        if (material.boundary_only) {
            cross_boundary(surface);
        } else if (path_.bounces < job_.max_bounces) {
            scatter_at(surface, sight, numbers);
        }
    }

private:
    // Roulette spares direct light, and any path that still carries this share of what it started with. A quarter gives
    // less noise for the time than an eighth or a half.
    static constexpr uint32_t bounces_before_roulette = 1;
    static constexpr float safe_throughput = 0.25f;
    // What a narrow lobe reflects is found by its ray alone, lights included, so such a ray is worth more than its
    // share.
    static constexpr float narrow_pdf = 1, narrow_worth = 8;

    /// Even a lossless path has to end. In a cloud, walks of thousands of steps carry real light, so there the odds
    /// rise with the path's age.
    TT_INLINE float greatest_survival(bool in_medium) const {
        if (in_medium) return path_.bounces > 256 ? 1 - 1.0f / static_cast<float>(path_.bounces) : 1;
        return path_.bounces > 64 ? 0.98f : 1;
    }

    TT_INLINE vec4 draw(uint32_t block) const { return job_.sampler_for(path_.slot).draw(block); }

    TT_INLINE void escape() const {
        if (job_.transparent && path_.bounces == 0) {
            // What a medium absorbed on the way covers the background; what it scattered is counted by other paths.
            job_.results[path_.slot].value.w = mean_of(1.0f - path_.throughput);
            return;
        }
        const vec3 radiance = eval_distant_lights(scene_, ray_.direction, path_.scatter_pdf);
        if (!is_black(radiance)) job_.deposit(path_.slot, path_.throughput * radiance);
    }

    TT_INLINE void gather_emission(const Surface& surface, const MaterialRecord& material, bool front) const {
        if (is_black(material.emission.factor) || !(front || material.emits_both_sides)) return;
        if (material.unlit && path_.diffused != 0) return;
        Emission emission{glm::max(eval_textured(scene_, material.emission, surface.point), vec3(0))};
        if (path_.scatter_pdf > 0) {
            const Receiver receiver =
                receiver_at(ray_.origin - path_.travelled * ray_.direction,
                            {static_cast<CoarseDirection>(path_.outlook_axis), path_.outlook_focus});
            emission.pdf = pdf_emitter(scene_, surface, receiver);
        }
        job_.deposit(path_.slot, path_.throughput * weigh_emission(emission, path_.scatter_pdf));
    }

    /// Returns whether the path reaches the end of its ray.
    TT_INLINE bool fly(float length, bool endless) {
        const MediumRecord* medium = has_media ? medium_along(scene_, media_, endless) : nullptr;
        return medium == nullptr || fly_through(*medium, length);
    }

    TT_INLINE bool fly_through(const MediumRecord& medium, float length) {
        const vec4 u = draw(medium_block(path_.segments));
        const FlightSample flight = sample_flight(medium, length, path_.throughput, {u.x, u.y});
        path_.throughput *= flight.weight;
        if (is_black(path_.throughput)) return false;
        if (!flight.scattered) return true;
        if (path_.bounces >= job_.max_bounces) return false;

        const vec3 position = ray_.origin + flight.distance * ray_.direction;
        const LightSample light = sample_lights(scene_, {position, vec3(0)}, vec3(draw(light_block(path_.segments))));
        const float phase = pdf_phase(medium.anisotropy, glm::dot(ray_.direction, light.to_light));
        send_shadow_ray(position, light, vec3(phase * (light.pdf > 0 ? mis_weight(light.pdf, phase) : 1)), media_);

        const vec4 v = draw(scatter_block(path_.segments));
        const vec3 local = sample_phase(medium.anisotropy, {v.x, v.y});
        const BsdfSample sample{.to_light = glm::normalize(frame_about(ray_.direction).to_world(local)),
                                .weight = vec3(1),
                                .pdf = pdf_phase(medium.anisotropy, local.z)};
        bounce(position, sample, {pack_coarsely(vec3(0))}, v.w, true);
        return false;
    }

    TT_INLINE void cross_boundary(const Surface& surface) {
        const bool to_front = glm::dot(ray_.direction, surface.normal) > 0;
        media_ = media_after(media_, *surface.point.object, !to_front, to_front);
        path_.travelled += glm::distance(ray_.origin, surface.position);
        go_on({.origin = departure_point(surface, to_front),
               .direction = ray_.direction,
               .from_camera = ray_.from_camera});
    }

    struct Departure {
        vec3 origin;
        MediumStack media;
    };

    /// With repair, a reflection starts on the viewer's side even if it dips below a facet, so it cannot leak.
    TT_INLINE Departure depart(const Surface& surface, vec3 direction, bool transmitted, bool diffused) const {
        const bool from_front = glm::dot(ray_.direction, surface.normal) <= 0;
        const bool to_front = job_.repair_normals ? from_front != transmitted : glm::dot(direction, surface.normal) > 0;
        vec3 origin = departure_point(surface, to_front);
        // A lifted ray may start beyond a surface close by, which must not be a glass's other face or a medium's end.
        const bool in_medium = has_media && media_.current() != none;
        if (job_.repair_normals && diffused && !transmitted && !in_medium) {
            origin += terminator_lift(surface, to_front, direction);
        }
        return {origin, has_media ? media_after(media_, *surface.point.object, from_front, to_front) : media_};
    }

    template <class Numbers>
    TT_INLINE void scatter_at(const Surface& surface, Sight sight, const Numbers& numbers) {
        const vec4 u = numbers.for_light();
        const ChosenMaterial chosen = choose_material(scene_, surface, sight, u.w);
        if (chosen.record->disperses && path_.channel == 0) keep_one_channel();
        sight.channel = static_cast<int>(path_.channel) - 1;
        const TextureValues textures(scene_, *chosen.record, surface.point);

        const Outlook outlook = outlook_at(surface, sight, *chosen.record, textures);
        LightSample light;
        if (chosen.record->spreads) light = sample_lights(scene_, receiver_at(surface.position, outlook), vec3(u));

        const vec4 v = numbers.for_scattering();
        Scattering scattering(light.to_light, light.pdf, vec3(v));
        for_each_layer(scene_, surface, sight, chosen, textures, scattering);
        if (!is_black(scattering.lit)) {
            const Departure departure = depart(surface, light.to_light, scattering.lit_from_behind, true);
            send_shadow_ray(departure.origin, light, scattering.lit, departure.media);
        }

        BsdfSample& sample = scattering.sample;
        if (is_black(sample.weight)) return;
        if (sample.straight) sample.to_light = ray_.direction;
        const Departure departure = depart(surface, sample.to_light, sample.transmitted, sample.pdf > 0);
        media_ = departure.media;
        bounce(departure.origin, sample, outlook, v.w, false);
    }

    /// A smooth metal wants the lights near its mirror direction; anything else, those above its surface.
    TT_INLINE Outlook outlook_at(const Surface& surface, const Sight& sight, const MaterialRecord& material,
                                 const TextureValues& textures) const {
        if (material.transmits) return {pack_coarsely(vec3(0))};
        const vec3 normal = sees_front(surface, sight) ? surface.smooth_normal : -surface.smooth_normal;
        const float alpha = surface.point.object->oriented ? 1 : alpha_if_metal(scene_, material, textures);
        uint32_t focus = 0;
        while (focus < Outlook::narrowest && Outlook::width(focus + 1) >= 1.2f * alpha) ++focus;
        return {pack_coarsely(focus > 0 ? mirror(sight.to_viewer, normal) : normal), focus};
    }

    TT_INLINE void keep_one_channel() {
        const auto channel = static_cast<uint32_t>(3 * draw(dispersion_block).x);
        path_.channel = channel + 1;
        path_.throughput *= vec3(channel == 0 ? 3 : 0, channel == 1 ? 3 : 0, channel == 2 ? 3 : 0);
    }

    TT_INLINE void send_shadow_ray(vec3 origin, const LightSample& light, vec3 scattered, MediumStack media) const {
        const vec3 radiance = path_.throughput * scattered * light.weight;
        if (is_black(radiance)) return;

        Ray ray{.origin = origin,
                .direction = light.to_light,
                .in_medium = has_media && media.current() != none,
                .to_point = light.pdf == 0,
                .bounces = path_.bounces + 1U};
        if (!light.distant) {
            ray.reach = glm::distance(origin, light.end);
            if (ray.reach > 1e-15f) ray.direction = (light.end - origin) * (1 / ray.reach);
        }
        const uint32_t index = increment(&pool_.counters->shadows);
        pool_.shadows.rays[index] = ray;
        pool_.shadows.loads[index] = {radiance, path_.slot};
        if (has_media) pool_.shadows.media[index] = media;
    }

    TT_INLINE void bounce(vec3 origin, const BsdfSample& sample, Outlook outlook, float roulette, bool in_medium) {
        path_.throughput *= sample.weight;
        path_.eta_squared = shorten(lengthen(path_.eta_squared) * square(sample.eta));
        ++path_.bounces;
        if (sample.straight) {
            path_.travelled += glm::distance(ray_.origin, origin);
        } else {
            path_.travelled = 0;
            path_.scatter_pdf = sample.pdf;
            path_.outlook_axis = outlook.axis;
            path_.outlook_focus = outlook.focus;
            if (sample.pdf > 0) path_.diffused = 1;
        }

        const float strength = max_of(path_.throughput) * lengthen(path_.eta_squared);
        if (!is_finite(path_.throughput.x + path_.throughput.y + path_.throughput.z)) {
            job_.deposit(path_.slot, path_.throughput);  // so that the film rejects the sample and counts it
            return;
        }
        if (!(strength > 0)) return;
        if (path_.bounces > bounces_before_roulette) {
            const float worth = !in_medium && (sample.pdf == 0 || sample.pdf > narrow_pdf) ? narrow_worth : 1;
            const float survival = lesser(greatest_survival(in_medium), worth * strength / safe_throughput);
            if (roulette >= survival) return;
            path_.throughput *= 1 / survival;
        }
        go_on({.origin = origin, .direction = sample.to_light, .from_camera = sample.straight && ray_.from_camera});
    }

    TT_INLINE void go_on(const Ray& ray) {
        if (++path_.segments >= Path::max_segments) return;
        const uint32_t index = increment(&pool_.counters->survivors);
        pool_.next.rays[index] = ray;
        pool_.next.paths[index] = path_;
        if (has_media) pool_.next.media[index] = media_;
    }

    const Job& job_;
    const SceneView& scene_;
    const Pool& pool_;
    Loaded<Ray> ray_;
    Path path_;
    MediumStack media_;
};

/// Most scenes have no media, and run faster without the code for them.
template <bool has_media>
struct ShadePaths {
    static constexpr Phase phase = Phase::shade;

    Job job;
    Pool pool;

    /// Paths with the same key, which is below `shading_classes`, are best shaded together.
    TT_INLINE uint32_t key(uint32_t index) const {
        const uint32_t object = pool.hits[index].object;
        return object == none ? 0 : job.scene.objects[object].shading_class;
    }

    TT_INLINE void operator()(uint32_t index) const {
        const Hit hit = pool.hits[index];
        PathVertex<has_media> vertex(job, pool, index);
        if (!hit.found()) {
            vertex.shade_miss();
            return;
        }
        const Path& path = pool.current.paths[index];
        vertex.shade(surface_at(job.scene, pool.current.rays[index], hit, job.repair_normals),
                     NumbersOnDemand{job.sampler_for(path.slot), path.segments});
    }
};

}  // namespace tintype::kernel
