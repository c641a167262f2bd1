#pragma once

#include "import/mitsuba/textures.h"

namespace tintype::mitsuba {

/// Adds an emitter that belongs to no shape to the scene's lights, or makes it the environment.
void add_emitter(const Plugin& emitter, Scene& scene, TextureReader& textures, Warnings& warnings);

}  // namespace tintype::mitsuba
