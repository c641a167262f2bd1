#include "scene/geometry/mesh_ops.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>

#include "core/error.h"
#include "scene/geometry/measure.h"

namespace tintype {
namespace {

/// Twice the area long. Doubles keep it from overflowing or vanishing at any scale that floats can hold.
glm::dvec3 area_normal(glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) { return glm::cross(b - a, c - a); }

/// Positive if a, b, c turn anticlockwise.
double turn(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

/// Cuts triangles off an anticlockwise outline; Meisters (1975) shows that a simple one always has an ear to cut.
class EarClipper {
public:
    EarClipper(std::span<const glm::vec3> positions, std::span<const uint32_t> polygon, glm::dvec3 normal) {
        const glm::dvec3 size = glm::abs(normal);
        const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
        for (const uint32_t vertex : polygon) {
            const glm::vec3 p = positions[vertex];
            const glm::dvec2 point(p[(axis + 1) % 3], normal[axis] > 0 ? p[(axis + 2) % 3] : -p[(axis + 2) % 3]);
            if (corners_.empty() || point != corners_.back().point) corners_.push_back({point, vertex});
        }
        if (corners_.size() > 1 && corners_.front().point == corners_.back().point) corners_.pop_back();
        for (size_t i = 0; i < corners_.size(); ++i) {
            corners_[i].next = &corners_[(i + 1) % corners_.size()];
            corners_[i].next->previous = &corners_[i];
        }
        for (const Corner& corner : corners_) {
            if (turn_at(corner) <= 0) concave_.push_back(&corner);
        }
        std::ranges::sort(concave_, {}, x_of);
    }

    bool clip(std::vector<glm::uvec3>& triangles) {
        bool exact = true;
        Corner* corner = corners_.data();
        size_t refused = 0;
        for (size_t left = corners_.size(); left >= 3; corner = corner->next) {
            const bool spent = tests_ > max_tests || (!exact && tests_ > max_tests_a_corner * corners_.size());
            const bool stuck = refused > 2 * left || spent;
            // A corner with no area goes only after a lap without ears, since its removal leaves a T-junction.
            if (!stuck && !is_ear(*corner) && !(refused >= left && turn_at(*corner) == 0)) {
                ++refused;
                continue;
            }
            exact = exact && !stuck;
            triangles.emplace_back(corner->previous->vertex, corner->vertex, corner->next->vertex);
            corner->previous->next = corner->next;
            corner->next->previous = corner->previous;
            corner->clipped = true;
            corner = corner->next;  // skipping a corner avoids fans of slivers
            refused = 0;
            --left;
        }
        return exact;
    }

private:
    struct Corner {
        glm::dvec2 point;
        uint32_t vertex;
        Corner *previous = nullptr, *next = nullptr;
        bool clipped = false;
    };

    static constexpr uint64_t max_tests = 200'000'000;   // about a second
    static constexpr uint64_t max_tests_a_corner = 200;  // once the result is a guess anyway

    static double x_of(const Corner* corner) { return corner->point.x; }

    static double turn_at(const Corner& corner) {
        return turn(corner.previous->point, corner.point, corner.next->point);
    }

    bool is_ear(const Corner& tip) {
        ++tests_;
        if (turn_at(tip) <= 0) return false;
        const glm::dvec2 a = tip.previous->point, b = tip.point, c = tip.next->point;
        const auto [left, right] = std::minmax({a.x, b.x, c.x});
        const auto first = std::ranges::lower_bound(concave_, left, {}, x_of);
        return std::none_of(first, std::ranges::upper_bound(concave_, right, {}, x_of), [&](const Corner* other) {
            ++tests_;
            const glm::dvec2 p = other->point;
            if (other->clipped || p == a || p == b || p == c) return false;
            return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
        });
    }

    std::vector<Corner> corners_;
    std::vector<const Corner*> concave_;  // if any corner lies within a would-be ear, one of these does
    uint64_t tests_ = 0;
};

}  // namespace

std::vector<glm::vec3> smooth_normals(std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles) {
    std::vector<glm::vec3> normals(positions.size(), glm::vec3(0));
    for (const glm::uvec3 triangle : triangles) {
        const std::array<glm::dvec3, 3> p{positions[triangle.x], positions[triangle.y], positions[triangle.z]};
        const glm::dvec3 normal = area_normal(p[0], p[1], p[2]);
        const double length = glm::length(normal);
        if (length == 0) continue;
        for (int i = 0; i < 3; ++i) {
            const float cotangent = glm::dot(p[(i + 1) % 3] - p[i], p[(i + 2) % 3] - p[i]) / length;
            normals[triangle[i]] += glm::vec3(normal / length) * std::atan2(1.0f, cotangent);
        }
    }
    for (glm::vec3& normal : normals) {
        const float length = glm::length(normal);
        normal = length > 0 ? normal / length : glm::vec3(0);
    }
    return normals;
}

void wind_to_match_normals(Mesh& mesh) {
    if (mesh.normals.empty()) return;
    for (glm::uvec3& t : mesh.triangles) {
        const glm::dvec3 wanted = mesh.normals[t.x] + mesh.normals[t.y] + mesh.normals[t.z];
        const glm::dvec3 actual = area_normal(mesh.positions[t.x], mesh.positions[t.y], mesh.positions[t.z]);
        if (glm::dot(wanted, actual) < 0) std::swap(t.y, t.z);
    }
}

bool triangulate(std::span<const glm::vec3> positions, std::span<const uint32_t> polygon,
                 std::vector<glm::uvec3>& triangles) {
    if (polygon.size() > 3) {
        const auto fan_normal = [&](size_t i) {
            return area_normal(positions[polygon[0]], positions[polygon[i - 1]], positions[polygon[i]]);
        };
        glm::dvec3 normal(0);
        for (size_t i = 2; i < polygon.size(); ++i) normal += fan_normal(i);
        // A fan covers the polygon exactly unless one of its triangles is turned over.
        for (size_t i = 2; i < polygon.size(); ++i) {
            if (glm::dot(fan_normal(i), normal) < 0) return EarClipper(positions, polygon, normal).clip(triangles);
        }
    }
    for (size_t i = 2; i < polygon.size(); ++i) triangles.emplace_back(polygon[0], polygon[i - 1], polygon[i]);
    return true;
}

NarrowedPositions narrow_positions(std::span<const glm::dvec3> positions) {
    constexpr double far_in_radii = 32;  // nearer than this, rounding in place loses at most five bits
    Bounds bounds;
    for (const glm::dvec3 position : positions) bounds.include(position);

    NarrowedPositions narrowed;
    if (glm::length(bounds.center()) > far_in_radii * bounds.radius()) narrowed.offset = bounds.center();
    narrowed.positions.reserve(positions.size());
    for (const glm::dvec3 position : positions) narrowed.positions.emplace_back(position - narrowed.offset);
    return narrowed;
}

std::optional<std::string_view> transform_fault(const glm::dmat4& to_world) {
    for (int column = 0; column < 4; ++column) {
        if (!glm::all(glm::lessThanEqual(glm::abs(to_world[column]), glm::dvec4(max_coordinate)))) {
            return "holds a number that is too large or not finite";
        }
    }
    // Matrices that were inverted in float before they were written are a few roundings off.
    const glm::dvec4 last_row = glm::transpose(to_world)[3];
    if (glm::distance(last_row, glm::dvec4(0, 0, 0, 1)) > 1e-5) return "has perspective in its last row";

    glm::dmat3 axes(to_world);
    for (int axis = 0; axis < 3; ++axis) {
        const double scale = glm::length(axes[axis]);
        if (scale < 1 / max_coordinate) return "scales an axis to nothing";
        axes[axis] /= scale;
    }
    if (std::abs(glm::determinant(axes)) < 1e-12) return "flattens space onto a plane";
    return std::nullopt;
}

void check_transform(const glm::dmat4& to_world, const std::string& where) {
    if (const auto fault = transform_fault(to_world)) {
        throw Error({where, "the transform " + std::string(*fault), "use one that is finite, affine and invertible"});
    }
}

}  // namespace tintype
