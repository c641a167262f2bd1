#include "scene/geometry/strokes.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "scene/geometry/vertices.h"

namespace tintype {
namespace {

using std::numbers::pi;

float radius_at(std::span<const float> radii, size_t vertex) { return radii[radii.size() == 1 ? 0 : vertex]; }

/// Gives `mesh` the vertices of `surface`, each with the colour and UVs of its source.
Mesh dress(Mesh mesh, std::span<const uint32_t> sources, Mesh surface) {
    mesh.positions = {};
    mesh.normals = {};
    mesh.tangents = {};
    select_vertices(mesh, sources);
    surface.colors = std::move(mesh.colors);
    surface.uvs = std::move(mesh.uvs);
    return surface;
}

int sides_for(uint64_t segments) { return segments <= 2'000 ? 24 : segments <= 100'000 ? 8 : 3; }

/// Between an end of a tube and the tip of its cap.
int cap_rings(int sides) { return std::max(sides / 4 - 1, 0); }

class TubeMaker {
public:
    TubeMaker(std::span<const glm::vec3> points, std::span<const float> radii, int sides)
        : points_(points), radii_(radii), sides_(sides) {}

    /// A sharp bend would pinch a tube, so there one ends and another begins.
    void add_line(std::span<const uint32_t> line) {
        std::vector<uint32_t> run;
        for (const uint32_t vertex : line) {
            if (!run.empty() && !(glm::distance(points_[run.back()], points_[vertex]) > 0)) continue;
            if (run.size() >= 2 && glm::dot(heading(run.end()[-2], run.back()), heading(run.back(), vertex)) < 0.8f) {
                add_run(run);
                run = {run.back()};
            }
            run.push_back(vertex);
        }
        if (run.size() >= 2) add_run(run);
    }

    Mesh surface;
    std::vector<uint32_t> sources;

private:
    glm::vec3 heading(uint32_t from, uint32_t to) const {
        return glm::normalize(glm::dvec3(points_[to]) - glm::dvec3(points_[from]));
    }

    void add_run(std::span<const uint32_t> run) {
        const int rings = cap_rings(sides_);
        const auto latitude = [&](int ring) { return static_cast<float>(pi / 2 * ring / (rings + 1)); };
        turn_to(heading(run[0], run[1]));
        const uint32_t start = add_vertex(run.front(), -axis_);
        for (int ring = rings; ring > 0; --ring) add_ring(run.front(), -latitude(ring));
        for (size_t i = 0; i < run.size(); ++i) {
            const size_t before = std::max<size_t>(i, 1), after = std::min(i + 1, run.size() - 1);
            turn_to(glm::normalize(heading(run[before - 1], run[before]) + heading(run[after - 1], run[after])));
            add_ring(run[i], 0);
        }
        for (int ring = 1; ring <= rings; ++ring) add_ring(run.back(), latitude(ring));
        const uint32_t end = add_vertex(run.back(), axis_);

        for (int side = 0; side < sides_; ++side) {
            uint32_t a = start + 1 + side, b = start + 1 + (side + 1) % sides_;
            surface.triangles.emplace_back(start, b, a);
            for (; a + sides_ < end; a += sides_, b += sides_) {
                surface.triangles.emplace_back(a, b, b + sides_);
                surface.triangles.emplace_back(a, b + sides_, a + sides_);
            }
            surface.triangles.emplace_back(a, b, end);
        }
    }

    /// The side is carried from ring to ring, so that the tube does not twist.
    void turn_to(glm::vec3 axis) {
        axis_ = axis;
        for (const glm::vec3 candidate : {side_, glm::vec3(1, 0, 0), glm::vec3(0, 1, 0)}) {
            side_ = candidate - axis * glm::dot(axis, candidate);
            if (glm::length(side_) > 0.5f) break;
        }
        side_ = glm::normalize(side_);
    }

    void add_ring(uint32_t source, float latitude) {
        for (int side = 0; side < sides_; ++side) {
            const auto angle = static_cast<float>(2 * pi * side / sides_);
            const glm::vec3 outward = side_ * std::cos(angle) + glm::cross(axis_, side_) * std::sin(angle);
            add_vertex(source, outward * std::cos(latitude) + axis_ * std::sin(latitude));
        }
    }

    uint32_t add_vertex(uint32_t source, glm::vec3 normal) {
        const auto widening = static_cast<float>(pi / sides_ / std::sin(pi / sides_));  // keeps the circle's perimeter
        surface.positions.push_back(points_[source] + widening * radius_at(radii_, source) * normal);
        surface.normals.push_back(normal);
        return add(sources, source);
    }

    std::span<const glm::vec3> points_;
    std::span<const float> radii_;
    int sides_;
    glm::vec3 axis_{0, 0, 1}, side_{1, 0, 0};
};

}  // namespace

float line_radius(const Bounds& whole) { return static_cast<float>(0.003 * (whole.radius() > 0 ? whole.radius() : 1)); }

Mesh make_beads(Mesh points, std::span<const float> radii) {
    points.normals = {};
    points.tangents = {};
    points.radii.resize(points.positions.size());
    for (size_t i = 0; i < points.radii.size(); ++i) points.radii[i] = radius_at(radii, i);
    return points;
}

uint64_t count_tube_triangles(uint64_t segments) {
    const int sides = sides_for(segments);
    return segments * 4 * sides * (1 + cap_rings(sides));
}

Mesh make_tubes(Mesh points, const Polylines& lines, std::span<const float> radii) {
    const auto drawn = std::ranges::count_if(lines.sizes, [](uint32_t size) { return size > 0; });
    TubeMaker maker(points.positions, radii, sides_for(lines.vertices.size() - drawn));
    std::span<const uint32_t> rest = lines.vertices;
    for (const uint32_t size : lines.sizes) {
        maker.add_line(rest.first(size));
        rest = rest.subspan(size);
    }
    return dress(std::move(points), maker.sources, std::move(maker.surface));
}

}  // namespace tintype
