#pragma once

#include "kernel/lights/lights.h"
#include "kernel/scattering/material.h"
#include "kernel/stages/state.h"

namespace tintype::kernel {

/// Takes one path from the end of a ray to the start of the next: it gathers the light found there, sends a shadow
/// ray to a sampled light, scatters, and plays roulette.
class PathVertex {
public:
    TT_INLINE PathVertex(const Job& job, const Pool& pool, uint32_t index)
        : job_(job),
          scene_(job.scene),
          pool_(pool),
          ray_(pool.current.rays[index]),
          path_(pool.current.paths[index]),
          media_(job.scene.has_media ? pool.current.media[index] : MediumStack{}) {}

    TT_INLINE void shade(const Hit& hit) {
        Surface surface;
        if (hit.found()) surface = surface_at(scene_, ray_, hit);
        if (media_.current() != none) {
            const float length = hit.found() ? glm::distance(ray_.origin, surface.position) : far_away;
            if (!fly_through(scene_.media[media_.current()], length)) return;
        }
        if (!hit.found()) {
            escape();
            return;
        }
        const MaterialRecord& material = scene_.materials[surface.point.object->material];
        const Sight sight{-ray_.direction, job_.repair_normals, -1};
        gather_emission(surface, material, sees_front(surface, sight));
        if (material.boundary_only) {
            cross_boundary(surface);
        } else if (path_.bounces < job_.max_bounces) {
            scatter_at(surface, sight);
        }
    }

private:
    static constexpr uint32_t bounces_before_roulette = 3;
    static constexpr uint32_t bounces_before_cap = 64;  // from here on even a lossless path may end, so that all do

    TT_INLINE vec4 draw(uint32_t block) const { return job_.sampler_for(path_.slot).draw(block); }

    TT_INLINE void escape() const {
        if (job_.transparent && path_.bounces == 0) {
            // What a medium absorbed on the way covers the background; what it scattered is counted by other paths.
            job_.results[path_.slot].value.w = 1 - mean_of(path_.throughput);
            return;
        }
        const vec3 radiance = eval_distant_lights(scene_, ray_.direction, path_.scatter_pdf);
        if (!is_black(radiance)) job_.deposit(path_.slot, path_.throughput * radiance);
    }

    TT_INLINE void gather_emission(const Surface& surface, const MaterialRecord& material, bool front) const {
        if (is_black(material.emission.factor) || !(front || material.emits_both_sides)) return;
        if (material.unlit && path_.diffused != 0) return;
        Emission emission{eval_color(scene_, material.emission, surface.point)};
        if (path_.scatter_pdf > 0) {
            emission.pdf = pdf_emitter(scene_, surface, ray_.origin - path_.travelled * ray_.direction);
        }
        job_.deposit(path_.slot, path_.throughput * weigh_emission(emission, path_.scatter_pdf));
    }

