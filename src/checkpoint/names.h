#pragma once

#include <array>
#include <string_view>

// The words that a saved render has for each enumeration, in its order. They are part of the format.

namespace tintype::saved_names {

inline constexpr std::array<std::string_view, 2> sampler{"sobol", "philox"};
inline constexpr std::array<std::string_view, 3> filter{"box", "tent", "gaussian"};
inline constexpr std::array<std::string_view, 2> projection{"perspective", "orthographic"};
inline constexpr std::array<std::string_view, 5> fov_axis{"vertical", "horizontal", "shorter", "longer", "diagonal"};

}  // namespace tintype::saved_names
