#include "scene/geometry/strokes.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <numbers>

#include "core/parallel.h"
#include "scene/geometry/measure.h"
#include "scene/geometry/shapes.h"
#include "scene/geometry/vertices.h"

namespace tintype {
namespace {

using std::numbers::pi;

float radius_at(std::span<const float> radii, size_t vertex) { return radii[radii.size() == 1 ? 0 : vertex]; }

double extent_of(std::span<const glm::vec3> points) {
    Bounds bounds;
    for (const glm::vec3 point : points) bounds.include(point);
    return bounds.radius() > 0 ? bounds.radius() : 1;
}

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

/// The regular solid with these corners, whose faces are triangles.
Mesh regular_solid(const std::vector<glm::vec3>& corners) {
    float edge = std::numeric_limits<float>::max();
    for (size_t i = 1; i < corners.size(); ++i) edge = std::min(edge, glm::distance(corners[0], corners[i]));
    const auto meet = [&](uint32_t a, uint32_t b) { return glm::distance(corners[a], corners[b]) < 1.01f * edge; };
    Mesh solid{.positions = corners};
    for (uint32_t a = 0; a < corners.size(); ++a) {
        for (uint32_t b = a + 1; b < corners.size(); ++b) {
            for (uint32_t c = a + 1; c < corners.size(); ++c) {
                const bool faces_out = glm::dot(corners[a], glm::cross(corners[b], corners[c])) > 0;
                if (b != c && meet(a, b) && meet(b, c) && meet(c, a) && faces_out)
                    solid.triangles.emplace_back(a, b, c);
            }
        }
    }
    return solid;
}

/// With the area of the unit sphere, and so on average its outline (Cauchy).
Mesh bead_for(uint64_t points) {
    constexpr float phi = std::numbers::phi_v<float>;
    Mesh bead = points <= 5'000     ? make_sphere_mesh({16, 8})
                : points <= 200'000 ? regular_solid({{0, 1, phi},
                                                     {0, -1, phi},
                                                     {0, 1, -phi},
                                                     {0, -1, -phi},
                                                     {1, phi, 0},
                                                     {-1, phi, 0},
                                                     {1, -phi, 0},
                                                     {-1, -phi, 0},
                                                     {phi, 0, 1},
                                                     {phi, 0, -1},
                                                     {-phi, 0, 1},
                                                     {-phi, 0, -1}})
                : points <= 1'000'000
                    ? regular_solid({{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}})
                    : regular_solid({{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}});
    double area = 0;
    std::vector<glm::vec3>& corners = bead.positions;
    for (const glm::uvec3 t : bead.triangles)
        area += glm::length(glm::cross(corners[t.y] - corners[t.x], corners[t.z] - corners[t.x])) / 2;
    for (glm::vec3& corner : corners) corner *= static_cast<float>(std::sqrt(4 * pi / area));
    return bead;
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

float covering_radius(std::span<const glm::vec3> points) {
    constexpr size_t probes = 63, neighbours = 8;
    const auto largest = static_cast<float>(0.03 * extent_of(points));
    if (points.size() <= neighbours) return largest;

    std::array<float, probes> squared_reaches{};
    for_each_index(probes, [&](size_t i) {
        const double place = std::fmod(i * std::numbers::phi, 1);  // which no order of scanning can match
        const glm::vec3 probe = points[static_cast<size_t>(place * points.size())];
        std::array<float, neighbours> nearest{};
        nearest.fill(std::numeric_limits<float>::infinity());
        for (const glm::vec3 point : points) {
            const float squared = glm::dot(point - probe, point - probe);
            if (squared >= nearest.back() || squared == 0) continue;
            nearest.back() = squared;
            std::ranges::sort(nearest);
        }
        squared_reaches[i] = nearest.back();
    });
    std::ranges::nth_element(squared_reaches, &squared_reaches[probes / 2]);
    const double spacing = std::sqrt(pi * squared_reaches[probes / 2] / neighbours);
    return std::min(static_cast<float>(0.85 * spacing), largest);
}

float line_radius(std::span<const glm::vec3> points) { return static_cast<float>(0.003 * extent_of(points)); }

uint64_t count_bead_triangles(uint64_t points) { return points * bead_for(points).triangles.size(); }

Mesh make_beads(Mesh points, std::span<const float> radii) {
    const size_t count = points.positions.size();
    const Mesh bead = bead_for(count);
    const size_t corners = bead.positions.size(), faces = bead.triangles.size();
    Mesh surface{.positions = std::vector<glm::vec3>(count * corners),
                 .triangles = std::vector<glm::uvec3>(count * faces),
                 .normals = std::vector<glm::vec3>(count * corners)};
    std::vector<uint32_t> sources(count * corners);
    const auto place = [&](size_t point) {
        const auto first = static_cast<uint32_t>(point * corners);
        for (size_t i = 0; i < corners; ++i) {
            surface.positions[first + i] = points.positions[point] + radius_at(radii, point) * bead.positions[i];
            surface.normals[first + i] = bead.positions[i];
            sources[first + i] = point;
        }
        for (size_t i = 0; i < faces; ++i) surface.triangles[point * faces + i] = first + bead.triangles[i];
    };
    for_each_index(count, place, 1024);
    return dress(std::move(points), sources, std::move(surface));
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
