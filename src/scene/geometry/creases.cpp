#include "scene/geometry/creases.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "scene/geometry/mesh_ops.h"
#include "scene/geometry/vertices.h"

namespace tintype {
namespace {

/// A corner is three times its triangle's index, plus its place in that.
uint32_t vertex_of(const Mesh& mesh, uint32_t corner) {
    return mesh.triangles[corner / 3][static_cast<int>(corner % 3)];
}

struct Facet {
    glm::dvec3 normal;  // zero if it has no area
    double weight;
};

Facet facet_at(const Mesh& mesh, uint32_t corner) {
    const auto position = [&](uint32_t step) {
        return glm::dvec3(mesh.positions[vertex_of(mesh, corner - corner % 3 + (corner + step) % 3)]);
    };
    const glm::dvec3 first = position(1) - position(0), second = position(2) - position(0),
                     across = glm::cross(first, second);
    const double area = glm::length(across);
    return {unit_or_zero(across), area * std::atan2(area, glm::dot(first, second))};
}

/// `facets` meet at one point. At the hub of a large fan, a few dozen of them stand for the rest.
glm::vec3 mean_normal(const Facet& own, std::span<const Facet> facets, double least_cosine) {
    glm::dvec3 sum(0);
    for (size_t i = 0; i < facets.size(); i += 1 + facets.size() / 64) {
        if (glm::dot(facets[i].normal, own.normal) >= least_cosine) sum += facets[i].weight * facets[i].normal;
    }
    return sum == glm::dvec3(0) ? own.normal : glm::normalize(sum);
}

}  // namespace

bool is_faceted(const Mesh& mesh) {
    return mesh.normals.empty() || std::ranges::all_of(mesh.triangles, [&](glm::uvec3 corners) {
               return mesh.normals[corners.x] == mesh.normals[corners.y] &&
                      mesh.normals[corners.x] == mesh.normals[corners.z];
           });
}

void smooth_within_creases(Mesh& mesh, double angle) {
    const auto position_of = [&](uint32_t corner) { return mesh.positions[vertex_of(mesh, corner)]; };
    const auto key_of = [&](uint32_t corner) {
        const glm::vec3 at = position_of(corner);
        return std::tuple(at.x, at.y, at.z, vertex_of(mesh, corner), corner);
    };
    std::vector<uint32_t> corners(3 * mesh.triangles.size());
    std::iota(corners.begin(), corners.end(), 0);
    tbb::parallel_sort(corners, [&](uint32_t a, uint32_t b) { return key_of(a) < key_of(b); });

    const double least_cosine = std::cos(angle) - 1e-9;
    std::vector<glm::uvec3> triangles(mesh.triangles.size());
    std::vector<uint32_t> sources;
    std::vector<glm::vec3> normals;
    std::vector<Facet> facets;
    for (size_t first = 0; first < corners.size(); first += facets.size()) {
        facets.clear();
        for (size_t i = first; i < corners.size() && position_of(corners[i]) == position_of(corners[first]); ++i)
            facets.push_back(facet_at(mesh, corners[i]));
        for (size_t i = 0; i < facets.size(); ++i) {
            const uint32_t corner = corners[first + i], source = vertex_of(mesh, corner);
            const glm::vec3 normal = mean_normal(facets[i], facets, least_cosine);
            if (sources.empty() || sources.back() != source || normals.back() != normal) {
                sources.push_back(source);
                normals.push_back(normal);
            }
            triangles[corner / 3][static_cast<int>(corner % 3)] = sources.size() - 1;
        }
    }
    select_vertices(mesh, sources);
    mesh.triangles = std::move(triangles);
    mesh.normals = std::move(normals);
}

}  // namespace tintype
