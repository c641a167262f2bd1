// Random numbers, and the arithmetic that the kernels stand on.

#include <gtest/gtest.h>

#include <set>

#include "chi_square.h"
#include "curand_reference.h"
#include "kernel/film/color.h"
#include "kernel/lobes/fresnel.h"
#include "render/compile/sobol_table.h"
#include "render/schedule/batching.h"

namespace tintype::test {
namespace {

using namespace kernel;

TEST(Philox, GivesCurandsKnownAnswer) {
    EXPECT_EQ(philox(0, 0, 0), glm::uvec4(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
}

TEST(Philox, IsCurandsStream) {
#ifdef TINTYPE_HAS_CUDA
    for (const uint64_t seed : {uint64_t{1}, uint64_t{0xfedcba9876543210}}) {
        EXPECT_EQ(philox(seed, seed * 77, 4000), curand_on_host(seed, seed * 77, 4000));
    }
#else
    GTEST_SKIP() << "built without CUDA";
#endif
}

TEST(Philox, IsTheSameOnTheGpu) {
#ifdef TINTYPE_HAS_CUDA
    if (const auto bits = philox_on_gpu(0x123456789abc, 0xdef012345678, 9)) {
        EXPECT_EQ(*bits, philox(0x123456789abc, 0xdef012345678, 9));
        return;
    }
#endif
    GTEST_SKIP() << "no GPU";
}

vec4 draw(SamplerKind kind, uint32_t pixel, uint32_t sample, uint32_t block) {
    return Sampler{kind, &sobol_table(), 5, pixel, sample}.draw(block);
}

/// How many cells of a grid the first samples of one half of the film visit.
size_t cells_visited(SamplerKind kind, uint32_t half, glm::ivec4 grid) {
    std::set<int> cells;
    for (uint32_t i = 0; i < 256; ++i) {
        const glm::ivec4 cell(draw(kind, 3, 2 * i + half, 7) * vec4(grid));
        cells.insert(((cell.x * grid.y + cell.y) * grid.z + cell.z) * grid.w + cell.w);
    }
    return cells.size();
}

TEST(Sampler, SobolPutsOnePointInEveryStratum) {
    for (const glm::ivec4 grid :
         {glm::ivec4(256, 1, 1, 1), {1, 256, 1, 1}, {1, 1, 256, 1}, {1, 1, 1, 256}, {16, 16, 1, 1}, {4, 64, 1, 1}}) {
        EXPECT_EQ(cells_visited(SamplerKind::sobol, 0, grid), 256);
        EXPECT_EQ(cells_visited(SamplerKind::sobol, 1, grid), 256);
        EXPECT_LT(cells_visited(SamplerKind::philox, 0, grid), 200);
    }
    EXPECT_EQ(cells_visited(SamplerKind::sobol, 0, {4, 2, 2, 2}), 32);
}

TEST(Sampler, BlocksHalvesAndPixelsAreIndependent) {
    constexpr int side = 16, pixels = 20'000;
    for (const SamplerKind kind : {SamplerKind::sobol, SamplerKind::philox}) {
        const auto p_value = [&](uint32_t pixel_step, uint32_t sample, uint32_t block) {
            std::vector<double> seen(side * side);
            for (uint32_t pixel = 0; pixel < 2 * pixels; pixel += 2) {
                ++seen[static_cast<int>(draw(kind, pixel, 0, 2).x * side) * side +
                       static_cast<int>(draw(kind, pixel + pixel_step, sample, block).x * side)];
            }
            return chi_square_p_value(seen, std::vector<double>(seen.size(), double{pixels} / side / side));
        };
        EXPECT_GT(p_value(0, 0, 3), significance);
        EXPECT_GT(p_value(0, 1, 2), significance);
        EXPECT_GT(p_value(1, 0, 2), significance);
        EXPECT_LT(p_value(0, 0, 2), significance);
    }
}

TEST(Sampler, NeverReturnsOne) { EXPECT_LT(unit_float(0xffffffffU), 1); }

TEST(Filters, HaveTheirVariances) {
    for (const auto& [filter, variance] :
         {std::pair{PixelFilter::box, 1 / 12.0}, {PixelFilter::tent, 1 / 6.0}, {PixelFilter::gaussian, 0.2374}}) {
        glm::dvec2 mean(0), squares(0);
        for (uint32_t i = 0; i < 8192; ++i) {
            const glm::dvec2 offset = sample_filter(filter, draw(SamplerKind::sobol, 0, i, 0));
            mean += offset / 8192.0;
            squares += offset * offset / 8192.0;
        }
        EXPECT_LT(glm::length(mean), 1e-3);
        EXPECT_NEAR(squares.x, variance, 1e-3);
        EXPECT_NEAR(squares.y, variance, 1e-3);
    }
}

TEST(Fresnel, MatchesTextbookValues) {
    EXPECT_NEAR(fresnel_dielectric(1.5f, 1), 0.04, 1e-6);
    EXPECT_NEAR(fresnel_dielectric(1.5f, 0.5547f), 0.07396, 1e-4);  // Brewster's angle
    EXPECT_EQ(fresnel_dielectric(1 / 1.5f, 0.7f), 1);
    EXPECT_NEAR(fresnel_conductor(0.2f, 3.0f, 1), (0.64 + 9) / (1.44 + 9), 1e-6);
    EXPECT_NEAR(fresnel_conductor(1.5f, 0.0f, 0.3f), fresnel_dielectric(1.5f, 0.3f), 1e-5);
}

TEST(Fresnel, AQuarterWaveFilmCancelsGreenAndAVanishingOneNothing) {
    const float matched = std::sqrt(1.5f);
    EXPECT_LT(fresnel_film(vec3(0.04f), matched, 550 / (4 * matched), 1).y, 0.002);
    EXPECT_NEAR(fresnel_film(vec3(0.04f), matched, 0, 1).y, 0.04, 1e-3);
}

TEST(Directions, SurvivePacking) {
    for (uint32_t i = 0; i < 2000; ++i) {
        const vec3 direction = sample_cone(2, draw(SamplerKind::philox, 0, i, 0));
        ASSERT_LT(glm::distance(unpack_direction(pack_direction(direction * 1e-9f)), direction), 1e-4);
    }
    EXPECT_EQ(unpack_direction(pack_direction({0, -3, 0})), vec3(0, -1, 0));
    EXPECT_EQ(unpack_direction(pack_direction(vec3(0))), vec3(0));
}

TEST(Media, MayBeLeftInAnyOrder) {
    const MediumStack both = MediumStack{}.entered(MediumStack::entry_for(4)).entered(MediumStack::entry_for(9));
    const SceneView scene{.first_solid = MediumStack::entry_for(10)};
    EXPECT_EQ(both.medium(scene), 9);
    EXPECT_EQ(both.left(MediumStack::entry_for(9)).medium(scene), 4);
    EXPECT_EQ(both.left(MediumStack::entry_for(4)).medium(scene), 9);
    EXPECT_EQ(both.left(MediumStack::entry_for(4)).left(MediumStack::entry_for(9)).medium(scene), none);
    EXPECT_EQ(both.entered(MediumStack::entry_for(none)).medium(scene), none);
}

TEST(Film, DropsAndCountsASampleThatIsNotFinite) {
    std::vector<Aligned4> results(1000, {vec4(1)});
    results[500].value.y = std::nanf("");
    ColorPixel pixel{};
    uint32_t rejected = 0;
    AccumulateColor{{{1, 1}, {&pixel}},
                    {.batch = {0, 1, 0, 1000}, .radiance = results.data(), .rejected = &rejected}}(0);
    EXPECT_EQ(rejected, 1);
    EXPECT_EQ(average_of(pixel), vec4(1));
}

TEST(Film, KeepsItsAccuracyOverAHundredMillionSamples) {
    const std::vector<Aligned4> results(10'000, {vec4(0.1f)});
    ColorPixel pixel{};
    for (uint32_t first = 0; first < 100'000'000; first += 10'000)
        AccumulateColor{{{1, 1}, {&pixel}}, {.batch = {0, 1, first, 10'000}, .radiance = results.data()}}(0);
    EXPECT_EQ(pixel.count[0] + pixel.count[1], 100'000'000);
    EXPECT_NEAR(average_of(pixel).x, 0.1, 1e-7);
}

TEST(Batches, CoverEverySampleOncePastFourBillionPaths) {
    constexpr uint32_t pixels = 7680 * 4320, limit = 200;
    uint64_t paths = 0;
    uint32_t room = 1'000'003;
    for (Cursor cursor; cursor.samples < limit; room = room % 90'000'000 + 7'777'777) {
        const Batch batch = next_batch(cursor, pixels, limit, room);
        ASSERT_EQ(uint64_t{batch.first_sample} * pixels + batch.first_pixel, paths);
        ASSERT_LE(batch.size(), room);
        paths += batch.size();
        cursor = cursor.after(batch, pixels);
    }
    EXPECT_EQ(paths, uint64_t{pixels} * limit);
}

}  // namespace
}  // namespace tintype::test
