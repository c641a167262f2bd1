#pragma once

#include "scene/scene.h"

// What is meant by a mesh that faces inwards.

namespace tintype {

/// Such glass is a bubble if other glass may surround it. Otherwise it is wound the wrong way by mistake, and this
/// turns it round. Returns whether there was any.
bool turn_glass_outwards(Scene& scene);

/// A dark, single-sided material draws an outline if its meshes all face inwards, and the largest fits closely around
/// another object without lining one. This makes it unlit, so that it shuts out no light.
void open_outlines(Scene& scene);

}  // namespace tintype
