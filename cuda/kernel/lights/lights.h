#pragma once

#include <cstring>

#include "kernel/lights/environment.h"
#include "kernel/lights/instance.h"
#include "kernel/lights/point.h"
#include "kernel/lights/sphere.h"
#include "kernel/lights/sun.h"
#include "kernel/type_list.h"

// All the lights together. Densities here include the chance of choosing the light.

namespace tintype::kernel {

using Lights = TypeList<TriangleLight, SphereLight, InstanceLight, PointSource, Sun, EnvironmentLight>;

/// Any one of the Lights.
struct alignas(16) LightRecord {
    uint32_t storage[Lights::largest_size / 4];
    uint8_t kind;
    uint8_t group;       // among the light groups of the scene
    float chance;        // of a distant light: that it is the one sampled
    uint32_t bit_trail;  // of any other: the turns that lead to it in the light tree, the first in the lowest bit

    template <class Light>
    static LightRecord of(const Light& light) {
        LightRecord record{{}, Lights::index_of<Light>, 0, 0, none};
        std::memcpy(record.storage, &light, sizeof light);
        return record;
    }

    template <class Light>
    TT_INLINE Light as() const {
        Light light;
        memcpy(&light, storage, sizeof light);
        return light;
    }

    /// Calls `visitor` with the light, if it is of a kind in `mask`.
    template <uint32_t mask = ~0U, class Visitor>
    TT_INLINE void visit(const Visitor& visitor) const {
        Lights::visit<mask>(kind, [&](auto type) { visitor(as<typename decltype(type)::type>()); });
    }
};

/// One of the distant lights or, with the next index, the tree.
TT_INLINE DiscreteSample choose_distant_light(const SceneView& scene, float u) {
    return scene.distant_count > 0 ? sample_discrete(scene.distant_chances, scene.distant_count + 1, u)
                                   : DiscreteSample{0, u};
}

/// `u.x` has chosen a light with that chance, and the `rest` of it goes with `u.y` to choose the point: that way a few
/// lights are stratified as if they were one. After an unlikely choice too few bits are left, and `u.z` stands in.
TT_INLINE vec3 numbers_for_point(vec3 u, float rest, float chance) { return {chance > 0x1p-6f ? rest : u.z, u.y, u.z}; }

template <uint32_t mask = ~0U>
TT_INLINE LightSample sample_chosen_light(const SceneView& scene, LightChoice choice, const Receiver& receiver,
                                          vec3 u) {
    LightSample sample;
    Loaded<LightRecord> record = scene.lights[choice.light];
    record.visit<mask>([&](const auto& light) { sample = light.sample(scene, receiver, u); });
    sample.group = record.group;
    return sample.given(choice.chance);
}

template <uint32_t mask = ~0U>
TT_INLINE LightSample sample_lights(const SceneView& scene, const Receiver& receiver, vec3 u) {
    if (!scene.samples_lights) return {};
    DiscreteSample group = choose_distant_light(scene, u.x);
    LightChoice choice{group.index, 0};
    if (group.index < scene.distant_count) {
        choice.chance = scene.lights[group.index].chance;
    } else {
        choice = sample_light_tree(scene.light_tree, receiver, group.rest);
        choice.chance *= scene.tree_chance;
    }
    if (!(choice.chance > 0)) return {};
    return sample_chosen_light<mask>(scene, choice, receiver, numbers_for_point(u, group.rest, choice.chance));
}

/// The density with which `sample_lights` finds this point of an emissive surface.
template <uint32_t mask = ~0U>
TT_INLINE float pdf_emitter(const SceneView& scene, const Surface& surface, const Receiver& receiver) {
    const ObjectRecord& object = *surface.point.object;
    if (object.first_light == none) return 0;
    const bool is_one_light =
        object.is(ObjectFlags::instance) && scene.lights[object.first_light].kind == Lights::index_of<InstanceLight>;
    const LightRecord& record = scene.lights[object.first_light + (is_one_light ? 0 : surface.triangle)];
    if (record.bit_trail == none) return 0;
    const float chance = scene.tree_chance * chance_in_light_tree(scene.light_tree, receiver, record.bit_trail);
    if (!(chance > 0)) return 0;
    float pdf = 0;
    record.visit<mask>([&](const auto& light) {
        if constexpr (requires { light.pdf(scene, receiver, surface); }) pdf = light.pdf(scene, receiver, surface);
    });
    return chance * pdf;
}

/// The weight of light that a ray scattered with density `scatter_pdf` finds. A camera ray or a specular lobe, whose
/// density is given as zero, has no rival.
TT_INLINE vec3 weigh_emission(Emission emission, float scatter_pdf) {
    return scatter_pdf > 0 && emission.pdf > 0 ? emission.radiance * mis_weight(scatter_pdf, emission.pdf)
                                               : emission.radiance;
}

/// Calls `visit(group, radiance)` for each light that a ray finds by leaving the scene. The radiance is weighted
/// against sampling the lights and against photons.
template <class Visit>
TT_INLINE void for_each_distant_light(const SceneView& scene, vec3 direction, float scatter_pdf, Ceilings ceilings,
                                      const Visit& visit) {
    for (uint32_t i = 0; i < scene.distant_count; ++i) {
        const LightRecord& record = scene.lights[i];
        record.visit([&](const auto& light) {
            if constexpr (requires { light.eval(scene, direction); }) {
                const Emission emission = light.eval(scene, direction);
                visit(record.group, weigh_emission({emission.radiance, emission.pdf * record.chance}, scatter_pdf) *
                                        ceilings.share_of(luminance(emission.radiance), true));
            }
        });
    }
}

}  // namespace tintype::kernel
