// Which samples a film holds: shards, resuming, merging and regions.

#include <gmock/gmock.h>

#include "kernel/film/surface.h"
#include "stage.h"
#include "support/files.h"

namespace tintype::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const FilmLayers all_layers{.sums = {FilmSum::surface, FilmSum::variance}};

RenderSettings small_view() {
    RenderSettings settings = still_life_view();
    settings.resolution = {28, 20};
    return settings;
}

Accumulation shard(Renderer& renderer, const RenderSettings& settings, uint32_t first, uint32_t count) {
    renderer.restart(settings, all_layers);
    renderer.seek(first);
    return advance_to(renderer, count);
}

/// What a render would have held between the two, had it stopped `pixels` into its last pass.
Accumulation stopped_between(Accumulation before, const Accumulation& after, uint32_t pixels) {
    std::copy_n(after.film.pixels().begin(), pixels, before.film.pixels().begin());
    std::copy_n(after.film.pixels<kernel::SurfacePixel>().begin(), pixels,
                before.film.pixels<kernel::SurfacePixel>().begin());
    std::copy_n(after.film.pixels<kernel::VariancePixel>().begin(), pixels,
                before.film.pixels<kernel::VariancePixel>().begin());
    before.held.ranges.push_back({before.settings.seed, before.held.ranges.back().end(), 1, pixels});
    return before;
}

/// As a file keeps the colour.
Accumulation in_floats(Accumulation accumulation) {
    for (kernel::ColorPixel& pixel : accumulation.film.pixels()) {
        for (int half = 0; half < 2; ++half) {
            const double count = std::max(pixel.count[half], 1U);
            pixel.sum[half] = glm::dvec4(glm::vec4(pixel.sum[half] / count)) * count;
        }
    }
    return accumulation;
}

void expect_same_render(const Accumulation& a, const Accumulation& b) {
    EXPECT_EQ(a.held, b.held);
    EXPECT_EQ(a.samples, b.samples);
    for (const FilmLayer layer : {FilmLayer::color, FilmLayer::albedo, FilmLayer::normal, FilmLayer::position,
                                  FilmLayer::variance, FilmLayer::samples}) {
        EXPECT_LT(relative_difference(layer_image(a, layer), layer_image(b, layer), 1e-6), 1e-5)
            << "layer " << static_cast<int>(layer);
    }
}

uint32_t count_at(const Accumulation& accumulation, int x, int y) {
    return accumulation.film.at(x, y).count[0] + accumulation.film.at(x, y).count[1];
}

TT_ON_CPU_AND_GPU(Samples);

TEST_P(Samples, ShardsAddUpToTheWholeInAnyOrder) {
    Renderer renderer(still_life(), device());
    RenderSettings settings = small_view();
    for (const SamplerKind sampler : {SamplerKind::sobol, SamplerKind::philox}) {
        settings.sampler = sampler;
        const auto part = [&](uint32_t index) {
            const SampleRange range = shard_of(settings.seed, 23, index, 3);
            return shard(renderer, settings, range.first, range.count);
        };
        Accumulation sum = part(2);
        add_samples(sum, part(0));
        add_samples(sum, part(1));
        const Accumulation whole = shard(renderer, settings, 0, 23);
        expect_same_render(sum, whole);
        EXPECT_NEAR(noise_of(sum)->percent, noise_of(whole)->percent, 1e-4);
        EXPECT_GT(relative_difference(average(shard(renderer, settings, 1, 23)), average(whole)), 0.1);
    }
}

TEST_P(Samples, AResumedRenderEqualsTheUninterruptedOne) {
    Renderer renderer(still_life(), device());
    const Accumulation whole = shard(renderer, small_view(), 0, 20), begun = shard(renderer, small_view(), 0, 7);
    Renderer another(still_life(), device());
    another.resume(begun);
    EXPECT_EQ(another.progress().samples, 7);
    EXPECT_TRUE(same_bits(advance_to(another, 20), whole));
    EXPECT_EQ(another.progress().paths, 13 * whole.film.pixels().size());
    another.resume(in_floats(begun));
    expect_same_render(advance_to(another, 20), whole);
}

