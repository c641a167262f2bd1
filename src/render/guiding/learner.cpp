#include "render/guiding/learner.h"

#include "kernel/stages/array_stages.h"
#include "render/guiding/partition.h"

namespace tintype {

using namespace kernel;
using Access = TrainingStore::Access;

GuidingField Learner::learn(TrainingStore& round, float mean, OwnedField& memory) {
    repartition(round, mean);
    const auto cells = static_cast<uint32_t>(fits_.size());
    totals_.resize(cells);
    totals_.clear();
    round.for_each_part(mean, Access::write, [&](const TrainingSet& set) {
        device_.launch(SumVertices{set, trees_, totals_.data()}, set.count);
    });

    sums_.resize(cells);
    sums_.clear();
    for (uint32_t iteration = has_learnt_ ? 4 : 8; iteration > 0; --iteration) {
        round.for_each_part(mean, Access::read, [&](const TrainingSet& set) {
            device_.launch(AssignVertices{set, fits_.data(), totals_.data(), sums_.data(), iteration}, set.count);
        });
        device_.launch(UpdateMixtures{fits_.data(), sums_.data()}, cells);
    }
    device_.launch(PublishCells{fits_.data(), totals_.data(), memory.cells.resize(cells), has_learnt_}, cells);
    has_learnt_ = true;

    GuidingField field = trees_;
    field.splits = memory.splits.upload(splits_.download());
    field.cells = memory.cells.data();
    field.mean = mean;
    return field;
}

void Learner::repartition(TrainingStore& round, float mean) {
    // A few points place a cell well enough. Cells grow in number more slowly than the vertices, so they also improve.
    constexpr uint32_t points_per_cell = 16;
    const double vertices_per_cell = 2 * std::sqrt(round.vertex_count());
    const uint32_t stride = std::max(static_cast<uint32_t>(vertices_per_cell / points_per_cell), 1U);
    points_.resize(round.vertex_count() / stride);
    round.for_each_part(mean, Access::read, [&](const TrainingSet& set) {
        device_.launch(ThinVertices{set, stride, points_.data()}, points_.size());
    });
    const Partition partition = partition_points(points_.download(), points_per_cell);

    const auto cells = static_cast<uint32_t>(partition.cells.size());
    device_.launch(InheritCells{shapes_.upload(partition.cells), trees_, has_learnt_ ? fits_.data() : nullptr,
                                next_fits_.resize(cells)},
                   cells);
    trees_.splits = splits_.upload(partition.splits);
    std::ranges::copy(partition.trees, trees_.trees);
    std::swap(fits_, next_fits_);
}

}  // namespace tintype
