#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernel/guiding/fitting.h"

namespace tintype {

/// The kd-trees of a GuidingField.
struct Partition {
    std::array<kernel::KdTree, kernel::side_count> trees;
    std::vector<kernel::KdSplit> splits;
    std::vector<kernel::CellShape> cells;
};

/// Cuts each side's points at their median, again and again, until about `points_per_cell` are left together.
Partition partition_points(std::span<const kernel::SidedPoint> points, double points_per_cell);

}  // namespace tintype
