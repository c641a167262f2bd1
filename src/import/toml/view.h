#pragma once

#include "import/toml/value.h"
#include "scene/scene.h"

namespace tintype::native {

/// Numbers are read as doubles, so a larger integer is written as text.
inline constexpr uint64_t largest_plain_integer = (uint64_t{1} << 53) - 1;

Camera read_camera(const Value& value, const std::string& default_name);

/// [camera] or [[camera]]; none if `tables` is null.
std::vector<Camera> read_cameras(const Value* tables);

/// [render]: the scene's hints. What it does not mention stays.
void read_render_settings(const Value& value, Scene& scene);

}  // namespace tintype::native
