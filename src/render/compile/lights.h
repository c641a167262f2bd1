#pragma once

#include "render/compile/scene_data.h"

namespace tintype {

/// Emitters beyond this many triangles are found by scattered rays alone, which is noisier but as true.
inline constexpr size_t max_sampled_lights = size_t{1} << 22;

/// While emissive instances have no more triangles than this, each is a light in its own right, which is a little less
/// noisy than sharing them.
inline constexpr size_t max_unshared_lights = size_t{1} << 18;

/// Lists every light with its chance of being sampled, and tells the emissive objects of `data` where theirs are.
/// Materials and geometry must have been compiled.
LightData compile_lights(const Scene& scene, SceneData& data, EnvironmentData environment);

}  // namespace tintype
