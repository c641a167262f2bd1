#include "scene/geometry/vertices.h"

#include <algorithm>

namespace tintype {
namespace {

template <class Value>
std::vector<Value> selected(const std::vector<Value>& attribute, std::span<const uint32_t> sources) {
    std::vector<Value> values(attribute.empty() ? 0 : sources.size());
    for (size_t i = 0; i < values.size(); ++i) values[i] = attribute[sources[i]];
    return values;
}

/// The two may be one mesh.
void copy_vertices(const Mesh& from, std::span<const uint32_t> sources, Mesh& to) {
    to.positions = selected(from.positions, sources);
    to.normals = selected(from.normals, sources);
    to.tangents = selected(from.tangents, sources);
    to.radii = selected(from.radii, sources);
    to.colors = selected(from.colors, sources);
    for (uint32_t set = 0; set < max_uv_sets; ++set) to.uvs[set] = selected(from.uvs[set], sources);
}

}  // namespace

void select_vertices(Mesh& mesh, std::span<const uint32_t> sources) { copy_vertices(mesh, sources, mesh); }

std::vector<uint32_t> renumber(std::span<uint32_t> indices) {
    std::vector<uint32_t> used(indices.begin(), indices.end());
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (uint32_t& index : indices) index = std::ranges::lower_bound(used, index) - used.begin();
    return used;
}

Mesh part_of(const Mesh& whole, std::span<const glm::uvec3> triangles) {
    std::vector<uint32_t> corners;
    for (const glm::uvec3 triangle : triangles) corners.insert(corners.end(), {triangle.x, triangle.y, triangle.z});
    Mesh part;
    copy_vertices(whole, renumber(corners), part);
    for (size_t i = 0; i < corners.size(); i += 3)
        part.triangles.emplace_back(corners[i], corners[i + 1], corners[i + 2]);
    return part;
}

void remove_unused_vertices(Mesh& mesh) {
    std::vector<uint32_t> renumbered(mesh.positions.size(), none);
    for (const glm::uvec3 triangle : mesh.triangles) {
        for (int i = 0; i < 3; ++i) renumbered[triangle[i]] = 0;
    }
    std::vector<uint32_t> used;
    for (uint32_t vertex = 0; vertex < renumbered.size(); ++vertex) {
        if (renumbered[vertex] == none) continue;
        renumbered[vertex] = used.size();
        used.push_back(vertex);
    }
    if (used.size() == renumbered.size()) return;

    select_vertices(mesh, used);
    for (glm::uvec3& triangle : mesh.triangles) {
        for (int i = 0; i < 3; ++i) triangle[i] = renumbered[triangle[i]];
    }
}

}  // namespace tintype
