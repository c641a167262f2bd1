#pragma once

#include "render/compile/scene_data.h"

namespace tintype {

/// Lists every light with its chance of being sampled, and tells the emissive objects of `data` where theirs are.
/// Materials and geometry must have been compiled, and the primitives not yet rearranged.
LightData compile_lights(const Scene& scene, SceneData& data, EnvironmentData environment);

}  // namespace tintype
