#include "scene/geometry/tangents.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>
#include <unordered_map>

#include "scene/geometry/mesh_ops.h"
#include "scene/geometry/vertices.h"

namespace tintype {
namespace {

/// The direction of `v` within the plane of the unit `normal`.
glm::dvec3 flatten(glm::dvec3 v, glm::dvec3 normal) { return unit_or_zero(v - normal * glm::dot(v, normal)); }

glm::dvec3 any_perpendicular(glm::dvec3 normal) {
    return flatten(std::abs(normal.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0), normal);
}

glm::vec3 normal_at(const Mesh& mesh, uint32_t vertex) {
    return mesh.normals.empty() ? glm::vec3(0) : mesh.normals[vertex];
}

/// For each vertex, one that stands for all those with its position, normal and UV.
std::vector<uint32_t> weld(const Mesh& mesh, const std::vector<glm::vec2>& uvs) {
    std::vector<std::pair<std::array<float, 8>, uint32_t>> sorted(mesh.positions.size());
    for (uint32_t i = 0; i < sorted.size(); ++i) {
        const glm::vec3 p = mesh.positions[i], n = normal_at(mesh, i);
        sorted[i] = {{p.x, p.y, p.z, n.x, n.y, n.z, uvs[i].x, uvs[i].y}, i};
    }
    std::sort(sorted.begin(), sorted.end());

    std::vector<uint32_t> welded(sorted.size());
    for (size_t i = 0; i < sorted.size(); ++i) {
        const bool repeats = i > 0 && sorted[i].first == sorted[i - 1].first;
        welded[sorted[i].second] = repeats ? welded[sorted[i - 1].second] : sorted[i].second;
    }
    return welded;
}

/// Unit vectors. The last two are zero where the UVs have no area.
struct FaceFrame {
    glm::dvec3 normal, along_u, along_v;
};

FaceFrame face_frame(const Mesh& mesh, const std::vector<glm::vec2>& uvs, const glm::dmat2& uv_transform,
                     glm::uvec3 triangle) {
    const auto edge = [&](int i) {
        return glm::dvec3(mesh.positions[triangle[i]]) - glm::dvec3(mesh.positions[triangle.x]);
    };
    const auto step = [&](int i) {
        return uv_transform * (glm::dvec2(uvs[triangle[i]]) - glm::dvec2(uvs[triangle.x]));
    };
    const glm::dvec3 e1 = edge(1), e2 = edge(2);
    const glm::dvec2 d1 = step(1), d2 = step(2);
    const double uv_area = d1.x * d2.y - d1.y * d2.x;
    return {.normal = unit_or_zero(glm::cross(e1, e2)),
            .along_u = unit_or_zero((e1 * d2.y - e2 * d1.y) * uv_area),
            .along_v = unit_or_zero((e2 * d1.x - e1 * d2.x) * uv_area)};
}

double corner_angle(const Mesh& mesh, glm::uvec3 triangle, int corner, glm::dvec3 normal) {
    const auto edge = [&](int ahead) {
        const glm::dvec3 to = mesh.positions[triangle[(corner + ahead) % 3]];
        return flatten(to - glm::dvec3(mesh.positions[triangle[corner]]), normal);
    };
    return std::acos(std::clamp(glm::dot(edge(1), edge(2)), -1.0, 1.0));
}

/// The corners that share a tangent.
struct Group {
    glm::vec3 sum{0};
    glm::vec3 normal{0};
    float handedness = 1;

    glm::vec4 tangent() const {
        const glm::dvec3 mean = unit_or_zero(sum);
        return {mean == glm::dvec3(0) ? any_perpendicular(normal) : mean, handedness};
    }
};

struct Grouping {
    std::vector<Group> groups;  // a right- and a left-handed one for each vertex, then one for each flat corner
    std::vector<glm::uvec3> of_corners;
};

Grouping group_corners(const Mesh& mesh, const std::vector<glm::vec2>& uvs, const glm::dmat2& uv_transform) {
    const std::vector<uint32_t> welded = weld(mesh, uvs);
    std::vector<Group> groups(2 * mesh.positions.size());
    std::vector<glm::uvec3> of_corners(mesh.triangles.size());
    std::vector<uint32_t*> undecided;  // corners whose UVs give no direction

    for (size_t face = 0; face < mesh.triangles.size(); ++face) {
        const glm::uvec3 triangle = mesh.triangles[face];
        const FaceFrame frame = face_frame(mesh, uvs, uv_transform, triangle);
        for (int i = 0; i < 3; ++i) {
            const bool flat = normal_at(mesh, triangle[i]) == glm::vec3(0);
            const glm::dvec3 normal = flat ? frame.normal : unit_or_zero(normal_at(mesh, triangle[i]));
            const double handedness = glm::dot(glm::cross(normal, frame.along_u), frame.along_v);

            uint32_t& index = of_corners[face][i];
            index = flat ? groups.size() : 2 * welded[triangle[i]] + (handedness < 0 ? 1 : 0);
            if (flat) groups.emplace_back();
            Group& group = groups[index];
            group.normal = normal;
            if (handedness != 0) {
                group.sum += flatten(frame.along_u, normal) * corner_angle(mesh, triangle, i, normal);
                group.handedness = handedness < 0 ? -1 : 1;
            } else if (!flat) {
                undecided.push_back(&index);
            }
        }
    }
    for (uint32_t* index : undecided) {
        if (groups[*index].sum == glm::vec3(0) && groups[*index + 1].sum != glm::vec3(0)) ++*index;
    }
    return {std::move(groups), std::move(of_corners)};
}

}  // namespace

void generate_tangents(Mesh& mesh, uint32_t uv_set, const glm::mat2& uv_transform) {
    if (mesh.is_cloud() || mesh.uvs.at(uv_set).empty()) return;
    const Grouping grouping = group_corners(mesh, mesh.uvs[uv_set], uv_transform);

    // A vertex goes to the first group that wants it; any other group gets a copy.
    std::vector<uint32_t> group_of(mesh.positions.size(), none), sources(mesh.positions.size());
    std::iota(sources.begin(), sources.end(), 0);
    std::unordered_map<uint64_t, uint32_t> copies;
    for (size_t face = 0; face < mesh.triangles.size(); ++face) {
        for (int i = 0; i < 3; ++i) {
            uint32_t& vertex = mesh.triangles[face][i];
            const uint32_t group = grouping.of_corners[face][i];
            if (group_of[vertex] == none) group_of[vertex] = group;
            if (group_of[vertex] == group) continue;
            const auto [copy, is_new] = copies.try_emplace(uint64_t{vertex} << 32 | group, sources.size());
            if (is_new) {
                sources.push_back(vertex);
                group_of.push_back(group);
            }
            vertex = copy->second;
        }
    }

    mesh.tangents.clear();
    if (!copies.empty()) select_vertices(mesh, sources);
    mesh.tangents.reserve(group_of.size());
    for (const uint32_t group : group_of) {
        mesh.tangents.push_back((group == none ? Group{} : grouping.groups[group]).tangent());
    }
}

}  // namespace tintype
