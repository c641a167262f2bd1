#pragma once

#include "core/warnings.h"
#include "import/converted/handover.h"
#include "scene/scene.h"

namespace tintype::converted {

/// Adds lights and cameras to a scene that has its objects, and sets an exposure that suits them. Throws Error.
void add_lights_and_cameras(const Handover& handover, Scene& scene, Warnings& warnings);

}  // namespace tintype::converted
