#pragma once

#include "render/compile/scene_data.h"

namespace tintype {

/// Emitters beyond this many triangles are found by scattered rays alone, which is noisier but as true.
inline constexpr size_t max_sampled_lights = size_t{1} << 22;

/// Lists every light with its chance of being sampled, and tells the emissive objects of `data` where theirs are.
/// Materials and geometry must have been compiled, and the primitives not yet rearranged.
LightData compile_lights(const Scene& scene, SceneData& data, EnvironmentData environment);

}  // namespace tintype
