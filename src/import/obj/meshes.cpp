#include "import/obj/meshes.h"

#include <algorithm>

#include "scene/geometry/mesh_ops.h"

namespace tintype::obj {
namespace {

/// Numbers the distinct corners. Those at one position form a short list, which is faster than hashing.
class VertexTable {
public:
    explicit VertexTable(size_t positions) : newest_at_(positions, none) {}

    uint32_t index_of(const Corner& corner) {
        uint32_t vertex = newest_at_[corner.position];
        for (int step = 0; vertex != none && step < longest_search; ++step, vertex = older_[vertex]) {
            if (vertices_[vertex] == corner) return vertex;
        }
        older_.push_back(newest_at_[corner.position]);
        vertices_.push_back(corner);
        return newest_at_[corner.position] = static_cast<uint32_t>(vertices_.size() - 1);
    }

    const std::vector<Corner>& vertices() const { return vertices_; }

    void clear() {
        for (const Corner& vertex : vertices_) newest_at_[vertex.position] = none;
        vertices_.clear();
        older_.clear();
    }

private:
    static constexpr int longest_search = 64;  // a repeated vertex costs less than a quadratic search at a cone's tip

    std::vector<uint32_t> newest_at_;  // by position
    std::vector<uint32_t> older_;      // by vertex
    std::vector<Corner> vertices_;
};

/// One attribute of every vertex, with zero where it is missing; empty if no vertex has it.
template <class Value>
std::vector<Value> gather(const std::vector<Value>& values, const std::vector<Corner>& vertices,
                          uint32_t Corner::* index) {
    std::vector<Value> gathered;
    if (std::ranges::all_of(vertices, [&](const Corner& vertex) { return vertex.*index == none; })) return gathered;
    gathered.reserve(vertices.size());
    for (const Corner& vertex : vertices) gathered.push_back(vertex.*index == none ? Value(0) : values[vertex.*index]);
    return gathered;
}

bool needs_normals(const Triangle& triangle) {
    return triangle.smoothing_group != 0 && std::ranges::count(triangle.corners, none, &Corner::normal) > 0;
}

}  // namespace

void apply_smoothing_groups(Geometry& geometry) {
    const auto first_normal = static_cast<uint32_t>(geometry.normals.size());
    VertexTable table(geometry.positions.size());
    std::vector<glm::uvec3> smoothed;
    for (Part& part : geometry.parts) {
        for (Triangle& triangle : part.triangles) {
            if (!needs_normals(triangle)) continue;
            glm::uvec3& indices = smoothed.emplace_back();
            for (int i = 0; i < 3; ++i) {
                Corner& corner = triangle.corners[i];
                indices[i] = table.index_of({.position = corner.position, .normal = triangle.smoothing_group});
                if (corner.normal == none) corner.normal = first_normal + indices[i];
            }
        }
    }
    const std::vector<glm::vec3> normals =
        smooth_normals(gather(geometry.positions, table.vertices(), &Corner::position), smoothed);
    geometry.normals.insert(geometry.normals.end(), normals.begin(), normals.end());
}

std::vector<Mesh> take_meshes(Geometry& geometry) {
    std::vector<Mesh> meshes;
    VertexTable table(geometry.positions.size());
    for (Part& part : geometry.parts) {
        Mesh& mesh = meshes.emplace_back();
        mesh.triangles.reserve(part.triangles.size());
        for (; !part.triangles.empty(); part.triangles.pop_front()) {
            const auto& [a, b, c] = part.triangles.front().corners;
            mesh.triangles.push_back(glm::uvec3{table.index_of(a), table.index_of(b), table.index_of(c)});
        }
        mesh.positions = gather(geometry.positions, table.vertices(), &Corner::position);
        mesh.normals = gather(geometry.normals, table.vertices(), &Corner::normal);
        mesh.uvs[0] = gather(geometry.uvs, table.vertices(), &Corner::uv);
        if (!geometry.colors.empty()) {
            for (const Corner& vertex : table.vertices()) mesh.colors.emplace_back(geometry.colors[vertex.position], 1);
        }
        table.clear();
    }
    return meshes;
}

}  // namespace tintype::obj
