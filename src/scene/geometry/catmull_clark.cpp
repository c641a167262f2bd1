#include "scene/geometry/catmull_clark.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "scene/geometry/mesh_ops.h"

namespace tintype {
namespace {

struct Corner {
    uint32_t face, next, previous, edge;
};

struct Edge {
    std::array<uint32_t, 2> corners;  // that it leaves, in two of its faces
    uint32_t faces = 0;
    float sharpness = 0;
};

struct Topology {
    std::vector<Corner> corners;
    std::vector<Edge> edges;
};

Topology topology_of(const Cage& cage) {
    Topology topology;
    std::vector<std::pair<uint64_t, uint32_t>> by_ends;
    for (uint32_t face = 0, first = 0; face < cage.sizes.size(); first += cage.sizes[face++]) {
        for (uint32_t i = 0, size = cage.sizes[face]; i < size; ++i) {
            const uint32_t next = first + (i + 1) % size;
            topology.corners.push_back({face, next, first + (i + size - 1) % size, 0});
            const auto [low, high] = std::minmax(cage.corners[first + i], cage.corners[next]);
            by_ends.emplace_back(uint64_t{low} << 32 | high, first + i);
        }
    }
    std::ranges::sort(by_ends);
    for (size_t i = 0; i < by_ends.size(); ++i) {
        const auto [ends, corner] = by_ends[i];
        if (i == 0 || ends != by_ends[i - 1].first) topology.edges.push_back({{corner, corner}});
        Edge& edge = topology.edges.back();
        edge = {{edge.corners[0], corner}, edge.faces + 1, std::max(edge.sharpness, cage.edge_sharpness[corner])};
        topology.corners[corner].edge = topology.edges.size() - 1;
    }
    for (Edge& edge : topology.edges) {
        if (edge.faces != 2) edge.sharpness = Cage::always_sharp;
    }
    return topology;
}

std::array<uint32_t, 2> ends_of(const Edge& edge, const Cage& cage, const Topology& topology) {
    return {cage.corners[edge.corners[0]], cage.corners[topology.corners[edge.corners[0]].next]};
}

struct Mean {
    glm::vec3 sum{0};
    float count = 0;

    void add(glm::vec3 value) { *this = {sum + value, count + 1}; }
    glm::vec3 value() const { return sum / std::max(count, 1.0f); }
};

std::vector<glm::vec3> face_points(const Cage& cage, const Topology& topology) {
    std::vector<Mean> means(cage.sizes.size());
    for (size_t i = 0; i < cage.corners.size(); ++i) means[topology.corners[i].face].add(cage.points[cage.corners[i]]);
    std::vector<glm::vec3> points(means.size());
    std::ranges::transform(means, points.begin(), &Mean::value);
    return points;
}

/// What surrounds a point, as offsets from it.
struct Ring {
    Mean faces, neighbors;
    std::array<Mean, 2> creases;  // the neighbours along edges that are sharp now, and that will be at the next level
    Mean fading;                  // the sharpness of whatever is sharp only now

    void add_sharpness(float sharpness) {
        if (sharpness > 0 && sharpness <= 1) fading.add(glm::vec3(sharpness));
    }

