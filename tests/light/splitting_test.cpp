#include <gmock/gmock.h>

#include <random>

#include "kernel/film/noise.h"
#include "light/lit_scene.h"
#include "render/guiding/splitting.h"

// Where an image is much noisier than elsewhere, its samples are the mean of several paths.

namespace tintype::test {
namespace {

constexpr glm::uvec2 size(301, 203);

/// What a pilot would measure, with the luck of one pair of halves in each pixel.
std::vector<Trial::Pixel> pilot_of(const std::function<Trial::Pixel(uint32_t x)>& truth) {
    std::mt19937 generator(3);
    std::normal_distribution<float> luck;
    std::vector<Trial::Pixel> pixels(pixels_to_plan_splitting);
    for (Trial::Pixel& pixel : pixels) {
        const uint32_t number = generator() % (size.x * size.y);
        const Trial::Pixel own = truth(number % size.x);
        pixel = {number, own.variance * std::pow(luck(generator), 4.0f), own.work};
    }
    return pixels;
}

TEST(SplitPlans, GivePathsWhereTheNoiseIs) {
    const auto noisy_left = [](uint32_t x) { return Trial::Pixel{0, x < 80 ? 1 : 0.01f, 1}; };
    const SplitPlan plan = plan_splitting(pilot_of(noisy_left), size).value();
    for (uint32_t y = 0; y < plan.tiling.grid.y; ++y) {
        const std::span row = std::span(plan.paths).subspan(size_t{y} * plan.tiling.grid.x, plan.tiling.grid.x);
        EXPECT_GE(row[1], 2);
        EXPECT_THAT(row.last(row.size() / 2), testing::Each(1));
    }
}

TEST(SplitPlans, AreNotMadeFromLuckOrWhereNoisyPathsCostAsMuchMore) {
    EXPECT_FALSE(plan_splitting(pilot_of([](uint32_t) { return Trial::Pixel{0, 1, 1}; }), size));
    EXPECT_FALSE(plan_splitting(pilot_of([](uint32_t) { return Trial::Pixel{0, 0, 1}; }), size));
    const auto costly_left = [](uint32_t x) { return x < 80 ? Trial::Pixel{0, 9, 9} : Trial::Pixel{0, 1, 1}; };
    EXPECT_FALSE(plan_splitting(pilot_of(costly_left), size));
}

TEST(SplitPlans, ListEachPathOnceInBatchesThatFit) {
    SplitPlan plan{{size, 64}};
    for (uint32_t tile = 0; tile < plan.tiling.grid.x * plan.tiling.grid.y; ++tile) plan.paths.push_back(1 + tile % 4);
    Splitting splitting(*host_device());
    splitting.follow(plan, 4);

    kernel::Batch early{0, size.x * size.y, 1, 8};
    EXPECT_EQ(splitting.fit(early, std::nullopt, 1 << 20).batch, (kernel::Batch{0, size.x * size.y, 1, 3}));

    for (uint32_t pixel = 0; pixel < size.x * size.y;) {
        kernel::Batch samples{pixel, size.x * size.y - pixel, 4, 1};
        const kernel::Batch paths = splitting.fit(samples, std::nullopt, 5000).batch;
        ASSERT_LE(paths.size(), 5000);
        uint32_t place = 0;
        for (; pixel < samples.first_pixel + samples.pixel_count; ++pixel) {
            const uint32_t parts = plan.paths[pixel / size.x / 64 * plan.tiling.grid.x + pixel % size.x / 64];
            for (uint32_t part = 0; part < parts; ++part)
                ASSERT_EQ(paths.at(place++).pixel, kernel::SplitPixel::of(pixel, part));
        }
        ASSERT_EQ(place, paths.pixel_count);
    }
}

/// A ball under a lamp, on a floor that is too dark to be noisy. So small an image is first split at sample 64.
class SplitSamples : public LitScene {
protected:
    SplitSamples() {
        load(R"(
            camera = { eye = [0, 1.5, 6], target = [0, 0.6, 0], fov = 30 }
            environment = 0.2
            sphere = [{ position = [0, 0.6, 0], radius = 0.6, material.type = 'matte' },
                      { position = [1.2, 3.5, 0], radius = 1, material = { type = 'matte', color = 0, emission = 8 } }]
            disk = { radius = 1.2, material.type = 'matte' }
        )");
        settings.resolution = {192, 96};
        settings.guiding = GuidingMode::on;
    }

