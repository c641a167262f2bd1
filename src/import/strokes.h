#pragma once

#include "import/expansion.h"
#include "scene/geometry/spacing.h"
#include "scene/geometry/strokes.h"
#include "scene/scene.h"

// Points and lines that a file gives no width. Too many lines throw Error, naming `where`.

namespace tintype {

inline void check_stroke_triangles(uint64_t triangles, const std::string& where) {
    TriangleBudget budget;
    budget.spend(static_cast<double>(triangles), where, "thin out its lines");
    budget.check_memory();
}

inline Mesh draw_points(Mesh points, std::optional<double> width) {
    const std::vector radii = width ? std::vector{static_cast<float>(*width / 2)} : covering_radii(points.positions);
    return make_beads(std::move(points), radii);
}

inline Mesh draw_lines(Mesh points, const Polylines& lines, std::optional<double> width, const std::string& where) {
    check_stroke_triangles(count_tube_triangles(lines.vertices.size()), where);
    const float radius = width ? static_cast<float>(*width / 2) : line_radius(bounds_of(points.positions));
    return make_tubes(std::move(points), lines, {&radius, 1});
}

}  // namespace tintype
