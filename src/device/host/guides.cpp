#include "device/host/guides.h"

#include <algorithm>
#include <cstddef>

#include "device/host/tuning.h"

namespace tintype {

using namespace kernel;

/// Reads a GuidingCell from columns, by whole words.
struct Guides::CellInLane {
    const Columns<GuidingCell>& cells;
    int lane;

    vec3 center() const { return vector_at(offsetof(GuidingCell, summary) / 4); }
    uint32_t odds_of(int lobe) const { return half_of(offsetof(GuidingCell, odds) / 4 + lobe / 2, lobe % 2); }

    /// Every lane reads every lobe, and keeps its own.
    ParallaxLobe lobe(int wanted) const {
        ParallaxLobe kept{};
        TT_UNROLL
        for (int i = 0; i < mixture_lobes; ++i) {
            const size_t first = (offsetof(GuidingCell, lobes) + i * sizeof(GuidingCell::Lobe)) / 4;
            ParallaxLobe own{vector_at(first), float_from(half_of(first + 3, 0) << 16),
                             float_from(half_of(first + 3, 1) << 16)};
            if (i == wanted) kept = own;
        }
        return kept;
    }

    vec3 vector_at(size_t word) const {
        return {cells.word(word, lane), cells.word(word + 1, lane), cells.word(word + 2, lane)};
    }
    uint32_t half_of(size_t word, int half) const { return bits_of(cells.word(word, lane)) >> (16 * half) & 0xffff; }
};

/// The walks down the trees are in step, so that their loads overlap.
TT_TUNED void Guides::find_cells(uint32_t count) {
    static constexpr GuidingCell no_cell{};
    static constexpr KdSplit no_splits[2]{};
    has_cells_ =
        std::any_of(fields_.begin(), fields_.begin() + count, [](const auto* field) { return field != nullptr; });
    if (!has_cells_) return;
    across_lanes(count, [&](int i) { sides_[i] = side_of(requests_[i].normal); });

    std::array<KdTree, group_size> trees;
    std::array<const KdSplit*, group_size> splits;
    uint32_t deepest = 0;
    for (uint32_t i = 0; i < count; ++i) {
        trees[i] = fields_[i] != nullptr ? fields_[i]->trees[sides_[i]] : KdTree{};
        splits[i] = trees[i].depth > 0 ? fields_[i]->splits + trees[i].first : no_splits;
        deepest = std::max(deepest, trees[i].depth);
        cell_numbers_[i] = 1;
    }
    for (uint32_t level = 0; level < deepest; ++level) {
        for (uint32_t i = 0; i < count; ++i) {
            const uint32_t goes_on = level < trees[i].depth ? 1 : 0, node = cell_numbers_[i];
            const KdSplit split = splits[i][node * goes_on];
            const uint32_t is_below = split.position() <= requests_.word(split.axis(), i) ? 1 : 0;
            cell_numbers_[i] = node << goes_on | (is_below & goes_on);
        }
    }
    std::array<const GuidingCell*, group_size> cells;
    cells.fill(&no_cell);
    for (uint32_t i = 0; i < count; ++i) {
        cell_numbers_[i] = trees[i].cell_of(cell_numbers_[i]);
        if (fields_[i] != nullptr) cells[i] = fields_[i]->cells + cell_numbers_[i];
    }
    cells_.put_all(cells.data(), count);
}

TT_TUNED void Guides::choose_meridians(uint32_t count) {
    across_lanes(count, [&](int i) { plain_meridians_.put(i, Meridian({}, requests_[i].u)); });
    across_lanes(has_cells_ ? count : 0, [&](int i) {
        Request request = requests_[i];
        meridians_.put(i, Mixture{CellInLane{cells_, i}, request.position}.choose_meridian(request.u));
    });
}

TT_TUNED void Guides::find_densities(uint32_t count) {
    if (!has_cells_) return across_lanes(count, [&](int i) { densities_.put(i, {0, vec2(0)}); });
    across_lanes(count, [&](int i) {
        CellInLane cell{cells_, i};
        Mixture mixture{cell, requests_[i].position};
        densities_.put(i, {mixture.share(), mixture.pdf(aims_[i].to_light, aims_[i].sampled)});
    });
}

}  // namespace tintype
