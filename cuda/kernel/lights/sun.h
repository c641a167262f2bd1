#pragma once

#include "kernel/lights/light.h"

namespace tintype::kernel {

struct Sun {
    vec3 to_sun;
    float cone_height;  // see sample_cone; zero if it has no size
    vec3 total;         // its radiance times its solid angle: for a small one, its irradiance

    TT_INLINE LightSample sample(const SceneView& /*scene*/, const Receiver& /*receiver*/, vec3 u) const {
        if (cone_height == 0) return {to_sun, total, 0, true};
        return {Cone{to_sun, cone_height}.sample(vec2(u)), total, pdf_cone(cone_height), true};
    }

    TT_INLINE EmittedRay emit(const SceneView& scene, Sphere target, const EmissionNumbers& u) const {
        return emit_from_afar(sample(scene, {}, vec3(u.place, 0)), target, u.aim);
    }

    TT_INLINE Emission eval(const SceneView& /*scene*/, vec3 direction) const {
        if (!(length_squared(direction - to_sun) < 2 * cone_height)) return {};
        return {total * pdf_cone(cone_height), pdf_cone(cone_height)};
    }
};

}  // namespace tintype::kernel
