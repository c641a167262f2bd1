#include "import/mitsuba/curves.h"

#include <fmt/core.h>

#include "import/word_reader.h"
#include "scene/geometry/mesh_ops.h"
#include "scene/geometry/strokes.h"

namespace tintype::mitsuba {
namespace {

/// Positions, with their radii.
using Curve = std::vector<glm::dvec4>;

std::vector<Curve> parse_curves(const fs::path& file, const glm::dmat4& to_world) {
    const std::string text = read_text_file(file);
    std::vector<Curve> curves(1);
    int number = 0;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        if (trim(line).empty()) {
            if (!curves.back().empty()) curves.emplace_back();
            continue;
        }
        WordReader words(line);
        glm::dvec4 point;
        for (int i = 0; i < 4; ++i) point[i] = parse_double(words.next_word()).value_or(NAN);
        point = {glm::dvec3(to_world * glm::dvec4(glm::dvec3(point), 1)), point.w};
        if (!(glm::length(point) < max_coordinate && point.w >= 0)) {
            throw Error({fmt::format("{}:{}", file.string(), number), "this is not a point of a curve",
                         "write x, y, z and a radius, with decimal points and spaces between them"});
        }
        curves.back().push_back(point);
    }
    return curves;
}

/// Points on the uniform cubic B-spline that `controls` shape.
Curve sample_spline(const Curve& controls, int steps) {
    Curve points;
    for (size_t first = 0; first + 3 < controls.size(); ++first) {
        for (int step = first == 0 ? 0 : 1; step <= steps; ++step) {
            const double t = static_cast<double>(step) / steps, s = 1 - t;
            const glm::dvec4* p = &controls[first];
            points.push_back((s * s * s * p[0] + (4 - 3 * t * t * (1 + s)) * p[1] + (4 - 3 * s * s * (1 + t)) * p[2] +
                              t * t * t * p[3]) /
                             6.0);
        }
    }
    return points;
}

}  // namespace

Mesh read_curves(const fs::path& file, bool are_splines, const glm::dmat4& to_world, TriangleBudget& budget) {
    const std::vector<Curve> curves = parse_curves(file, to_world);
    const int steps = curves.size() <= 100 ? 16 : 3;
    Mesh points;
    Polylines lines;
    std::vector<float> radii;
    for (const Curve& controls : curves) {
        const Curve curve = are_splines ? sample_spline(controls, steps) : controls;
        if (curve.size() < 2) continue;
        lines.sizes.push_back(curve.size());
        for (size_t i = 0; i < curve.size(); ++i) {
            lines.vertices.push_back(add(points.positions, curve[i]));
            points.uvs[0].emplace_back(0, static_cast<double>(i) / (curve.size() - 1));
            radii.push_back(curve[i].w);
        }
    }
    if (lines.sizes.empty()) {
        throw Error({file.string(), "there is no whole curve",
                     are_splines ? "give each four points or more" : "give each two points or more"});
    }
    budget.spend(count_tube_triangles(lines.vertices.size() - lines.sizes.size()), file.string(), "use fewer curves");
    budget.check_memory();
    return make_tubes(std::move(points), lines, radii);
}

}  // namespace tintype::mitsuba
