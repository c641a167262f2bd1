#include "import/converted/subdivision.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

namespace tintype::converted {
namespace {

/// From 10 on, USD means for ever.
float read_sharpness(float value) { return value >= 10 ? Cage::always_sharp : value > 0 ? value : 0; }

void sharpen(const Handover& handover, const Json& rules, Cage& cage) {
    struct Crease {
        uint32_t from, to;
        float sharpness;
    };
    cage.point_sharpness.resize(cage.points.size());
    std::map<std::pair<uint32_t, uint32_t>, float> edges;
    for (const auto [from, to, sharpness] : handover.array<Crease>(rules["creases"])) {
        if (from != to) edges[std::minmax(from, to)] = read_sharpness(sharpness);
        if (from == to && from < cage.points.size()) cage.point_sharpness[from] = read_sharpness(sharpness);
    }
    for (uint32_t face = 0, first = 0; face < cage.sizes.size(); first += cage.sizes[face++]) {
        for (uint32_t i = 0, size = cage.sizes[face]; i < size; ++i) {
            const auto edge = edges.find(std::minmax(cage.corners[first + i], cage.corners[first + (i + 1) % size]));
            cage.edge_sharpness.push_back(edge != edges.end() ? edge->second : 0);
        }
    }
}

/// Holds still each point that only one face has.
void pin_corners(Cage& cage) {
    std::vector<uint32_t> faces(cage.points.size());
    for (const uint32_t point : cage.corners) ++faces[point];
    for (size_t i = 0; i < faces.size(); ++i) {
        if (faces[i] == 1) cage.point_sharpness[i] = Cage::always_sharp;
    }
}

/// A cage like that of the positions, but over values at its corners, and cut open along their seams.
Cage cage_of_values(const Cage& surface, std::span<const glm::vec3> values, std::string_view linear) {
    const auto key = [&](uint32_t i) { return std::tuple(surface.corners[i], values[i].x, values[i].y, values[i].z); };
    std::vector<uint32_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, key);

    Cage cage{.sizes = surface.sizes, .corners = surface.corners, .edge_sharpness = surface.edge_sharpness};
    std::vector<uint32_t> islands(surface.points.size());  // that meet at each point
    for (size_t i = 0; i < order.size(); ++i) {
        if (i == 0 || key(order[i]) != key(order[i - 1])) {
            cage.points.push_back(values[order[i]]);
            ++islands[surface.corners[order[i]]];
        }
        cage.corners[order[i]] = cage.points.size() - 1;
    }
    const uint32_t pinning_islands = linear == "all"                     ? 1
                                     : linear == "boundaries"            ? 2
                                     : linear.starts_with("cornersPlus") ? 3
                                                                         : UINT32_MAX;
    cage.point_sharpness.resize(cage.points.size());
    for (size_t i = 0; i < values.size(); ++i) {
        const uint32_t point = surface.corners[i];
        cage.point_sharpness[cage.corners[i]] =
            islands[point] >= pinning_islands ? Cage::always_sharp : surface.point_sharpness[point];
    }
    if (linear == "all") std::ranges::fill(cage.edge_sharpness, Cage::always_sharp);
    if (linear != "none") pin_corners(cage);
    return cage;
}

template <int size>
void refine_values(const Cage& surface, int levels, std::string_view linear,
                   std::vector<glm::vec<size, float>>& values) {
    if (values.empty() || levels == 0) return;
    constexpr int carried = std::min(size, 3);  // alpha is always 1
    std::vector<glm::vec3> wide(values.size(), glm::vec3(0));
    for (size_t i = 0; i < values.size(); ++i) std::copy_n(&values[i].x, carried, &wide[i].x);
    Cage cage = cage_of_values(surface, wide, linear);
    for (int level = 0; level < levels; ++level) cage = refine(cage);
    const std::vector<glm::vec3> limits = limit_points(cage);
    values.assign(cage.corners.size(), glm::vec<size, float>(1));
    for (size_t i = 0; i < values.size(); ++i) std::copy_n(&limits[cage.corners[i]].x, carried, &values[i].x);
}

/// From the count of its corners alone, so that every pose of an animation has the same triangles.
int levels_for(uint64_t corners, uint64_t allowance) {
    constexpr int usual_levels = 3;
    constexpr uint64_t few_quads = 1000;
    int levels = 0;
    for (uint64_t quads = corners; quads > 0 && quads <= allowance && (levels < usual_levels || quads < 4 * few_quads);
         quads *= 4)
        ++levels;
    return levels;
}

}  // namespace

QuadBudget::QuadBudget(const Handover& handover) {
    for (const Json& shape : handover["shapes"].items()) {
        if (!shape["subdivision"]) continue;
        ++surfaces_;
        corners_ += handover.bytes(shape["corners"]).size() / sizeof(uint32_t);
    }
}

uint64_t QuadBudget::allowance(size_t corners) const {
    constexpr uint64_t quads = 1 << 20;
    return std::max(quads / surfaces_, quads * corners / std::max<uint64_t>({corners_, corners, 1}));
}

Subdivided subdivide(const Handover& handover, const Json& rules, Cage cage, const QuadBudget& budget, Mesh& mesh) {
    sharpen(handover, rules, cage);
    if (rules["pins_corners"].boolean(true)) pin_corners(cage);

    const int levels = levels_for(cage.corners.size(), budget.allowance(cage.corners.size()));
    Cage finest = cage;
    for (int level = 0; level < levels; ++level) finest = refine(finest);
    if (levels > 0) finest.points = limit_points(finest);

    mesh.positions.clear();
    for (const uint32_t point : finest.corners) mesh.positions.push_back(finest.points[point]);
    mesh.normals = corner_normals(finest);
    const std::string_view linear = rules["linear"].text("cornersPlus1");
    refine_values(cage, levels, linear, mesh.colors);
    for (std::vector<glm::vec2>& uvs : mesh.uvs) refine_values(cage, levels, linear, uvs);
    return {std::move(finest.sizes), levels > 0 ? size_t{1} << 2 * (levels - 1) : 0,
            levels < 2 && !cage.corners.empty()};
}

}  // namespace tintype::converted
