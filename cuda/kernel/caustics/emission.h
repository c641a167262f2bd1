#pragma once

#include "kernel/lights/lights.h"
#include "kernel/media/medium.h"

// How a photon sets out. Six random numbers choose a beam and a ray within it, and a guide, which a pilot has trained,
// favours the numbers whose photons matter to the camera.

namespace tintype::kernel {

/// A sun, the environment, a point light, or the lights of one emissive object.
struct PhotonSource {
    uint32_t first_light, light_count;
    uint32_t first_share;  // of light_count + 1 among the emitter_shares, which add up its lights' powers to 1
};

/// The objects [first_object, end_object), of which some cast caustics.
struct PhotonTarget {
    Sphere bounds;
    uint32_t first_object, end_object;

    TT_INLINE bool holds(uint32_t object) const { return object >= first_object && object < end_object; }
};

/// The photons of one source that are first turned by one target. Beams therefore share no path, however they overlap.
struct Beam {
    PhotonSource source;
    PhotonTarget target;
    MediumStack media;  // around the source
};

/// A point of the unit cube in six dimensions: the beam, the aim (two), the place on the light (two) and its part.
struct PhotonNumbers {
    static constexpr int count = 6;

    float u[count];
};

/// The guide cuts that cube into boxes, each with a chance of its own.
struct GuideBox {
    PhotonNumbers lower, size;
};

struct GuidedNumbers {
    PhotonNumbers numbers;
    float density;
};

struct EmissionView {
    const Beam* beams;
    const float* beam_chances;  // cumulative
    uint32_t beam_count;
    const GuideBox* boxes;
    const float* box_chances;  // cumulative
    uint32_t box_count;
    Sphere scene_bounds;

    /// `first.x` chooses the box. The aim and the beam are stratified along with it.
    TT_INLINE GuidedNumbers guide(vec4 first, vec4 second) const {
        const uint32_t chosen = sample_discrete(box_chances, box_count, first.x).index;
        const GuideBox& box = boxes[chosen];
        GuidedNumbers guided{{{first.w, first.y, first.z, second.x, second.y, second.z}},
                             box_chances[chosen + 1] - box_chances[chosen]};
        TT_UNROLL
        for (int i = 0; i < PhotonNumbers::count; ++i) {
            guided.numbers.u[i] = lesser(below_one, box.lower.u[i] + guided.numbers.u[i] * box.size.u[i]);
            guided.density /= box.size.u[i];
        }
        return guided;
    }

    struct Start {
        EmittedRay ray;
        uint32_t beam;
    };

    /// The power is right for numbers that are uniform.
    TT_INLINE Start emit(const SceneView& scene, const PhotonNumbers& numbers) const {
        const auto& [which, aim_x, aim_y, place_x, place_y, part] = numbers.u;
        const uint32_t index = sample_discrete(beam_chances, beam_count, which).index;
        const Beam& beam = beams[index];
        const float* shares = scene.emitter_shares + beam.source.first_share;
        const DiscreteSample light = sample_discrete(shares, beam.source.light_count, part);
        const EmissionNumbers u{{aim_x, aim_y}, {place_x, place_y}, light.rest};

        EmittedRay ray;
        scene.lights[beam.source.first_light + light.index].visit(
            [&](const auto& chosen) { ray = chosen.emit(scene, beam.target.bounds, u); });
        ray.power /= (beam_chances[index + 1] - beam_chances[index]) * (shares[light.index + 1] - shares[light.index]);
        if (ray.distant) {
            ray.origin -=
                ray.direction * (glm::dot(ray.origin - scene_bounds.center, ray.direction) + scene_bounds.radius);
        }
        return {ray, index};
    }
};

}  // namespace tintype::kernel
