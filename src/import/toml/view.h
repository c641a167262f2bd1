#pragma once

#include "import/toml/value.h"
#include "scene/scene.h"

namespace tintype::native {

Camera read_camera(const Value& value, const std::string& default_name);

/// [render]: the scene's hints, and whether its normals are repaired.
void read_render_settings(const Value& value, Scene& scene);

}  // namespace tintype::native
