#include "import/pbrt/tessellation.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "scene/geometry/shapes.h"

namespace tintype::pbrt {
namespace {

using std::numbers::pi;

/// In double, so that two patches round their shared edge alike whichever way each runs along it.
template <int size>
glm::vec<size, double> bilinear(const std::vector<glm::vec<size, float>>& values, const uint32_t* patch,
                                glm::dvec2 at) {
    const auto corner = [&](int i) { return glm::vec<size, double>(values[patch[i]]); };
    return glm::mix(glm::mix(corner(0), corner(1), at.x), glm::mix(corner(2), corner(3), at.x), at.y);
}

template <class Vector>
bool is_parallelogram(const std::vector<Vector>& values, const uint32_t* patch) {
    if (values.empty()) return true;
    const Vector near = values[patch[1]] - values[patch[0]], far = values[patch[3]] - values[patch[2]];
    return glm::distance(near, far) <= 1e-4f * glm::length(near);
}

glm::vec3 point_on(const CubicBezier& curve, float t) {
    const glm::vec3 middle = glm::mix(curve[1], curve[2], t);
    return glm::mix(glm::mix(glm::mix(curve[0], curve[1], t), middle, t),
                    glm::mix(middle, glm::mix(curve[2], curve[3], t), t), t);
}

/// The unit vector across `axis` that is nearest to `wanted`.
glm::vec3 across(glm::vec3 axis, glm::vec3 wanted) {
    for (const glm::vec3 candidate : {wanted, glm::vec3(1, 0, 0)}) {
        const glm::vec3 rest = candidate - axis * glm::dot(axis, candidate);
        if (glm::length(rest) > 0.1f) return glm::normalize(rest);
    }
    return glm::normalize(glm::cross(axis, {0, 1, 0}));
}

}  // namespace

glm::ivec2 cells_on_sphere(double lowest, double highest, double degrees) {
    const glm::dvec2 turns(degrees / 360, (std::acos(lowest) - std::acos(highest)) / (2 * pi));
    return glm::max(glm::ivec2(glm::ceil(turns * double{Sweep{}.segments})), 1);
}

/// One count for the whole mesh, so that neighbours meet at their vertices.
int cells_across_patch(const Mesh& corners, std::span<const uint32_t> indices) {
    constexpr double cell_budget = 1 << 18;
    for (size_t i = 0; i < indices.size(); i += 4) {
        if (is_parallelogram(corners.positions, &indices[i]) && is_parallelogram(corners.uvs[0], &indices[i])) continue;
        return std::clamp(static_cast<int>(std::sqrt(4 * cell_budget / static_cast<double>(indices.size()))), 1, 32);
    }
    return 1;
}

Mesh tessellate_sphere(double lowest, double highest, double degrees) {
    const double first = std::acos(lowest), last = std::acos(highest);
    Mesh mesh;
    add_patch(mesh, cells_on_sphere(lowest, highest, degrees), [&](double u, double v) -> PatchVertex {
        const double phi = glm::radians(std::fmod(u * degrees, 360)), theta = std::lerp(first, last, v);
        const double radius = std::sin(std::min(theta, pi - theta));  // exactly zero at both poles
        const glm::vec3 position(radius * std::cos(phi), radius * std::sin(phi), std::cos(theta));
        return {position, position, {u, v}};
    });
    return mesh;
}

Mesh tessellate_patches(const Mesh& corners, std::span<const uint32_t> indices) {
    const int cells = cells_across_patch(corners, indices);
    Mesh mesh;
    for (size_t i = 0; i < indices.size(); i += 4) {
        const uint32_t* patch = &indices[i];
        const auto position = [&](glm::dvec2 at) { return bilinear(corners.positions, patch, at); };
        const auto normal = [&](glm::dvec2 at) {
            if (!corners.normals.empty()) return bilinear(corners.normals, patch, at);
            const glm::dvec3 scaled =
                glm::cross(position({1, at.y}) - position({0, at.y}), position({at.x, 1}) - position({at.x, 0}));
            return glm::length(scaled) > 0 ? glm::normalize(scaled) : scaled;
        };
        add_patch(mesh, glm::ivec2(cells), [&](double u, double v) -> PatchVertex {
            const glm::dvec2 at(u, v);
            return {position(at), normal(at), corners.uvs[0].empty() ? at : bilinear(corners.uvs[0], patch, at)};
        });
    }
    return mesh;
}

Mesh tessellate_curve(std::span<const CubicBezier> segments, float first_width, float last_width) {
    constexpr int sides = 3, steps = 4;
    constexpr float radius_per_width = pi / (3 * std::numbers::sqrt3);  // mean width is perimeter / pi (Cauchy)
    const auto count = static_cast<int>(segments.size());
    const auto center = [&](double along) {
        const int segment = std::clamp(static_cast<int>(along * count), 0, count - 1);
        return point_on(segments[segment], static_cast<float>(along * count - segment));
    };
    Mesh mesh;
    glm::vec3 axis(0, 0, 1), side(1, 0, 0);  // carried from ring to ring, so that the tube does not twist
    add_patch(mesh, {sides, steps * count}, [&](double around, double along) -> PatchVertex {
        if (around == 0) {
            const glm::dvec3 ahead = center(along + 0.05 / count) - center(along - 0.05 / count);
            if (glm::length(ahead) > 0) axis = glm::normalize(ahead);
            side = across(axis, side);
        }
        const auto angle = static_cast<float>(2 * pi * glm::fract(around));
        const glm::vec3 normal = side * std::cos(angle) + glm::cross(axis, side) * std::sin(angle);
        const float radius = radius_per_width * glm::mix(first_width, last_width, along);
        return {center(along) + radius * normal, normal, {along, around}};
    });
    return mesh;
}

}  // namespace tintype::pbrt
