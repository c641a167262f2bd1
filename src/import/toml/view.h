#pragma once

#include "import/toml/value.h"
#include "scene/scene.h"

namespace tintype::native {

// In the order of their enumerations.
inline constexpr auto axis_names =
    std::to_array<std::string_view>({"vertical", "horizontal", "shorter", "longer", "diagonal"});
inline constexpr auto filter_names = std::to_array<std::string_view>({"box", "tent", "gaussian"});
inline constexpr auto sampler_names = std::to_array<std::string_view>({"sobol", "philox"});

/// Numbers are read as doubles, so a larger seed is written as text.
inline constexpr uint64_t largest_plain_seed = (uint64_t{1} << 53) - 1;

/// [camera] or [[camera]]; none if `tables` is null.
std::vector<Camera> read_cameras(const Value* tables);

/// [render]: the scene's hints, and whether its normals are repaired. What it does not mention stays.
void read_render_settings(const Value& value, Scene& scene);

}  // namespace tintype::native
