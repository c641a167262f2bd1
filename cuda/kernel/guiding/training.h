#pragma once

#include "kernel/geometry/vertex.h"
#include "kernel/guiding/field.h"

// What pilot paths leave behind for the field to learn from, and the stages that sort it into cells.

namespace tintype::kernel {

/// A vertex that a pilot path has gone on from. Colours are luminances.
struct alignas(16) TrainingVertex {
    static constexpr uint32_t per_path = 6;

    vec3 position;
    PackedDirection direction;
    float throughput;   // with the lobe's albedo, but before guiding and roulette. Zero if there is no vertex
    float survival;     // the chance that it had
    float diffuse_pdf;  // of the direction, without guiding; zero unless the lobe was diffuse
    float shadow_load;  // what its shadow ray would bring
    float light_before, light_after;  // that the path had found, before and after that ray
    uint32_t side : 3, is_specular : 1;
    uint32_t cell;
};

/// Adds up the same whatever the order, as floats would not. A term is held within `most` of zero.
template <int most_bits>
struct FixedPointSum {
    static constexpr float most = 1U << most_bits, scale = 0x1p40f / most;
    static constexpr uint32_t most_terms = 1 << 22;

    int64_t units;

    TT_INLINE void add(float value) {
        if (value != 0) add_shared(&units, static_cast<int64_t>(greater(-most, lesser(most, value)) * scale));
    }
    TT_INLINE float value() const { return static_cast<float>(units) / scale; }
};

/// Over the vertices in a cell. Radiances are in units of the image's mean.
struct CellSums {
    uint32_t diffuse_vertices, other_vertices, rough_vertices;
    FixedPointSum<16> reflected;  // at the rough ones
    FixedPointSum<16> diffuse;    // what paths found by going on from the diffuse ones
    FixedPointSum<24> diffuse_squares, other_squares, sent_squares, arrived_squares;
};

/// A round of pilot paths that has been traced, or a part of one.
struct TrainingSet {
    TrainingVertex* vertices;  // `per_path` for each slot
    const Aligned4* results;
    float mean;             // luminance, of the image
    uint32_t first, count;  // of its vertices, among those of the round

    /// The radiance that the path found by going on from a vertex, over the odds of its direction against the lobe's.
    TT_INLINE float found_after(uint32_t index) const {
        const TrainingVertex& vertex = vertices[index];
        const float later = luminance(results[index / TrainingVertex::per_path].value) - vertex.light_after;
        return later > 0 && is_finite(later) ? later * vertex.survival / (vertex.throughput * mean) : 0;
    }
};

struct SidedPoint {
    vec3 position;
    uint32_t side;  // `none` if there is no point
};

/// Picks the vertices that trees are built from.
struct ThinVertices {
    TrainingSet set;
    uint32_t stride;
    SidedPoint* points;

    TT_INLINE void operator()(uint32_t index) const {
        const uint32_t chosen = index * stride + hash(index) % stride;
        if (chosen < set.first || chosen >= set.first + set.count) return;
        const TrainingVertex& vertex = set.vertices[chosen - set.first];
        points[index] = {vertex.position, vertex.throughput > 0 ? vertex.side : none};
    }
};

/// Gives each vertex its cell, and adds it to the sums of that.
struct SumVertices {
    TrainingSet set;
    GuidingField field;
    CellSums* sums;

    TT_INLINE void operator()(uint32_t index) const {
        TrainingVertex& vertex = set.vertices[index];
        if (!(vertex.throughput > 0)) return;
        vertex.cell = field.cell_at(vertex.position, vertex.side);
        CellSums& cell = sums[vertex.cell];
        const float found = set.found_after(index), unit = vertex.throughput * set.mean;
        const float arrived = greater(0, vertex.light_after - vertex.light_before) / unit;
        if (vertex.diffuse_pdf > 0) {
            increment_shared(&cell.diffuse_vertices);
            cell.diffuse.add(found);
            cell.diffuse_squares.add(square(found));
        } else {
            increment_shared(&cell.other_vertices);
            cell.other_squares.add(square(found));
        }
        if (vertex.is_specular != 0) return;
        increment_shared(&cell.rough_vertices);
        cell.reflected.add(found + arrived);
        cell.sent_squares.add(square(vertex.shadow_load / unit));
        cell.arrived_squares.add(square(arrived));
    }
};

}  // namespace tintype::kernel
