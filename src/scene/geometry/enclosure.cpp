#include "scene/geometry/enclosure.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <numeric>
#include <tuple>

namespace tintype {
namespace {

class DisjointSets {
public:
    explicit DisjointSets(size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

    uint32_t root_of(uint32_t item) {
        while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
        return item;
    }
    void join(uint32_t a, uint32_t b) { parents_[root_of(a)] = root_of(b); }

private:
    std::vector<uint32_t> parents_;
};

DisjointSets connect_vertices(const Mesh& mesh) {
    const std::vector<glm::vec3>& positions = mesh.positions;
    std::vector<uint32_t> order(positions.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](uint32_t i) { return std::tie(positions[i].x, positions[i].y, positions[i].z); });

    DisjointSets sets(positions.size());
    for (size_t i = 1; i < order.size(); ++i) {
        if (positions[order[i]] == positions[order[i - 1]]) sets.join(order[i], order[i - 1]);
    }
    for (const glm::uvec3 triangle : mesh.triangles) {
        sets.join(triangle.y, triangle.x);
        sets.join(triangle.z, triangle.x);
    }
    return sets;
}

}  // namespace

// By the divergence theorem, the normals of a closed surface add up to nothing, and their moments to its volume times
// the identity. Unlike a search for open edges, that test is not upset by seams, T-junctions or a missing sliver.
Enclosure enclosure_of(const Mesh& mesh) {
    Bounds bounds;
    for (const glm::vec3 position : mesh.positions) bounds.include(position);
    const auto corner = [&](uint32_t index) { return glm::dvec3(mesh.positions[index]) - bounds.center(); };

    glm::dvec3 normals(0);
    glm::dmat3 moments(0);
    double area = 0;
    for (const glm::uvec3 triangle : mesh.triangles) {
        const glm::dvec3 a = corner(triangle.x), b = corner(triangle.y), c = corner(triangle.z);
        const glm::dvec3 across = glm::cross(b - a, c - a) / 2.0;
        normals += across;
        moments += glm::outerProduct((a + b + c) / 3.0, across);
        area += glm::length(across);
    }

    const double volume = (moments[0][0] + moments[1][1] + moments[2][2]) / 3;
    const glm::dmat3 excess = moments - glm::dmat3(volume);
    const double misfit = std::max({glm::length(excess[0]), glm::length(excess[1]), glm::length(excess[2])});
    const bool has_volume = std::abs(volume) > 1e-9 * area * bounds.radius();
    return {.volume = volume,
            .is_closed = has_volume && glm::length(normals) < 1e-3 * area && misfit < 0.02 * std::abs(volume),
            .is_mostly_closed = has_volume && glm::length(normals) < 0.15 * area && misfit < 0.6 * std::abs(volume)};
}

std::vector<Piece> pieces_of(const Mesh& mesh) {
    DisjointSets sets = connect_vertices(mesh);
    std::vector<uint32_t> piece_of_root(mesh.positions.size(), none);
    std::vector<Piece> pieces;
    for (const glm::uvec3 triangle : mesh.triangles) {
        const uint32_t root = sets.root_of(triangle.x);
        if (piece_of_root[root] == none) {
            piece_of_root[root] = pieces.size();
            pieces.emplace_back();
        }
        Piece& piece = pieces[piece_of_root[root]];
        glm::dmat3 edges;  // of the tetrahedron between the triangle and the root
        for (int i = 0; i < 3; ++i) {
            piece.bounds.include(mesh.positions[triangle[i]]);
            edges[i] = glm::dvec3(mesh.positions[triangle[i]]) - glm::dvec3(mesh.positions[root]);
        }
        piece.volume += glm::determinant(edges) / 6;
    }
    return pieces;
}

}  // namespace tintype
