#include "import/pbrt/subdivision.h"

#include <algorithm>
#include <unordered_map>

#include "scene/geometry/mesh_ops.h"

namespace tintype::pbrt {
namespace {

struct Edge {
    uint32_t from = 0, to = 0;
    uint32_t faces = 0;
    glm::vec3 opposite_sum{0};  // of the corners that face it

    bool is_open() const { return faces != 2; }
};

struct Topology {
    std::vector<Edge> edges;
    std::vector<glm::uvec3> edges_of_triangle;  // edge i runs from corner i to the next
};

Topology find_edges(const Mesh& mesh) {
    Topology topology;
    std::unordered_map<uint64_t, uint32_t> by_ends(2 * mesh.triangles.size());
    for (const glm::uvec3 triangle : mesh.triangles) {
        glm::uvec3& sides = topology.edges_of_triangle.emplace_back();
        for (int i = 0; i < 3; ++i) {
            const auto [from, to] = std::minmax(triangle[i], triangle[(i + 1) % 3]);
            const auto [entry, is_new] = by_ends.try_emplace(uint64_t{from} << 32 | to, topology.edges.size());
            if (is_new) topology.edges.push_back({from, to});
            sides[i] = entry->second;
            ++topology.edges[sides[i]].faces;
            topology.edges[sides[i]].opposite_sum += mesh.positions[triangle[(i + 2) % 3]];
        }
    }
    return topology;
}

/// Moves each vertex towards the mean of its neighbours: for the next level, or all the way to the limit.
std::vector<glm::vec3> relax(const std::vector<glm::vec3>& positions, const std::vector<Edge>& edges, bool to_limit) {
    std::vector<glm::vec4> all(positions.size(), glm::vec4(0)), open = all;  // sums, with their counts in w
    for (const Edge& edge : edges) {
        std::vector<glm::vec4>& sums = edge.is_open() ? open : all;
        sums[edge.from] += glm::vec4(positions[edge.to], 1);
        sums[edge.to] += glm::vec4(positions[edge.from], 1);
    }
    std::vector<glm::vec3> moved = positions;
    for (size_t i = 0; i < moved.size(); ++i) {
        const bool on_rim = open[i].w > 0;
        const glm::vec4 ring = on_rim ? open[i] : all[i];
        if (ring.w == 0) continue;
        const float inner_pull = ring.w == 3 ? 9 / 16.0f : 3 / 8.0f;
        const float pull =
            to_limit ? (on_rim ? 2 / 5.0f : inner_pull / (inner_pull + 3 / 8.0f)) : (on_rim ? 1 / 4.0f : inner_pull);
        moved[i] += (glm::vec3(ring) / ring.w - positions[i]) * pull;
    }
    return moved;
}

Mesh split_once(const Mesh& mesh) {
    const Topology topology = find_edges(mesh);
    Mesh finer{.positions = relax(mesh.positions, topology.edges, false)};
    for (const Edge& edge : topology.edges) {
        const glm::vec3 ends = mesh.positions[edge.from] + mesh.positions[edge.to];
        finer.positions.push_back(edge.is_open() ? ends / 2.0f : (3.0f * ends + edge.opposite_sum) / 8.0f);
    }
    finer.triangles.reserve(4 * mesh.triangles.size());
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
        const glm::uvec3 corner = mesh.triangles[i];
        const glm::uvec3 middle = topology.edges_of_triangle[i] + static_cast<uint32_t>(mesh.positions.size());
        finer.triangles.insert(
            finer.triangles.end(),
            {{corner.x, middle.x, middle.z}, {middle.x, corner.y, middle.y}, {middle.z, middle.y, corner.z}, middle});
    }
    return finer;
}

}  // namespace

Mesh subdivide(Mesh mesh, int levels) {
    for (int level = 0; level < levels; ++level) mesh = split_once(mesh);
    mesh.positions = relax(mesh.positions, find_edges(mesh).edges, true);
    mesh.normals = smooth_normals(mesh.positions, mesh.triangles);
    return mesh;
}

}  // namespace tintype::pbrt
