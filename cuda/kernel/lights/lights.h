#pragma once

#include "kernel/lights/area.h"
#include "kernel/lights/environment.h"
#include "kernel/lights/light_tree.h"
#include "kernel/lights/punctual.h"

// All the lights together. Densities here include the chance of choosing the light.

namespace tintype::kernel {

TT_INLINE LightSample sample_light(const SceneView& scene, const LightRecord& light, vec3 from, vec2 u) {
    switch (light.kind) {
        case LightRecord::Kind::triangle: return sample_triangle_light(scene, light, from, u);
        case LightRecord::Kind::sphere: return sample_sphere_light(scene, light, from, u);
        case LightRecord::Kind::sun: return sample_sun(light, u);
        case LightRecord::Kind::environment: return sample_environment(scene.environment, u);
        default: return sample_point_light(light, from);
    }
}

/// `u.x` chooses the light, and what is left of it goes with `u.y` to choose the point: that way a few lights are
/// stratified as if they were one. After an unlikely choice too few bits are left, and `u.z` stands in.
TT_INLINE LightSample sample_lights(const SceneView& scene, const Receiver& receiver, vec3 u) {
    if (!scene.samples_lights) return {};
    DiscreteSample group{0, u.x};
    if (scene.distant_count > 0) group = sample_discrete(scene.distant_chances, scene.distant_count + 1, u.x);
    LightChoice choice{group.index, 0};
    if (group.index < scene.distant_count) {
        choice.chance = scene.lights[group.index].chance;
    } else {
        choice = sample_light_tree(scene.light_tree, receiver, group.rest);
        choice.chance *= scene.tree_chance;
    }
    if (!(choice.chance > 0)) return {};
    Loaded<LightRecord> light = scene.lights[choice.light];
    LightSample sample =
        sample_light(scene, light, receiver.position, {choice.chance > 0x1p-6f ? group.rest : u.z, u.y});
    sample.weight *= 1 / choice.chance;
    sample.pdf *= choice.chance;
    return sample;
}

/// The density with which `sample_lights` finds this point of an emissive surface.
TT_INLINE float pdf_emitter(const SceneView& scene, const Surface& surface, const Receiver& receiver) {
    const uint32_t first = surface.point.object->first_light;
    if (first == none) return 0;
    Loaded<LightRecord> light = scene.lights[first + surface.triangle];
    if (light.trail == none) return 0;
    // From outside a sphere only its near side is sampled, though a ray may pass through that and find the far side.
    if (light.kind == LightRecord::Kind::sphere && sphere_cone_height(light, receiver.position) > 0 &&
        glm::dot(surface.position - light.a, receiver.position - surface.position) < 0) {
        return 0;
    }
    const float chance = scene.tree_chance * chance_in_light_tree(scene.light_tree, receiver, light.trail);
    if (!(chance > 0)) return 0;
    return chance * (light.kind == LightRecord::Kind::sphere
                         ? pdf_sphere_light(light, receiver.position, surface.position, surface.normal)
                         : pdf_triangle_light(light, receiver.position, surface.position));
}

/// The weight of light that a ray scattered with density `scatter_pdf` finds. A camera ray or a polished lobe, whose
/// density is given as zero, has no rival.
TT_INLINE vec3 weigh_emission(Emission emission, float scatter_pdf) {
    return scatter_pdf > 0 && emission.pdf > 0 ? emission.radiance * mis_weight(scatter_pdf, emission.pdf)
                                               : emission.radiance;
}

/// What a ray that leaves the scene finds, weighted against sampling the lights.
TT_INLINE vec3 eval_distant_lights(const SceneView& scene, vec3 direction, float scatter_pdf) {
    vec3 sum(0);
    const auto gather = [&](Emission emission, uint32_t light) {
        emission.pdf *= scene.lights[light].chance;
        sum += weigh_emission(emission, scatter_pdf);
    };
    for (uint32_t sun = 0; sun < scene.sun_count; ++sun) gather(eval_sun(scene.lights[sun], direction), sun);
    if (scene.environment.light != none)
        gather(eval_environment(scene.environment, direction), scene.environment.light);
    return sum;
}

}  // namespace tintype::kernel
