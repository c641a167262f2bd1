#pragma once

#include "kernel/lights/lights.h"
#include "kernel/staging/backdrop.h"
#include "kernel/staging/floor.h"

// The light on a white floor with nothing in its way, which is what a shadow is measured against.

namespace tintype::kernel {

TT_INLINE LightFocus focus_on(const Floor& floor) { return {pack_coarsely(floor.frame.normal)}; }

/// A light sample and a scattered direction, weighted against each other. Scattered rays find only distant lights.
struct OpenFloorSample {
    LightSample light;
    float share = 0;  // of the light's weight that the floor scatters
    vec3 direction;
    float pdf;
    vec3 sky{0};  // along that direction

    TT_INLINE OpenFloorSample(const SceneView& scene, const Floor& floor, vec3 position, vec3 for_light,
                              vec2 for_scattering)
        : light(sample_lights(scene, receiver_at(position, focus_on(floor)), for_light)) {
        const float density = greater(0, glm::dot(light.to_light, floor.frame.normal)) / pi;
        share = density * (light.pdf > 0 ? mis_weight(light.pdf, density) : 1);
        const vec3 local = sample_cosine(for_scattering);
        direction = glm::normalize(floor.frame.to_world(local));
        pdf = greater(1e-12f, pdf_cosine(local));
        for_each_distant_light(scene, direction, pdf, {}, [&](uint32_t /*group*/, vec3 own) { sky += own; });
    }

    TT_INLINE vec3 radiance() const { return share * light.weight + sky; }
};

/// Integrates those samples over a Fibonacci lattice: for distant lights in parts that add up, and for local lights at
/// each node of the grid.
struct SurveyOpenLight {
    static constexpr uint32_t distant_parts = 256, samples = 64;

    SceneView scene;
    Floor floor;
    bool of_distant;
    uint32_t first_node;
    Aligned4* results;

    TT_INLINE void operator()(uint32_t index) const {
        results[index] = {vec4(of_distant ? distant_part(index) : local_light(first_node + index), 0)};
    }

private:
    TT_INLINE static vec3 lattice_point(uint32_t index, uint32_t count) {
        return {(static_cast<float>(index) + 0.5f) / static_cast<float>(count),
                unit_float(index * 0x9e3779b9U + 0x800000), unit_float(index * 0x6a09e667U)};
    }

    TT_INLINE vec3 distant_part(uint32_t part) const {
        constexpr uint32_t count = distant_parts * samples;
        vec3 sum(0);
        for (uint32_t i = part * samples; i < (part + 1) * samples; ++i) {
            const vec3 u = lattice_point(i, count);
            const OpenFloorSample sample(scene, floor, floor.center, u, vec2(u));
            sum += sample.light.distant ? sample.radiance() : sample.sky;
        }
        return sum / static_cast<float>(count);
    }

    TT_INLINE vec3 local_light(uint32_t node) const {
        const vec3 position = floor.center + floor.frame.to_world({floor.radius * OpenFloorLight::place_of(node), 0});
        vec3 sum(0);
        for (uint32_t i = 0; i < samples; ++i) {
            vec3 u = lattice_point(i, samples);
            u.x = 1 - scene.tree_chance * u.x;  // which is the tree's share of the numbers
            const OpenFloorSample sample(scene, floor, position, u, vec2(0));
            if (!sample.light.distant) sum += sample.share * sample.light.weight;
        }
        return sum * (scene.tree_chance / samples);
    }
};

}  // namespace tintype::kernel
