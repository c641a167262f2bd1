#pragma once

#include <span>

#include "render/compile/objects.h"
#include "scene/geometry/solids.h"

namespace tintype {

/// Finds the visible objects that are solids, flat glass or bulbs, or that cast caustics, and tells `objects` of the
/// first three.
GlassData compile_glass(const Scene& scene, const ObjectCompiler& compiler, ShapeSurvey& shapes,
                        std::span<kernel::ObjectRecord> objects);

/// Encloses them all; it has no radius if there are none.
kernel::Sphere enclose(std::span<const kernel::Sphere> spheres);

}  // namespace tintype