    static Accumulation samples_of(Renderer& renderer, const RenderSettings& wanted, uint32_t first, uint32_t count) {
        renderer.restart(wanted);
        renderer.seek(first);
        run(renderer, count);
        return renderer.accumulation();
    }
};

TEST_F(SplitSamples, AddUpFromShardsAndAreExplained) {
    Renderer renderer(scene, device);
    Accumulation sum = samples_of(renderer, settings, 63, 1);
    EXPECT_FALSE(renderer.progress().split);
    const Accumulation later = samples_of(renderer, settings, 64, 2);
    EXPECT_TRUE(renderer.progress().split);

    const glm::ivec2 on_ball(96, 56);
    const LightPath path = renderer.brightest_path(on_ball).value();
    const double total = 2 * renderer.read_pixel(on_ball).value().color.g;
    EXPECT_GT(path.parts, 1);
    EXPECT_THAT(path.value.g, testing::AllOf(testing::Gt(total / 2), testing::Lt(total * path.parts)));

    add_samples(sum, later);
    const FloatImage shards = average(sum), whole = average(samples_of(renderer, settings, 63, 3));
    for (size_t i = 0; i < whole.pixels.size(); ++i) ASSERT_FLOAT_EQ(shards.pixels[i].g, whole.pixels[i].g);
}

TEST_F(SplitSamples, AreNoNoisierInARegion) {
    Renderer renderer(scene, device);
    const PixelRegion on_ball{{88, 48}, {104, 64}};
    const auto mean_and_variance = [&] {
        const Accumulation film = renderer.accumulation();
        glm::dvec2 sum(0);
        for (int i = 0; i < 256; ++i) {
            const kernel::ColorPixel& pixel = film.film.at(on_ball.low.x + i % 16, on_ball.low.y + i / 16);
            sum += glm::dvec2(average_of(pixel).g, variance_from_halves(pixel).g);
        }
        return sum;
    };
    samples_of(renderer, settings, 64, 2);
    renderer.set_region(on_ball);
    run(renderer, 66);
    const glm::dvec2 before = mean_and_variance();
    const uint64_t rays = renderer.progress().rays();
    run(renderer, 130);
    const glm::dvec2 after = mean_and_variance();
    EXPECT_NEAR(after.x, before.x, 4 * std::sqrt(before.y));
    EXPECT_LT(after.y, before.y / 2);
    EXPECT_GT(renderer.progress().rays() - rays, 256 * 64 * 2 * 2);  // two paths at least, of two rays at least
}

using GuidingPaysBySplitting = SplitSamples;

TEST_F(GuidingPaysBySplitting, AndFindsTheSameImageWithTheNoiseThatItReports) {
    Renderer renderer(scene, device);
    const Accumulation split = samples_of(renderer, settings, 64, 16);
    const auto cost_of = [&](const Accumulation& film) {
        return std::pow(noise_of(film).value().percent, 2) * static_cast<double>(renderer.progress().rays());
    };
    const double split_cost = cost_of(split);
    settings.guiding = GuidingMode::off;
    const Accumulation plain = samples_of(renderer, settings, 0, 16);
    EXPECT_LT(split_cost, cost_of(plain) / 1.2);

    double gap = 0, squares = 0, predicted = 0;
    for (int y = 0; y < settings.resolution.y; ++y) {
        for (int x = 0; x < settings.resolution.x; ++x) {
            const kernel::ColorPixel &a = split.film.at(x, y), &b = plain.film.at(x, y);
            const double own = average_of(a).g - average_of(b).g;
            gap += own;
            squares += own * own;
            predicted += variance_from_halves(a).g + variance_from_halves(b).g;
        }
    }
    EXPECT_LT(std::abs(gap), 4 * std::sqrt(predicted));
    EXPECT_NEAR(squares / predicted, 1, 0.25);
}

}  // namespace
}  // namespace tintype::test
