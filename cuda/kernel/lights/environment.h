#pragma once

#include "kernel/lights/light.h"

// Sampling picks a texel and then jitters by a tent, so the density is filtered exactly as the radiance is: a sun in
// one texel has no bright rim that the samples neglect.

namespace tintype::kernel {

/// `sine` is of the angle from the pole, where the image is stretched.
TT_INLINE Emission read_environment(const EnvironmentView& environment, vec2 uv, float sine) {
    const glm::ivec2 size = environment.size;
    const vec2 at = uv * vec2(size) - 0.5f, corner = glm::floor(at), blend = at - corner;
    const int x = static_cast<int>(corner.x), y = static_cast<int>(corner.y);
    const int left = x < 0 ? size.x - 1 : x, right = x + 1 < size.x ? x + 1 : 0;
    const Aligned4* above = environment.texels + static_cast<size_t>(glm::max(y, 0)) * size.x;
    const Aligned4* below = environment.texels + static_cast<size_t>(glm::min(y + 1, size.y - 1)) * size.x;
    const vec4 texel = bilinear(above[left], above[right], below[left], below[right], blend);
    return {environment.strength * vec3(texel), texel.w / (2 * pi * pi * greater(sine, 1e-7f))};
}

TT_INLINE Emission eval_environment(const EnvironmentView& environment, vec3 direction) {
    const vec3 local = direction * environment.to_world;
    const float sine = sqrtf(local.x * local.x + local.z * local.z);
    const vec2 uv(saturate(0.5f + angle_of(local.x, -local.z) / (2 * pi)), saturate(angle_of(sine, local.y) / pi));
    return read_environment(environment, uv, sine);
}

TT_INLINE LightSample sample_environment(const EnvironmentView& environment, vec2 u) {
    const glm::uvec2 size(environment.size);
    const DiscreteSample row = sample_discrete(environment.rows, size.y, u.y);
    const DiscreteSample column = sample_discrete(environment.columns + size_t{row.index} * (size.x + 1), size.x, u.x);
    vec2 uv =
        (vec2(column.index, row.index) + 0.5f + vec2(sample_tent(column.rest), sample_tent(row.rest))) / vec2(size);
    uv = {saturate(uv.x - floorf(uv.x)), 1 - fabsf(1 - fabsf(uv.y))};  // wraps around, and reflects at the poles

    const vec2 around = on_circle(uv.x), polar = cosine_and_sine(pi * uv.y);
    const float cosine = polar.x, sine = polar.y;
    const Emission found = read_environment(environment, uv, sine);
    if (!(found.pdf > 0)) return {};
    return {.to_light = glm::normalize(environment.to_world * vec3(sine * around.y, cosine, -sine * around.x)),
            .weight = found.radiance / found.pdf,
            .pdf = found.pdf,
            .distant = true};
}

/// There is one at most, and the SceneView has its image.
struct EnvironmentLight {
    TT_INLINE static LightSample sample(const SceneView& scene, const Receiver& /*receiver*/, vec3 u) {
        return sample_environment(scene.environment, vec2(u));
    }
    TT_INLINE static EmittedRay emit(const SceneView& scene, Sphere target, const EmissionNumbers& u) {
        return emit_from_afar(sample_environment(scene.environment, u.place), target, u.aim);
    }
    TT_INLINE static Emission eval(const SceneView& scene, vec3 direction) {
        return eval_environment(scene.environment, direction);
    }
};

}  // namespace tintype::kernel
