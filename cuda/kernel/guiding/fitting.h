#pragma once

#include "kernel/guiding/training.h"

// Fits each cell's mixture by weighted expectation-maximisation. The surface's own cosine lobe is a fixed member of the
// mixture, so the other lobes take only the light that it misses, and its weight says how often to guide at all.

namespace tintype::kernel {

/// A cell of the kd-trees, as the points that they were built from show it.
struct CellShape {
    vec3 center;
    float radius;
    uint32_t side;
};

struct FittedLobe : ParallaxLobe {
    float weight;
    float prior_spread;  // the inverse of its sharpness before this batch of paths
};

/// A GuidingCell while it is trained.
struct FittedCell {
    CellShape shape;
    FittedLobe lobes[mixture_lobes];
    float radiance, diffuse_square, other_square;  // means
};

/// Over the vertices that a lobe explains. Each counts by its share of the cell's light and, from `pull` on, by how
/// near it is to the axis too, which is how a Cauchy lobe is fitted.
struct LobeSums {
    FixedPointSum<0> weight, squared_weight, pull;
    FixedPointSum<2> miss[3], squared_miss;    // of its direction from the axis
    FixedPointSum<4> shift[3], squared_shift;  // of the axis, for a nearness of one over the cell's radius
    FixedPointSum<4> shift_times_miss;
};

struct MixtureSums {
    LobeSums lobes[mixture_lobes];
    FixedPointSum<0> cosine_weight;
};

/// Starts each cell of a new field from the cell of the last one that holds its centre, or from lobes all around.
struct InheritCells {
    const CellShape* shapes;
    GuidingField earlier;
    const FittedCell* earlier_fits;  // null if there is no such field
    FittedCell* fits;

    TT_INLINE void operator()(uint32_t index) const {
        const CellShape shape = shapes[index];
        FittedCell fit =
            earlier_fits != nullptr ? earlier_fits[earlier.cell_at(shape.center, shape.side)] : untrained(shape);
        for (FittedLobe& lobe : fit.lobes) {
            const vec3 towards = lobe.axis_from(fit.shape.center - shape.center);
            lobe.axis = normalize_or(towards, lobe.axis);
            lobe.nearness /= greater(0.25f, glm::length(towards));
            lobe.prior_spread = 1 / lobe.sharpness;
        }
        fit.shape = shape;
        fits[index] = fit;
    }

private:
    TT_INLINE static FittedCell untrained(CellShape shape) {
        vec3 normal(0);
        normal[static_cast<int>(shape.side / 2)] = shape.side % 2 == 0 ? 1 : -1;
        FittedCell fit{shape, {}, 1, 1, 1};
        for (int i = 0; i < mixture_lobes; ++i) {
            const vec2 around = on_circle(static_cast<float>(i) / (mixture_lobes - 1));
            const vec3 local = i == 0 ? vec3(0, 0, 1) : vec3(0.87f * around, 0.493f);
            fit.lobes[i] = {{glm::normalize(frame_about(normal).to_world(local)), 0, 8}, 0.4f / mixture_lobes};
        }
        return fit;
    }
};

/// The expectation step. A vertex goes whole to one lobe, drawn by how well each explains it, which takes a sixth of
/// the additions that sharing it out would.
struct AssignVertices {
    TrainingSet set;
    const FittedCell* fits;
    const CellSums* totals;
    MixtureSums* sums;
    uint32_t iteration;

    TT_INLINE void operator()(uint32_t index) const {
        Loaded<TrainingVertex> vertex = set.vertices[index];
        if (!(vertex.diffuse_pdf > 0 && vertex.throughput > 0)) return;
        const float found = set.found_after(index);
        if (found == 0) return;
        constexpr float most_weight = 0.1f;  // so that no firefly decides
        const float weight = lesser(most_weight, found / totals[vertex.cell].diffuse.value());
        const FittedCell& fit = fits[vertex.cell];
        const vec3 direction = unpack_direction(vertex.direction), to_center = fit.shape.center - vertex.position;

        float ends[mixture_lobes], sum = 0, cosine_weight = 1;
        TT_UNROLL
        for (int i = 0; i < mixture_lobes; ++i) {
            ends[i] = sum += fit.lobes[i].weight * fit.lobes[i].seen_from(to_center).pdf(direction);
            cosine_weight -= fit.lobes[i].weight;
        }
        const float u =
            unit_float(hash(hash(set.first + index) + iteration)) * (sum + cosine_weight * vertex.diffuse_pdf);
        int chosen = 0;
        TT_UNROLL
        for (const float end : ends) chosen += u >= end ? 1 : 0;
        if (chosen == mixture_lobes) return sums[vertex.cell].cosine_weight.add(weight);

        const CauchyLobe seen = fit.lobes[chosen].seen_from(to_center);
        const vec3 shift = (to_center - seen.axis * glm::dot(to_center, seen.axis)) / fit.shape.radius;
        add(sums[vertex.cell].lobes[chosen], weight, weight * seen.falloff(direction), direction - seen.axis,
            shift * (3 / greater(3, glm::length(shift))));
    }

private:
    TT_INLINE static void add(LobeSums& lobe, float weight, float pull, vec3 miss, vec3 shift) {
        lobe.weight.add(weight);
        lobe.squared_weight.add(square(weight));
        lobe.pull.add(pull);
        TT_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            lobe.miss[axis].add(pull * miss[axis]);
            lobe.shift[axis].add(pull * shift[axis]);
        }
        lobe.squared_miss.add(pull * length_squared(miss));
        lobe.squared_shift.add(pull * length_squared(shift));
        lobe.shift_times_miss.add(pull * glm::dot(shift, miss));
    }
};

