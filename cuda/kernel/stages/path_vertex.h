#pragma once

#include "kernel/lights/lights.h"
#include "kernel/materials/layer.h"
#include "kernel/stages/state.h"

namespace tintype::kernel {

/// A path at the end of its ray, on a surface or in a medium, and the two ways in which it sends rays on from there.
struct PathVertex {
    const LaunchParams& params;
    const Pool& pool;
    uint32_t index;
    Loaded<Ray> ray = pool.current.rays[index];
    Path path = pool.current.paths[index];

    /// That the ray came through. It is read when it is needed, to spare registers.
    TT_INLINE MediumStack media() const { return params.scene.has_media ? pool.current.media[index] : MediumStack{}; }

    TT_INLINE vec4 draw(uint32_t block) const { return params.sampler_for(path.slot).draw(block); }

    /// `scattered` is the share of the light's radiance that goes back along the path.
    TT_INLINE void send_shadow_ray(vec3 origin, const LightSample& light, vec3 scattered, MediumStack around) const {
        const vec3 radiance = path.throughput * scattered * light.weight;
        if (is_black(radiance)) return;
        Ray shadow{.origin = origin,
                   .direction = light.to_light,
                   .in_medium = around.current() != none,
                   .to_point = light.pdf == 0,
                   .bounces = path.bounces + 1U};
        if (!light.distant) {
            shadow.reach = glm::distance(origin, light.end);
            if (shadow.reach > 1e-15f) shadow.direction = (light.end - origin) * (1 / shadow.reach);
        }
        const uint32_t place = increment(&pool.counters->shadows);
        pool.shadows.rays[place] = shadow;
        pool.shadows.loads[place] = {radiance, path.slot};
        if (params.scene.has_media) pool.shadows.media[place] = around;
    }

    /// Weights the path by the sample, and sends it on if it survives Russian roulette, which `u` decides.
    TT_INLINE void bounce(vec3 origin, MediumStack around, const BsdfSample& sample, LightFocus focus, float u,
                          bool in_medium) {
        path.throughput *= sample.weight;
        path.eta_squared = shorten(lengthen(path.eta_squared) * square(sample.eta));
        path.covered = 1;
        if (sample.straight) {
            path.travelled += glm::distance(ray.origin, origin);
        } else {
            path.travelled = 0;
            path.scatter_pdf = sample.pdf;
            path.focus_axis = focus.axis;
            path.focus_level = focus.level;
            if (sample.pdf > 0) path.diffused = 1;
        }
        if (!is_finite(path.throughput.x + path.throughput.y + path.throughput.z)) {
            return params.deposit(path.slot, path.throughput);  // so that the film rejects the sample and counts it
        }
        const float survival = survival_chance(sample.pdf, in_medium);
        if (u >= survival) return;
        path.throughput *= 1 / survival;
        go_on(Ray{.origin = origin, .direction = sample.to_light, .from_camera = sample.straight && ray.from_camera},
              around);
    }

    TT_INLINE void go_on(const Ray& next, MediumStack around) {
        if (++path.segments >= Path::max_segments) return;
        const uint32_t place = pool.push_survivor(next, path);
        if (params.scene.has_media) pool.next.media[place] = around;
    }

    TT_INLINE float survival_chance(float pdf, bool in_medium) const {
        // Roulette spares direct light, and any path that still carries this share of what it started with. A quarter
        // gives less noise for the time than an eighth or a half.
        constexpr float safe_throughput = 0.25f;
        const float strength = max_of(path.throughput) * lengthen(path.eta_squared);
        if (!(strength > 0)) return 0;
        if (path.bounces <= 1) return 1;

        // What a narrow lobe reflects is found by its ray alone, lights included, so such a ray is worth more.
        const float worth = !in_medium && (pdf == 0 || pdf > 1) ? 8 : 1;

        // Even a lossless path has to end. In a cloud, walks of thousands of steps carry real light, so there the odds
        // rise with the path's age.
        float most = path.bounces > 64 ? 0.98f : 1;
        if (in_medium) most = path.bounces > 256 ? 1 - 1.0f / static_cast<float>(path.bounces) : 1;
        return lesser(most, worth * strength / safe_throughput);
    }
};

}  // namespace tintype::kernel
