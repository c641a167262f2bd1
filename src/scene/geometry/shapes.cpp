#include "scene/geometry/shapes.h"

#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>
#include <utility>

namespace tintype {
namespace {

void add_square(Mesh& mesh, glm::vec3 center, glm::vec3 right, glm::vec3 up) {
    add_patch(mesh, {1, 1}, [&](float u, float v) {
        return PatchVertex{center + (2 * u - 1) * right + (2 * v - 1) * up, glm::cross(right, up), {u, v}};
    });
}

/// A whole turn ends exactly where it began.
glm::vec2 on_circle(double degrees) {
    const double angle = glm::radians(std::fmod(degrees, 360));
    return {std::cos(angle), std::sin(angle)};
}

/// Fills the polygon of `make_cylinder` with rings that have ever fewer corners. A fan would be as exact, but a ray
/// would have to pick its way among the long triangles, which takes about twice as long.
void add_cap(Mesh& mesh, float z, bool faces_up) {
    struct Ring {
        uint32_t corners;
        float radius;
    };
    constexpr auto rings = std::to_array<Ring>({{Sweep{}.segments, 1}, {32, 0.975f}, {8, 0.94f}, {4, 0.84f}});

    auto inner = static_cast<uint32_t>(mesh.positions.size());
    for (const auto [corners, radius] : rings) {
        for (uint32_t i = 0; i < corners; ++i) {
            const glm::vec2 point = radius * on_circle(360.0 * i / corners);
            mesh.positions.emplace_back(point, z);
            mesh.normals.emplace_back(0, 0, faces_up ? 1 : -1);
            mesh.uvs[0].push_back((point + 1.0f) / 2.0f);
        }
    }
    const auto add_triangle = [&](uint32_t a, uint32_t b, uint32_t c) {
        mesh.triangles.emplace_back(a, faces_up ? b : c, faces_up ? c : b);
    };
    for (size_t ring = 1; ring < rings.size(); ++ring) {
        const uint32_t many = rings[ring - 1].corners, few = rings[ring].corners, step = many / few;
        const uint32_t outer = std::exchange(inner, inner + many);
        for (uint32_t i = 0; i < many; ++i)
            add_triangle(outer + i, outer + (i + 1) % many, inner + (i + step / 2) / step % few);
        for (uint32_t i = 0; i < few; ++i) add_triangle(inner + i, outer + i * step + step / 2, inner + (i + 1) % few);
    }
    add_triangle(inner, inner + 1, inner + 2);
    add_triangle(inner, inner + 2, inner + 3);
}

}  // namespace

void add_patch(Mesh& mesh, glm::ivec2 cells, const std::function<PatchVertex(double u, double v)>& vertex_at) {
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    for (int y = 0; y <= cells.y; ++y) {
        for (int x = 0; x <= cells.x; ++x) {
            const PatchVertex vertex = vertex_at(static_cast<double>(x) / cells.x, static_cast<double>(y) / cells.y);
            mesh.positions.push_back(vertex.position);
            mesh.normals.push_back(vertex.normal);
            mesh.uvs[0].push_back(vertex.uv);
        }
    }
    const auto add_triangle = [&](uint32_t a, uint32_t b, uint32_t c) {
        const std::vector<glm::vec3>& at = mesh.positions;
        if (at[a] != at[b] && at[b] != at[c] && at[c] != at[a]) mesh.triangles.emplace_back(a, b, c);
    };
    const uint32_t row = cells.x + 1;
    for (int y = 0; y < cells.y; ++y) {
        for (int x = 0; x < cells.x; ++x) {
            const uint32_t corner = first + y * row + x;
            add_triangle(corner, corner + 1, corner + row + 1);
            add_triangle(corner, corner + row + 1, corner + row);
        }
    }
}

Mesh make_quad() {
    Mesh mesh;
    add_square(mesh, {0, 0, 0}, {1, 0, 0}, {0, 1, 0});
    mesh.normals.clear();
    return mesh;
}

Mesh make_box() {
    constexpr glm::vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
    Mesh mesh;
    for (const glm::vec3 side : {x, -x, z, -z}) add_square(mesh, side, glm::cross(y, side), y);
    for (const glm::vec3 end : {y, -y}) add_square(mesh, end, x, glm::cross(end, x));
    mesh.normals.clear();
    return mesh;
}

Mesh make_sphere_mesh(glm::ivec2 segments) {
    Mesh mesh;
    add_patch(mesh, segments, [](double u, double from_south) {
        const double v = 1 - from_south, polar = v * std::numbers::pi;
        const float ring = v == 1 ? 0 : std::sin(polar);
        const glm::vec3 point(ring * on_circle(360 * u), std::cos(polar));
        return PatchVertex{point, point, {u, v}};
    });
    return mesh;
}

Mesh make_disk(float inner_radius, Sweep sweep) {
    Mesh mesh;
    add_patch(mesh, {sweep.segments, 1}, [&](double u, double v) {
        return PatchVertex{{(v == 0 ? 1 : inner_radius) * on_circle(sweep.degrees * u), 0}, {0, 0, 1}, {u, v}};
    });
    mesh.normals.clear();
    return mesh;
}

Mesh make_cylinder(Sweep sweep) {
    Mesh mesh;
    add_patch(mesh, {sweep.segments, 1}, [&](double u, double v) {
        const glm::vec2 outwards = on_circle(sweep.degrees * u);
        return PatchVertex{{outwards, v}, {outwards, 0}, {u, v}};
    });
    return mesh;
}

Mesh make_cap() {
    Mesh mesh;
    add_cap(mesh, 0, true);
    mesh.normals.clear();
    return mesh;
}

Mesh make_capped_cylinder() {
    Mesh mesh = make_cylinder();
    add_cap(mesh, 0, false);
    add_cap(mesh, 1, true);
    return mesh;
}

}  // namespace tintype