    /// Returns whether the path reaches the end of its ray.
    TT_INLINE bool fly_through(const MediumRecord& medium, float length) {
        const vec4 u = draw(medium_block(path_.segments));
        const FlightSample flight = sample_flight(medium, length, path_.throughput, {u.x, u.y});
        path_.throughput *= flight.weight;
        if (is_black(path_.throughput)) return false;
        if (!flight.scattered) return true;
        if (path_.bounces >= job_.max_bounces) return false;

        const vec3 position = ray_.origin + flight.distance * ray_.direction;
        const LightSample light = sample_lights(scene_, position, vec3(draw(light_block(path_.segments))));
        const float phase = pdf_phase(medium.anisotropy, glm::dot(ray_.direction, light.to_light));
        send_shadow_ray(position, light, {vec3(phase), phase}, media_);

        const vec4 v = draw(scatter_block(path_.segments));
        const vec3 local = sample_phase(medium.anisotropy, {v.x, v.y});
        const BsdfSample sample{.to_light = glm::normalize(frame_about(ray_.direction).to_world(local)),
                                .weight = vec3(1),
                                .pdf = pdf_phase(medium.anisotropy, local.z)};
        bounce(position, sample, v.w);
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
    TT_INLINE Departure depart(const Surface& surface, vec3 direction, bool transmitted) const {
        const bool from_front = glm::dot(ray_.direction, surface.normal) <= 0;
        const bool to_front = job_.repair_normals ? from_front != transmitted : glm::dot(direction, surface.normal) > 0;
        vec3 origin = departure_point(surface, to_front);
        if (job_.repair_normals) origin += terminator_lift(surface, to_front, direction);
        return {origin, media_after(media_, *surface.point.object, from_front, to_front)};
    }

    TT_INLINE void scatter_at(const Surface& surface, Sight sight) {
        const vec4 u = draw(light_block(path_.segments));
        const ChosenMaterial chosen = choose_material(scene_, surface, sight, u.w);
        if (chosen.record->disperses && path_.channel == 0) keep_one_channel();
        sight.channel = static_cast<int>(path_.channel) - 1;
        Bsdf bsdf;
        build_bsdf(bsdf, scene_, surface, sight, chosen);

        if (bsdf.has_spread) {
            const LightSample light = sample_lights(scene_, surface.position, vec3(u));
            if (!is_black(light.weight)) {
                const BsdfValue value = eval_bsdf(bsdf, light.to_light);
                const Departure departure = depart(surface, light.to_light, value.transmitted);
                send_shadow_ray(departure.origin, light, value, departure.media);
            }
        }

        const vec4 v = draw(scatter_block(path_.segments));
        const BsdfSample sample = sample_bsdf(bsdf, vec3(v));
        if (is_black(sample.weight)) return;
        const Departure departure = depart(surface, sample.to_light, sample.transmitted);
        media_ = departure.media;
        bounce(departure.origin, sample, v.w);
    }

    TT_INLINE void keep_one_channel() {
        const auto channel = static_cast<uint32_t>(3 * draw(dispersion_block).x);
        path_.channel = channel + 1;
        path_.throughput *= vec3(channel == 0 ? 3 : 0, channel == 1 ? 3 : 0, channel == 2 ? 3 : 0);
    }

    TT_INLINE void send_shadow_ray(vec3 origin, const LightSample& light, const BsdfValue& scattered,
                                   MediumStack media) const {
        vec3 radiance = path_.throughput * scattered.value * light.weight;
        if (is_black(radiance)) return;
        if (light.pdf > 0) radiance *= mis_weight(light.pdf, scattered.pdf);

        Ray ray{.origin = origin,
                .direction = light.to_light,
                .in_medium = media.current() != none,
                .bounces = static_cast<uint16_t>(path_.bounces + 1)};
        if (!light.distant) {
            ray.reach = glm::distance(origin, light.end);
            ray.direction = normalize_or(light.end - origin, light.to_light);
        }
        const uint32_t index = increment(&pool_.counters->shadows);
        pool_.shadows.rays[index] = ray;
        pool_.shadows.loads[index] = {radiance, path_.slot};
        if (scene_.has_media) pool_.shadows.media[index] = media;
    }

    TT_INLINE void bounce(vec3 origin, const BsdfSample& sample, float roulette) {
        path_.throughput *= sample.weight;
        path_.eta_squared *= square(sample.eta);
        ++path_.bounces;
        if (sample.straight) {
            path_.travelled += glm::distance(ray_.origin, origin);
        } else {
            path_.travelled = 0;
            path_.scatter_pdf = sample.pdf;
            if (sample.pdf > 0) path_.diffused = 1;
        }

        const float strength = max_of(path_.throughput) * path_.eta_squared;
        if (!is_finite(path_.throughput.x + path_.throughput.y + path_.throughput.z)) {
            job_.deposit(path_.slot, path_.throughput);  // so that the film rejects the sample and counts it
            return;
        }
        if (!(strength > 0)) return;
        if (path_.bounces > bounces_before_roulette) {
            const float survival = lesser(path_.bounces > bounces_before_cap ? 0.98f : 1.0f, strength);
            if (roulette >= survival) return;
            path_.throughput /= survival;
        }
        go_on({.origin = origin, .direction = sample.to_light});
    }

    TT_INLINE void go_on(const Ray& ray) {
        if (++path_.segments >= Path::max_segments) return;
        const uint32_t index = increment(&pool_.counters->survivors);
        pool_.next.rays[index] = ray;
        pool_.next.paths[index] = path_;
        if (scene_.has_media) pool_.next.media[index] = media_;
    }

    const Job& job_;
    const SceneView& scene_;
    const Pool& pool_;
    Ray ray_;
    Path path_;
    MediumStack media_;
};

struct ShadePaths {
    Job job;
    Pool pool;

    TT_INLINE void operator()(uint32_t index) const {
        const Hit hit = pool.hits[index];
        PathVertex(job, pool, index).shade(hit);
    }
};

}  // namespace tintype::kernel
