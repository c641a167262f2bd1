#pragma once

#include <span>
#include <string_view>

#include "scene/camera.h"

namespace tintype {

/// Gives each camera the projection that a COLLADA file has for the node of its name. assimp reads only a horizontal
/// field of view well.
void read_collada_optics(std::string_view collada, std::span<Camera> cameras);

}  // namespace tintype
