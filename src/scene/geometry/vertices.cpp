#include "scene/geometry/vertices.h"

namespace tintype {
namespace {

template <class Value>
void select(std::vector<Value>& attribute, std::span<const uint32_t> sources) {
    if (attribute.empty()) return;
    std::vector<Value> selected(sources.size());
    for (size_t i = 0; i < sources.size(); ++i) selected[i] = attribute[sources[i]];
    attribute = std::move(selected);
}

}  // namespace

void select_vertices(Mesh& mesh, std::span<const uint32_t> sources) {
    select(mesh.positions, sources);
    select(mesh.normals, sources);
    select(mesh.tangents, sources);
    select(mesh.colors, sources);
    for (std::vector<glm::vec2>& uvs : mesh.uvs) select(uvs, sources);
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
