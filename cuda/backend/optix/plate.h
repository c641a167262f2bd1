#pragma once

#include "kernel/geometry/intersect.h"

// Which triangles may lie on each other. The answer errs towards yes: ResolveTies has the last word on each hit.

namespace tintype::optix {

/// A triangle with a thickness.
struct Plate {
    kernel::Triangle triangle;
    glm::vec3 normal;  // unit length, or zero if it has no area
    float margin;      // on each side. It is several times any clearance, and any rounding of the hardware's
};

/// `radius` is that of the triangle's object.
TT_INLINE Plate plate_of(const kernel::Triangle& triangle, float radius) {
    using namespace kernel;
    const vec3 a = triangle.a, b = triangle.b, c = triangle.c;
    const float size = max_of(glm::max(magnitudes(a), glm::max(magnitudes(b), magnitudes(c)))) + radius;
    return {triangle, normalize_or(accurate_cross(b - a, c - a), vec3(0)), 256 * unit_roundoff * size};
}

TT_INLINE bool reaches_plane(const kernel::Triangle& triangle, const Plate& plate, float margin) {
    const glm::vec3 base = plate.triangle.a;
    const glm::vec3 heights = plate.normal * glm::mat3(triangle.a - base, triangle.b - base, triangle.c - base);
    return kernel::max_of(heights) >= -margin && kernel::max_of(-heights) >= -margin;
}

/// Whether all of `other` is outside one edge of `triangle`, or on it. `normal` suits the winding of `triangle`.
TT_INLINE bool is_beyond_an_edge(const kernel::Triangle& other, const kernel::Triangle& triangle, glm::vec3 normal) {
    using namespace kernel;
    const auto is_beyond = [&](vec3 from, vec3 to) {
        const vec3 outward = glm::cross(to - from, normal);
        const float rounding = 16 * unit_roundoff * max_of(magnitudes(to - from));
        const auto is_out = [&](vec3 p) {
            return glm::dot(outward, p - from) >= -rounding * max_of(magnitudes(p - from));
        };
        return is_out(other.a) && is_out(other.b) && is_out(other.c);
    };
    return is_beyond(triangle.a, triangle.b) || is_beyond(triangle.b, triangle.c) || is_beyond(triangle.c, triangle.a);
}

/// Whether they are parallel, touch, and share some area. Neighbours in a flat mesh share none.
TT_INLINE bool may_coincide(const Plate& a, const Plate& b) {
    const float cosine = glm::dot(a.normal, b.normal), margin = a.margin + b.margin;
    if (cosine == 0 || kernel::length_squared(glm::cross(a.normal, b.normal)) > kernel::square(2e-3f)) return false;
    return reaches_plane(a.triangle, b, margin) && reaches_plane(b.triangle, a, margin) &&
           !is_beyond_an_edge(b.triangle, a.triangle, a.normal) &&
           !is_beyond_an_edge(a.triangle, b.triangle, cosine > 0 ? a.normal : -a.normal);
}

/// A bit for each cell of an 8 by 8 grid over a triangle's two weights. A wall is marked only about its skirting.
using Mark = unsigned long long;

TT_INLINE int cell_of(float weight, float last = 7) { return static_cast<int>(fminf(fmaxf(8 * weight, 0), last)); }
TT_INLINE bool is_marked(Mark mark, glm::vec2 where) {
    return (mark >> (8 * cell_of(where.y) + cell_of(where.x)) & 1) != 0;
}

/// The cells of `plate` that `other` may lie on.
TT_INLINE Mark mark_of(const Plate& plate, const Plate& other) {
    using namespace kernel;
    const vec3 base = plate.triangle.a, first = plate.triangle.b - base, second = plate.triangle.c - base;
    const float area = glm::dot(accurate_cross(first, second), plate.normal);
    const glm::mat3 corners(other.triangle.a - base, other.triangle.b - base, other.triangle.c - base);
    const auto range_of = [&](vec3 edge) {  // of the weight that is constant along it
        const vec3 weights = glm::cross(edge, plate.normal) * corners / area;
        const float slack = (plate.margin + other.margin) * glm::length(edge) / area;
        return vec2(-max_of(-weights) - slack, max_of(weights) + slack);
    };
    const vec2 across = range_of(second), up = range_of(-first), sum = range_of(second - first);
    Mark mark = 0;
    for (int row = cell_of(up.x); row <= cell_of(up.y); ++row) {
        const int from = glm::max(cell_of(across.x), cell_of(sum.x) - row - 1);
        const int to = glm::min(cell_of(across.y), cell_of(sum.y, 8) - row);
        if (from <= to) mark |= Mark{(2U << to) - (1U << from)} << 8 * row;
    }
    return mark;
}

}  // namespace tintype::optix
