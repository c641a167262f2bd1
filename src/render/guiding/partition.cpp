#include "render/guiding/partition.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"

namespace tintype {
namespace {

using namespace kernel;

struct Moments {
    glm::dvec3 mean{0}, variance{0};

    explicit Moments(std::span<const vec3> points) {
        const auto count = static_cast<double>(std::max<size_t>(points.size(), 1));
        for (const vec3 point : points) mean += glm::dvec3(point);
        mean /= count;
        for (const vec3 point : points) variance += (glm::dvec3(point) - mean) * (glm::dvec3(point) - mean);
        variance /= count;
    }

    int widest_axis() const {
        return variance.x > variance.y && variance.x > variance.z ? 0 : variance.y > variance.z ? 1 : 2;
    }
};

void divide(Partition& partition, uint32_t side, uint32_t node, std::span<vec3> points) {
    const KdTree tree = partition.trees[side];
    const Moments moments(points);
    if (const uint32_t first_leaf = 1U << tree.depth; node >= first_leaf) {
        const double radius = std::sqrt(moments.variance.x + moments.variance.y + moments.variance.z);
        partition.cells[tree.first + node - first_leaf] = {moments.mean, greater(1e-15f, radius), side};
        return;
    }
    const int axis = moments.widest_axis();
    const size_t half = points.size() / 2;
    std::ranges::nth_element(points, points.begin() + half, {}, [&](vec3 point) { return point[axis]; });
    partition.splits[tree.first + node] = KdSplit::across(axis, points[half][axis]);
    const auto divide_half = [&](size_t upper) {
        divide(partition, side, 2 * node + upper, upper != 0 ? points.subspan(half) : points.first(half));
    };
    for_each_index(2, divide_half, half > 256 ? 1 : 2);
}

}  // namespace

Partition partition_points(std::span<const SidedPoint> points, double points_per_cell) {
    std::array<std::vector<vec3>, side_count> by_side;
    for (const SidedPoint& point : points) {
        if (point.side != none) by_side[point.side].push_back(point.position);
    }
    Partition partition;
    uint32_t cells = 0;
    for (uint32_t side = 0; side < side_count; ++side) {
        const double wanted = std::max(static_cast<double>(by_side[side].size()) / points_per_cell, 1.0);
        partition.trees[side] = {cells, static_cast<uint32_t>(std::lround(std::log2(wanted)))};
        cells += 1U << partition.trees[side].depth;
    }
    partition.splits.resize(cells);
    partition.cells.resize(cells);
    for_each_index(side_count, [&](size_t side) { divide(partition, side, 1, by_side[side]); });
    return partition;
}

}  // namespace tintype