TEST_P(Samples, ResumingFinishesStoppedPassesAndFillsGaps) {
    Renderer renderer(still_life(), device());
    const RenderSettings settings = small_view();
    Accumulation sum = stopped_between(shard(renderer, settings, 2, 3), shard(renderer, settings, 2, 4), 100);
    add_samples(sum, stopped_between(shard(renderer, settings, 10, 4), shard(renderer, settings, 10, 5), 559));
    renderer.resume(in_floats(sum));
    EXPECT_EQ(renderer.progress().samples, 7);
    EXPECT_TRUE(renderer.progress().mid_pass);
    EXPECT_DOUBLE_EQ(renderer.progress().mean_samples, 7 + 659.0 / 560);
    const Accumulation resumed = advance_to(renderer, 20);
    EXPECT_FALSE(renderer.progress().mid_pass);
    expect_same_render(resumed, shard(renderer, settings, 0, 20));
}

TEST_P(Samples, AFirstPassThatWasStoppedIsKept) {
    Scene scene;
    add_mesh(scene, make_quad(), {.emission = 6, .opacity = 0.5f});
    Renderer renderer(scene, device());
    const RenderSettings settings = from_above(1, device().cuda_index ? 1500 : 600);  // more than the first batch
    renderer.restart(settings);
    renderer.advance(1);
    const Accumulation begun = renderer.accumulation();
    if (begun.samples > 0) GTEST_SKIP() << "with so many cores the first batch is a whole pass";
    EXPECT_THAT(begun.held.ranges, ElementsAre(SampleRange{0, 0, 1, static_cast<uint32_t>(renderer.progress().paths)}));
    const Accumulation whole = advance_to(renderer, 1);
    renderer.resume(begun);
    EXPECT_TRUE(same_bits(advance_to(renderer, 1), whole));
    EXPECT_EQ(renderer.progress().paths, whole.film.pixels().size() - begun.held.ranges[0].pixels);
}

TEST_P(Samples, AMergeOfSeedsGoesOnWithItsOwn) {
    Renderer renderer(still_life(), device());
    RenderSettings first = small_view(), second = small_view();
    first.seed = 9;
    second.seed = 4;
    Accumulation sum = shard(renderer, first, 0, 3), expected = shard(renderer, first, 0, 6);
    add_samples(sum, stopped_between(shard(renderer, second, 0, 4), shard(renderer, second, 0, 5), 77));
    add_samples(expected, shard(renderer, second, 0, 5));
    renderer.resume(sum);
    expect_same_render(advance_to(renderer, 11), expected);
}

TEST_P(Samples, SeekingKeepsTheFilm) {
    Renderer renderer(still_life(), device());
    Accumulation expected = shard(renderer, small_view(), 40, 2);
    add_samples(expected, shard(renderer, small_view(), 5, 3));
    renderer.seek(40);
    expect_same_render(advance_to(renderer, 5), expected);

    renderer.seek(max_samples_per_pixel - 1);
    EXPECT_THAT(error_from([&] { advance_to(renderer, 7); }), HasSubstr("another seed"));
    EXPECT_EQ(renderer.progress().samples, 6);
}

TEST_P(Samples, ARegionTakesThemAllUntilItIsCleared) {
    Renderer renderer(still_life(), device());
    const Accumulation plain = shard(renderer, small_view(), 0, 6), reference = shard(renderer, small_view(), 64, 256);
    renderer.restart(small_view(), all_layers);
    renderer.set_region(PixelRegion{{10, 8}, {99, 18}});
    const Accumulation focused = advance_to(renderer, 256);
    EXPECT_EQ(focused.samples, 2);
    EXPECT_EQ(renderer.progress().region_samples, 256);
    EXPECT_EQ(renderer.progress().paths, 2 * 28 * 20 + 254 * 18 * 10);

    renderer.resume(focused);
    const Accumulation cleared = advance_to(renderer, 6);
    double error = 0, plain_error = 0;
    for (int y = 0; y < 20; ++y) {
        for (int x = 0; x < 28; ++x) {
            const auto green = [&](const Accumulation& of) {
                return (of.film.at(x, y).sum[0] + of.film.at(x, y).sum[1]).g / count_at(of, x, y);
            };
            const bool inside = x >= 10 && y >= 8 && y < 18;
            ASSERT_EQ(count_at(cleared, x, y), inside ? 260 : 6);
            ASSERT_EQ(cleared.film.at<kernel::SurfacePixel>(x, y).count, inside ? 260 : 6);
            if (!inside) {
                ASSERT_EQ(green(cleared), green(plain));
            }
            error += inside ? std::abs(green(cleared) - green(reference)) : 0;
            plain_error += inside ? std::abs(green(plain) - green(reference)) : 0;
        }
    }
    EXPECT_LT(error, plain_error / 3);
}

