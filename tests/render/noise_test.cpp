// The noise estimate, its forecast, and adaptive sampling.

#include <algorithm>
#include <numeric>

#include "kernel/film/noise.h"
#include "session/noise_forecast.h"
#include "stage.h"

namespace tintype::test {
namespace {

/// The mean of the lowest `kept` share of `variance(x, y)` / (the 8x8 block's mean squared + 0.01), once `image` is
/// scaled to a mean luminance of 1, as a percentage of standard error. The image is whole blocks.
template <class Variance>
double by_definition(const FloatImage& image, double kept, const Variance& variance) {
    const double mean = glm::dot(mean_color(image), glm::dvec3(0.2126, 0.7152, 0.0722));
    Raster<glm::dvec3> levels(image.size / 8);
    for (int y = 0; y < image.size.y; ++y) {
        for (int x = 0; x < image.size.x; ++x) levels.at(x / 8, y / 8) += glm::dvec3(image.at(x, y)) / 64.0;
    }
    std::vector<double> errors;
    for (int y = 0; y < image.size.y; ++y) {
        for (int x = 0; x < image.size.x; ++x) {
            const glm::dvec3 level = levels.at(x / 8, y / 8);
            errors.push_back(glm::dot(variance(x, y) / (level * level + 0.01 * mean * mean), glm::dvec3(1.0 / 3)));
        }
    }
    std::ranges::sort(errors);
    errors.resize(static_cast<size_t>(std::ceil(kept * static_cast<double>(errors.size()))));
    return 100 * std::sqrt(std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(errors.size()));
}

/// The noise that two renders with different seeds really have.
double true_noise(const Accumulation& first, const Accumulation& second) {
    const FloatImage a = average(first), b = average(second);
    FloatImage both(a.size);
    std::ranges::transform(a.pixels, b.pixels, both.pixels.begin(),
                           [](glm::vec4 x, glm::vec4 y) { return (x + y) / 2.0f; });
    return by_definition(both, 0.999, [&](int x, int y) {
        const glm::dvec3 difference(a.at(x, y) - b.at(x, y));
        return difference * difference / 2.0;
    });
}

/// A coin is flipped for each sample of the left quarter. The rest has no noise.
Scene mostly_clean() {
    Scene scene{.environment = Environment{.radiance = glm::vec3(1)}};
    add_mesh(scene, make_quad(), {.emission = 6, .opacity = 0.25f}, placed({-1.25, 0, 0}));
    return scene;
}

RenderSettings adaptive(RenderSettings settings, uint64_t seed = 0) {
    settings.adaptive = true;
    settings.seed = seed;
    return settings;
}

TT_ON_CPU_AND_GPU(Noise);

TEST_P(Noise, IsTheStandardErrorOfAPixel) {
    Scene scene;
    add_mesh(scene, make_quad(), {.emission = 6, .opacity = 0.5f});
    Renderer renderer(scene, device());
    renderer.restart(from_above(1, 61));
    EXPECT_FALSE(noise_of(advance_to(renderer, 1)) || renderer.noise());
    const Accumulation coin_flips = advance_to(renderer, 100);
    EXPECT_NEAR(noise_of(coin_flips)->percent, 10, 0.5);
    EXPECT_NEAR(mean_color(layer_image(coin_flips, FilmLayer::noise)).g, 0.1, 0.008);

    renderer.restart(looking({0, 0, 1}, {0, 1, 9}, 10, 3));
    EXPECT_EQ(noise_of(advance_to(renderer, 2)), tintype::Noise{});  // nothing but black
    EXPECT_EQ(renderer.noise(), tintype::Noise{});
}

TEST_P(Noise, TheLiveFigureIsTheDefinedOne) {
    Renderer renderer(still_life(), device());
    RenderSettings settings = still_life_view();
    settings.resolution = {128, 80};
    renderer.restart(settings);
    for (const uint32_t samples : {2, 5}) {
        const Accumulation film = advance_to(renderer, samples);
        const double defined = by_definition(
            average(film), 0.9995, [&](int x, int y) { return kernel::variance_from_halves(film.film.at(x, y)); });
        EXPECT_NEAR(renderer.noise()->percent / defined, 1, 1e-5);
        EXPECT_NEAR(noise_of(film)->percent / defined, 1, 1e-5);
    }
}

TEST_P(Noise, IsTrueOfWholeShardedMergedAndAdaptiveFilms) {
    Renderer renderer(still_life(), device());
    RenderSettings settings = still_life_view();
    const auto take = [&](uint64_t seed, uint32_t first, uint32_t count) {
        settings.seed = seed;
        renderer.restart(settings);
        renderer.seek(first);
        return advance_to(renderer, count);
    };
    const auto expect_true = [](const Accumulation& a, const Accumulation& b, const char* kind) {
        EXPECT_NEAR(std::log(noise_of(a)->percent / true_noise(a, b)), 0, std::log(1.25)) << kind;
    };
    for (const SamplerKind sampler : {SamplerKind::sobol, SamplerKind::philox}) {
        settings.sampler = sampler;
        settings.adaptive = false;
        Accumulation a = take(1, 0, 16), b = take(2, 0, 16);
        expect_true(a, b, "whole");
        const Accumulation shard_a = take(3, 37, 13), shard_b = take(4, 37, 13);
        expect_true(shard_a, shard_b, "shard");
        add_samples(a, shard_a);
        add_samples(b, shard_b);
        expect_true(a, b, "merged");
        settings.adaptive = true;
        expect_true(take(5, 0, 40), take(6, 0, 40), "adaptive");
    }
}

TT_ON_CPU_AND_GPU(Adaptive);

TEST_P(Adaptive, SpendsTheSameSamplesWhereTheyHelp) {
    const RenderSettings view = from_above(1, 64);
    const Accumulation a = accumulate(mostly_clean(), adaptive(view, 1), 128),
                       b = accumulate(mostly_clean(), adaptive(view, 2), 128);
    const FloatImage counts = layer_image(a, FilmLayer::samples);
    EXPECT_EQ(a.samples, 128);
    EXPECT_EQ(mean_color(counts).g, 128);
    EXPECT_GT(counts.at(4, 30).g, 256);
    EXPECT_LT(counts.at(60, 30).g, 32);
    EXPECT_NEAR(16 + a.held.extras.at(0).most - extremes(counts).most, 0.5, 0.5);  // the last pass may be cut short

    const double uniform = noise_of(accumulate(mostly_clean(), view, 128))->percent;
    EXPECT_LT(true_noise(a, b), uniform / 1.6);  // half, at the very best
    EXPECT_NEAR(mean_color(average(a)).g / (1 + 0.25 * 0.25 * 5), 1, 0.005);
}

TEST_P(Adaptive, LeavesNoPixelBehind) {
    const Accumulation film = accumulate(mostly_clean(), adaptive(from_above(1, 32)), 1000);
    EXPECT_GT(extremes(layer_image(film, FilmLayer::samples)).least, 60);
    EXPECT_EQ(accumulate(Scene{}, adaptive(from_above(1, 5)), 100).samples, 100);  // no noise to go by
}

TEST_P(Adaptive, IsRepeatableWhateverIsCancelled) {
    const RenderSettings settings = adaptive(still_life_view());
    Renderer renderer(still_life(), device());
    renderer.restart(settings);
    while (!renderer.progress().reached(40)) {
        renderer.advance(40, [] { return true; });
        renderer.advance(40);
    }
    EXPECT_TRUE(same_bits(renderer.accumulation(), accumulate(still_life(), settings, 40)));
}

TEST_P(Adaptive, IsResumedShardedAndSwitched) {
    const RenderSettings settings = adaptive(from_above(1, 32));
    Renderer renderer(mostly_clean(), device());
    renderer.restart(settings);
    renderer.resume(advance_to(renderer, 40));
    Accumulation sum = advance_to(renderer, 64);
    renderer.restart(settings);
    renderer.seek(64);
    add_samples(sum, advance_to(renderer, 64));
    EXPECT_EQ(sum.samples, 128);
    EXPECT_EQ(sum.held.extras.size(), 3);
    EXPECT_GT(layer_image(sum, FilmLayer::samples).at(2, 2).g, 200);

    sum.settings.adaptive = false;
    renderer.resume(sum);
    const Accumulation evened = advance_to(renderer, 130);
    EXPECT_EQ(evened.held.extras, sum.held.extras);
    EXPECT_EQ(whole_passes(evened.held), 34);
}

TEST(NoiseForecast, FollowsTheRateThatItSees) {
    for (const double rate : {0.5, 0.7}) {
        NoiseForecast forecast;
        EXPECT_FALSE(forecast.seconds_left(1));
        const auto noise_at = [&](double samples) { return 50 * std::pow(samples, -rate); };
        for (int samples = 1000; samples <= 20'000; ++samples)
            forecast.add({(samples - 1000) / 10.0, 1.0 * samples, noise_at(samples)});
        forecast.add({9999, 20'000, 1});
        EXPECT_NEAR(*forecast.samples_for(noise_at(1e5)), 1e5, 1);
        EXPECT_NEAR(*forecast.seconds_left(noise_at(1e5)), 8000, 1);
        EXPECT_EQ(forecast.seconds_left(10), 0);
        EXPECT_LT(forecast.history().size(), 160);
    }
}

TEST_P(Noise, TheForecastComesTrue) {
    Renderer renderer(still_life(), device());
    renderer.restart(still_life_view());
    NoiseForecast forecast;
    for (const uint32_t samples : {4, 8, 16, 32})
        forecast.add({0, 1.0 * samples, noise_of(advance_to(renderer, samples))->percent});
    EXPECT_NEAR(std::log(*forecast.samples_for(noise_of(advance_to(renderer, 128))->percent) / 128), 0, std::log(1.5));
}

}  // namespace
}  // namespace tintype::test
