#pragma once

#include "render/compile/emitters.h"

namespace tintype {

/// Groups the lights of `list` into the `sources` of `lights`, whose environment and count of distant lights are known.
void list_caustic_lights(LightData& lights, const LightList& list, const kernel::SceneView& scene,
                         std::span<const kernel::ObjectRecord> objects);

}  // namespace tintype
