// What a guiding field learns from vertices whose light is known.

#include <gtest/gtest.h>

#include "kernel/geometry/intersect.h"
#include "render/guiding/learner.h"
#include "render/guiding/partition.h"

namespace tintype::test {
namespace {

using namespace kernel;

float chance(uint32_t index, uint32_t dimension) { return unit_float(hash(hash(index) + dimension)); }

TEST(FixedPointSum, IsTheSameInAnyOrder) {
    FixedPointSum<16> forwards{}, backwards{};
    double exact = 0;
    const auto term = [](uint32_t i) { return std::exp2(20 * chance(i, 0) - 10) * (i % 3 == 0 ? -1.0f : 1.0f); };
    for (uint32_t i = 0; i < 1000; ++i) {
        forwards.add(term(i));
        backwards.add(term(999 - i));
        exact += term(i);
    }
    EXPECT_EQ(forwards.units, backwards.units);
    EXPECT_FLOAT_EQ(forwards.value(), exact);
}

TEST(Partition, GivesEachCellItsShareOfPointsAtAnyScale) {
    std::vector<SidedPoint> points;
    for (uint32_t i = 0; i < 2048; ++i) {
        const float scale = i % 2 == 0 ? 1e-3f : 1e4f;
        points.push_back({scale * vec3(chance(i, 0), chance(i, 1), chance(i, 2)), i < 1024 ? 2 : none});
    }
    const Partition partition = partition_points(points, 16);
    ASSERT_EQ(partition.cells.size(), 64 + side_count - 1);
    std::vector<int> counts(partition.cells.size());
    for (const SidedPoint& point : std::span(points).first(1024))
        ++counts[partition.trees[2].cell_at(partition.splits.data(), point.position)];
    for (size_t i = 0; i < counts.size(); ++i) EXPECT_NEAR(counts[i], partition.cells[i].side == 2 ? 16 : 0, 2);
}

/// A floor 2 across under a small glowing ball, which gives it nearly all of its light.
TEST(Learner, PointsAtANearbySourceFromAllOverACell) {
    constexpr uint32_t paths = 1 << 17;
    const Sphere ball{{0.3f, -0.2f, 1}, 0.15f};
    const auto floor_point = [](uint32_t i) { return vec3(2 * chance(i, 0) - 1, 2 * chance(i, 1) - 1, 0); };

    Learner learner(*host_device());
    OwnedField memory(*host_device());
    TrainingStore store(*host_device());
    store.reserve(paths);
    GuidingField field;
    for (uint32_t round = 0; round < 3; ++round) {
        store.begin_round(paths);
        TrainingVertex* vertices = store.begin_part();
        std::vector<Aligned4> results(paths);
        for (uint32_t i = 0; i < paths; ++i) {
            const uint32_t seed = round * paths + i;
            const vec3 position = floor_point(seed), direction = sample_cosine({chance(seed, 2), chance(seed, 3)});
            vertices[size_t{i} * TrainingVertex::per_path] = {.position = position,
                                                              .direction = pack_direction(direction),
                                                              .throughput = 1,
                                                              .survival = 1,
                                                              .diffuse_pdf = pdf_cosine(direction),
                                                              .side = side_of({0, 0, 1})};
            results[i] = {vec4(intersect_sphere(ball, position, direction).x > 0 ? 100 : 0.1f)};
        }
        store.end_part(results);
        field = learner.learn(store, 1, memory);
    }

    // The cosine's density towards the ball is below 0.32, and a perfect guide's is 14 or more.
    int well_guided = 0;
    double nearness = 0;  // over the true one
    for (uint32_t i = 0; i < 100; ++i) {
        const vec3 position = floor_point(~i), to_ball = glm::normalize(ball.center - position);
        const Mixture mixture{field.cells[field.cell_at(position, side_of({0, 0, 1}))], position};
        EXPECT_LE(mixture.share(), 0.8f);
        well_guided += mixture.pdf(to_ball, to_ball).x > 2 ? 1 : 0;
        const GuidingCell& cell = mixture.cell;
        const auto main_lobe = std::ranges::max_element(cell.odds.of_lobe) - std::begin(cell.odds.of_lobe);
        nearness += cell.lobes[main_lobe].unpacked().nearness * glm::distance(ball.center, position) / 100;
    }
    EXPECT_NEAR(nearness, 1, 0.15);
    EXPECT_GE(well_guided, 90);
}

}  // namespace
}  // namespace tintype::test
