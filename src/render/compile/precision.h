#pragma once

#include <optional>
#include <string>

#include "core/warnings.h"
#include "scene/geometry/measure.h"
#include "scene/settings.h"

// The sizes and views that the kernels' floats can cope with.

namespace tintype {

/// Of a scene, or of an instanced mesh in its own space. Intersection cubes lengths.
inline constexpr double largest_radius = 1e11, smallest_radius = 5e-10;

/// Why a scene of that extent cannot be rendered, with no `where`; unset if it can.
std::optional<Problem> extent_fault(const Bounds& extent);

/// The point that kernels call (0, 0, 0). Throws Error if there is an extent_fault.
glm::dvec3 choose_origin(const Bounds& extent);

/// Throws the Error that a Renderer of `scene` would for that camera, without building one.
void check_view(const Scene& scene, const RenderSettings& settings);

/// Warns if there is nothing to see, or if rounding will spoil what `camera` sees.
void warn_of_unseen(const Scene& scene, const Camera& camera, const std::string& where, Warnings& warnings);

}  // namespace tintype