TEST_P(Samples, NoRegionRepeatsAnothersSamples) {
    Renderer renderer(still_life(), device());
    shard(renderer, small_view(), 0, 2);
    for (int round = 0; round < 2; ++round) {
        renderer.set_region(PixelRegion{{0, 0}, {4, 4}});
        advance_to(renderer, 5);
        renderer.set_region(PixelRegion{{50, 0}, {60, 4}});  // outside, so none
        EXPECT_EQ(renderer.progress().region_samples, 2);
    }
    Accumulation sum = renderer.accumulation();
    shard(renderer, small_view(), 2, 2);
    renderer.set_region(PixelRegion{{0, 0}, {4, 4}});
    add_samples(sum, advance_to(renderer, 5));
    EXPECT_EQ(sum.held.extras.size(), 3);
    EXPECT_EQ(error_from([&] { check_accumulation(sum); }), "no error");
    EXPECT_EQ(count_at(sum, 3, 3), 4 + 3 * 3);
}

TEST(SampleSet, JoinsWhatTouchesAndRefusesWhatRepeats) {
    const SampleSet a{.ranges = {{1, 0, 4}, {1, 8, 4}, {2, 0, 1, 30}}}, b{.ranges = {{1, 4, 4}, {2, 1, 5}}};
    const SampleSet both = joined(a, b);
    EXPECT_THAT(both.ranges, ElementsAre(SampleRange{1, 0, 12}, SampleRange{2, 0, 1, 30}, SampleRange{2, 1, 5}));
    EXPECT_EQ(whole_passes(both), 17);
    EXPECT_EQ(count_paths(both, 100), 1730);
    EXPECT_THAT(error_from([&] { joined(a, {.ranges = {{0, 0, 9}, {1, 5, 1}, {1, 6, 4}}}); }),
                HasSubstr("samples 8 to 9 of seed 1"));
    EXPECT_EQ(first_repeat({.ranges = {{1, 0, 100}}}, {.ranges = {{1, 99, 1, 5}}}), (SampleRange{1, 99, 1}));
    EXPECT_TRUE(first_repeat({.extras = {{7, 3, 9}}}, {.extras = {{7, 1, 1}}}));
    EXPECT_THAT(error_from([&] { joined(a, {.ranges = {{5, 0, max_samples_per_pixel}}}); }), HasSubstr("more than"));
}

TEST(SampleSet, FindsWhatIsMissing) {
    const SampleSet set{.ranges = {{1, 2, 2}, {1, 4, 1, 9}, {1, 8, 4}, {2, 0, 50}}};
    EXPECT_THAT(missing_samples(set, 1, 0, 7),
                ElementsAre(SampleRange{1, 0, 2}, SampleRange{1, 5, 3}, SampleRange{1, 12, 2}));
    EXPECT_THAT(missing_samples(set, 1, 9, 1), ElementsAre(SampleRange{1, 12, 1}));
    EXPECT_EQ(shard_of(3, max_samples_per_pixel, 999, 1000).end(), max_samples_per_pixel);
    EXPECT_EQ(shard_of(3, 2, 0, 3).count, 0);
}

TEST(SampleSet, OneThatCannotBeIsRefused) {
    for (const SampleSet& set : std::vector<SampleSet>{{.ranges = {{0, 0, 0}}},
                                                       {.ranges = {{0, 0xffffffff, 2}}},
                                                       {.ranges = {{0, 0, 2, 5}}},
                                                       {.ranges = {{0, 0, 1, 100}}},
                                                       {.ranges = {{0, 0, 4}, {0, 3, 4}}},
                                                       {.ranges = {{1, 0, 4}, {0, 0, 4}}},
                                                       {.extras = {{1, 2, 201}}},
                                                       {.extras = {{1, 2, 20}, {1, 2, 20}}},
                                                       {.extras = {{1, 2, 20, PixelRegion{{3, 3}, {3, 9}}}}}}) {
        EXPECT_THAT(error_from([&] { check_samples(set, 100); }), HasSubstr("out of"));
    }
    Accumulation cut = render(still_life(), small_view(), 1, cpu_device());
    cut.film.bytes(FilmSum::color).pop_back();
    EXPECT_THAT(error_from([&] { Renderer(still_life(), cpu_device()).resume(cut); }), HasSubstr("not the size"));
}

}  // namespace
}  // namespace tintype::test