/// The maximisation step, which also clears the sums. What a cell knew before counts as a few vertices, so that one
/// lucky path cannot take it over.
struct UpdateMixtures {
    FittedCell* fits;
    MixtureSums* sums;

    TT_INLINE void operator()(uint32_t cell) const {
        MixtureSums& found = sums[cell];
        float total = found.cosine_weight.value(), squares = 0;
        for (const LobeSums& lobe : found.lobes) {
            total += lobe.weight.value();
            squares += lobe.squared_weight.value();
        }
        const float vertices = squares > 0 ? total * (total - found.cosine_weight.value()) / squares : 1;
        const float step = vertices / (vertices + weight_prior);
        for (int i = 0; i < mixture_lobes && total > 0; ++i) {
            FittedLobe& lobe = fits[cell].lobes[i];
            // A lobe keeps a little weight, so that it can come back, and so does the cosine.
            const float weight = 0.003f + 0.96f * found.lobes[i].weight.value() / total;
            lobe.weight += step * (weight - lobe.weight);
            update(lobe, found.lobes[i], fits[cell].shape.radius);
        }
        found = {};
    }

private:
    // In vertices. Those of unequal weight count as fewer than they are (Kish's effective sample size).
    static constexpr float weight_prior = 6, axis_prior = 3, spread_prior = 2;
    static constexpr float least_spread = 0.02f;  // over the count of vertices
    static constexpr float nearness_prior = 10;   // the inverse of its variance, in radii of the cell

    /// The axis and the nearness follow from a linear regression of the misses. That finds where the light converges,
    /// which may be a gap in a door or the image in a lens, and no surface at all.
    TT_INLINE static void update(FittedLobe& lobe, const LobeSums& found, float radius) {
        const float weight = found.weight.value(), pull = found.pull.value();
        if (!(found.squared_weight.value() > 0 && pull > 0)) return;
        const auto mean = [&](const auto& sum) { return vec3(sum[0].value(), sum[1].value(), sum[2].value()) / pull; };
        const vec3 miss = mean(found.miss), shift = mean(found.shift);
        const float miss_variance = greater(0, found.squared_miss.value() / pull - length_squared(miss));
        const float shift_variance = greater(0, found.squared_shift.value() / pull - length_squared(shift));
        const float covariance = found.shift_times_miss.value() / pull - glm::dot(shift, miss);

        const float vertices = greater(1, square(weight) / found.squared_weight.value());
        const float step = vertices / (vertices + axis_prior);
        const float doubt = nearness_prior / (lobe.sharpness * vertices) + 1e-6f;
        const float nearness = lobe.nearness * radius;
        const float slope = saturate(nearness + step * covariance / (shift_variance + doubt)) - nearness;
        lobe.nearness = (nearness + slope) / radius;
        lobe.axis = normalize_or(lobe.axis + step * miss - slope * shift, lobe.axis);

        const float unexplained = greater(0, miss_variance - slope * (2 * covariance - slope * shift_variance));
        const float spread =
            (vertices * unexplained * pull / weight + spread_prior * lobe.prior_spread + least_spread) /
            (vertices - 1 + spread_prior);
        lobe.sharpness = 1 / lesser(1, greater(1e-4f, spread));
    }
};

/// Packs the fitted cells for paths to read.
struct PublishCells {
    FittedCell* fits;
    const CellSums* totals;
    GuidingCell* cells;
    bool has_priors;  // from an earlier batch

    TT_INLINE void operator()(uint32_t index) const {
        FittedCell& fit = fits[index];
        const CellSums& sums = totals[index];
        fit.radiance = with_prior(fit.radiance, sums.reflected.value(), sums.rough_vertices);
        fit.diffuse_square = with_prior(fit.diffuse_square, sums.diffuse_squares.value(), sums.diffuse_vertices);
        fit.other_square = with_prior(fit.other_square, sums.other_squares.value(), sums.other_vertices);
        const float sent = sums.sent_squares.value();
        const float visibility = sent > 0 ? sqrtf(saturate(0.02f + sums.arrived_squares.value() / sent)) : 1;

        GuidingCell cell{{fit.shape.center, shorten(fit.radiance), shorten(visibility)},
                         {{}, shorten(sqrtf(fit.diffuse_square)), shorten(sqrtf(fit.other_square))}};
        float weights[mixture_lobes], share = 0;
        for (int i = 0; i < mixture_lobes; ++i) {
            const FittedLobe& lobe = fit.lobes[i];
            // A wide lobe does little that the cosine does not, and loses samples below the horizon.
            share += weights[i] = lobe.weight * lobe.sharpness / (lobe.sharpness + 10);
            cell.lobes[i] = {lobe.axis, shorten(lobe.nearness), shorten(lobe.sharpness)};
        }
        // A small share is not worth the stratification that it spoils. The cosine keeps enough to find any light.
        constexpr float least_share = 0.1f, most_share = 0.8f;
        const float scale = share < least_share ? 0 : lesser(1, most_share / share);
        for (int i = 0; i < mixture_lobes; ++i)
            cell.odds.of_lobe[i] = static_cast<uint16_t>(0x1p16f * scale * weights[i]);
        cells[index] = cell;
    }

private:
    /// A mean of a few hundred vertices misses rare light, which the batches before may have found.
    TT_INLINE float with_prior(float prior, float sum, uint32_t count) const {
        const float weight = 4 + (has_priors ? 0.3f * static_cast<float>(count) : 0);
        return (sum + weight * prior) / (static_cast<float>(count) + weight);
    }
};

}  // namespace tintype::kernel
