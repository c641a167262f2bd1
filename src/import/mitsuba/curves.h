#pragma once

#include "import/expansion.h"
#include "scene/scene.h"

namespace tintype::mitsuba {

/// Tubes along the curves of a file that has "x y z radius" on each line, and a blank line between curves. As in
/// Mitsuba, `to_world` moves the points and leaves the radii alone. Throws Error.
Mesh read_curves(const fs::path& file, bool are_splines, const glm::dmat4& to_world, TriangleBudget& budget);

}  // namespace tintype::mitsuba