    /// Of a point of that `sharpness`, if only what outlasts so many `levels` is sharp.
    glm::vec3 shift(float sharpness, int levels, bool to_limit) const {
        const Mean& crease = creases.at(levels);
        if (sharpness > static_cast<float>(levels) || crease.count > 2 || faces.count == 0) return glm::vec3(0);
        if (crease.count == 2) return crease.value() / (to_limit ? 3.0f : 4.0f);
        return to_limit ? (4.0f * faces.value() + 2.0f * neighbors.value()) / (neighbors.count + 5)
                        : (faces.value() + neighbors.value()) / neighbors.count;
    }
};

std::vector<glm::vec3> move_points(const Cage& cage, const Topology& topology, const std::vector<glm::vec3>& centers,
                                   bool to_limit) {
    std::vector<glm::vec3> points = cage.points;
    std::vector<Ring> rings(points.size());
    for (size_t i = 0; i < cage.corners.size(); ++i)
        rings[cage.corners[i]].faces.add(centers[topology.corners[i].face] - points[cage.corners[i]]);
    for (const Edge& edge : topology.edges) {
        const std::array ends = ends_of(edge, cage, topology);
        for (int end = 0; end < 2; ++end) {
            Ring& ring = rings[ends[end]];
            const glm::vec3 offset = points[ends[1 - end]] - points[ends[end]];
            ring.neighbors.add(offset);
            if (edge.sharpness > 0) ring.creases[0].add(offset);
            if (edge.sharpness > 1) ring.creases[1].add(offset);
            ring.add_sharpness(edge.sharpness);
        }
    }
    for (size_t i = 0; i < points.size(); ++i) {
        Ring& ring = rings[i];
        const float sharpness = cage.point_sharpness[i];
        ring.add_sharpness(sharpness);
        const glm::vec3 blunt = ring.shift(sharpness, 1, to_limit);
        points[i] += blunt + (ring.shift(sharpness, 0, to_limit) - blunt) * ring.fading.value();
    }
    return points;
}

float blunted(float sharpness) { return std::max(sharpness - 1, 0.0f); }

}  // namespace

Cage refine(const Cage& cage) {
    const Topology topology = topology_of(cage);
    const std::vector<glm::vec3> centers = face_points(cage, topology);
    Cage finer{.points = move_points(cage, topology, centers, false)};
    const auto first_center = static_cast<uint32_t>(finer.points.size());
    finer.points.insert(finer.points.end(), centers.begin(), centers.end());
    const auto first_middle = static_cast<uint32_t>(finer.points.size());
    for (const Edge& edge : topology.edges) {
        const auto [from, to] = ends_of(edge, cage, topology);
        const glm::vec3 middle = (cage.points[from] + cage.points[to]) / 2.0f;
        const glm::vec3 between =
            (centers[topology.corners[edge.corners[0]].face] + centers[topology.corners[edge.corners[1]].face]) / 2.0f;
        finer.points.push_back(middle + (between - middle) * (1 - std::min(edge.sharpness, 1.0f)) / 2.0f);
    }
    finer.point_sharpness.resize(finer.points.size());
    std::ranges::transform(cage.point_sharpness, finer.point_sharpness.begin(), blunted);

    finer.sizes.assign(cage.corners.size(), 4);
    for (size_t i = 0; i < cage.corners.size(); ++i) {
        const Corner& corner = topology.corners[i];
        const uint32_t out = corner.edge, in = topology.corners[corner.previous].edge;
        finer.corners.insert(finer.corners.end(),
                             {cage.corners[i], first_middle + out, first_center + corner.face, first_middle + in});
        finer.edge_sharpness.insert(finer.edge_sharpness.end(), {blunted(topology.edges[out].sharpness), 0, 0,
                                                                 blunted(topology.edges[in].sharpness)});
    }
    return finer;
}

std::vector<glm::vec3> limit_points(const Cage& cage) {
    const Topology topology = topology_of(cage);
    return move_points(cage, topology, face_points(cage, topology), true);
}

std::vector<glm::vec3> corner_normals(const Cage& cage) {
    const Topology topology = topology_of(cage);
    std::vector<uint32_t> leaders(cage.corners.size());  // of the corners that share a normal
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&](uint32_t corner) {
        while (leaders[corner] != corner) corner = leaders[corner] = leaders[leaders[corner]];
        return corner;
    };
    for (const Edge& edge : topology.edges) {
        if (edge.sharpness >= 1) continue;
        for (const uint32_t own : {edge.corners[0], topology.corners[edge.corners[0]].next}) {
            for (const uint32_t other : {edge.corners[1], topology.corners[edge.corners[1]].next}) {
                const uint32_t leader = leader_of(own);
                if (cage.corners[own] == cage.corners[other]) leaders[leader_of(other)] = leader;
            }
        }
    }

    const std::vector<glm::vec3> centers = face_points(cage, topology);
    std::vector<glm::dvec3> areas(centers.size(), glm::dvec3(0)), sums(leaders.size(), glm::dvec3(0));
    for (size_t i = 0; i < leaders.size(); ++i) {
        const Corner& corner = topology.corners[i];
        const auto spoke = [&](size_t to) { return glm::dvec3(cage.points[cage.corners[to]] - centers[corner.face]); };
        areas[corner.face] += glm::cross(spoke(i), spoke(corner.next));
    }
    for (uint32_t i = 0; i < leaders.size(); ++i) sums[leader_of(i)] += areas[topology.corners[i].face];
    std::vector<glm::vec3> normals(leaders.size());
    for (uint32_t i = 0; i < leaders.size(); ++i) normals[i] = unit_or_zero(sums[leader_of(i)]);
    return normals;
}

}  // namespace tintype
