// What a caller of the Renderer relies on.

#include <gmock/gmock.h>

#include <atomic>
#include <cstring>
#include <thread>

#include "render/compile/scene_data.h"
#include "render/pool_sizes.h"
#include "stage.h"
#include "support/files.h"

namespace tintype::test {
namespace {

using testing::HasSubstr;

TT_ON_EVERY_DEVICE(Rendering);

TEST_P(Rendering, BitsDoNotDependOnBatchesCancellationOrHistory) {
    const Scene scene = still_life();
    RenderSettings settings = still_life_view();
    const Accumulation at_once = accumulate(scene, settings, 24);

    Renderer renderer(scene, device(), tracer());
    renderer.restart(from_above(3, 80));
    renderer.advance(1);
    renderer.restart(settings);
    for (const uint32_t limit : {1, 2, 3, 7, 8, 21, 24}) {
        std::atomic<int> polls = 0;
        renderer.advance(limit, [&] { return polls++ > 0; });
        while (renderer.progress().samples < limit) renderer.advance(limit);
    }
    EXPECT_TRUE(same_bits(renderer.accumulation(), at_once));
    EXPECT_EQ(renderer.progress().paths, 24 * at_once.film.pixels().size());

    settings.seed = 1;
    EXPECT_FALSE(same_bits(accumulate(scene, settings, 24), at_once));
}

TEST_P(Rendering, AgreesWithTheCpuWithinNoise) {
    RenderSettings settings = still_life_view();
    const Accumulation reference = render(still_life(), settings, 256, cpu_device());
    settings.seed = 1;
    for (const SamplerKind sampler : {SamplerKind::sobol, SamplerKind::philox}) {
        settings.sampler = sampler;
        const Accumulation ours = accumulate(still_life(), settings, 256);
        EXPECT_NEAR(difference_over_noise(ours, reference), 1, 0.2);
        EXPECT_NEAR(brightness_z_score(ours, reference), 0, 4);
    }
    Scene brighter = still_life();
    brighter.materials.back().emission = 3.6f;
    const Accumulation wrong = accumulate(brighter, settings, 256);
    EXPECT_GT(difference_over_noise(wrong, reference), 1.2);
    EXPECT_GT(brightness_z_score(wrong, reference), 4);
}

TEST_P(Rendering, TheHalvesPredictHowSeedsDiffer) {
    RenderSettings settings = still_life_view();
    settings.resolution = {24, 24};
    Renderer renderer(still_life(), device(), tracer());
    const auto with_seed = [&](uint64_t seed) {
        settings.seed = seed;
        renderer.restart(settings);
        while (renderer.progress().samples < 8) renderer.advance(8);
        return renderer.accumulation();
    };
    constexpr int pairs = 50;
    double squares = 0;
    for (uint64_t seed = 0; seed < pairs; ++seed)
        squares += std::pow(brightness_z_score(with_seed(seed), with_seed(seed + pairs)), 2);
    EXPECT_GT(squares, 21);  // chi-square with 50 degrees of freedom, at 1e-4 on each side
    EXPECT_LT(squares, 96);
}

TEST_P(Rendering, ResolvesTheImageThatIsSavedAndOnlyWholePasses) {
    Renderer renderer(still_life(), device(), tracer());
    const RenderSettings settings = still_life_view();
    FloatImage shown(settings.resolution);
    renderer.restart(settings);
    EXPECT_FALSE(renderer.resolve(shown.size, shown.pixels));
    EXPECT_EQ(mean_color(average(renderer.accumulation())), glm::dvec3(0));

    std::jthread reader([&](const std::stop_token& stop) {
        FloatImage scratch(settings.resolution);
        while (!stop.stop_requested()) {
            renderer.resolve(scratch.size, scratch.pixels);
            std::this_thread::yield();
        }
    });
    while (renderer.progress().samples < 5) renderer.advance(5);
    EXPECT_FALSE(renderer.resolve({4, 4}, shown.pixels));
    EXPECT_EQ(renderer.resolve(shown.size, shown.pixels)->samples, 5);
    EXPECT_EQ(shown.pixels, average(renderer.accumulation()).pixels);
}

TEST_P(Rendering, SamplesThatOverflowAreRejectedAndCounted) {
    Scene scene{.suns = {{.to_sun = {0, 0, 1}, .irradiance = glm::vec3(1e30f)}}};
    add_mesh(scene, make_quad(), matte(1e30f), placed({1, 0, 0}));
    add_mesh(scene, make_quad(), {.emission = 1, .unlit = true}, placed({-1, 0, 0}));
    Renderer renderer(scene, device(), tracer());
    renderer.restart(from_above(1, 1));
    while (renderer.progress().samples < 64) renderer.advance(64);
    EXPECT_EQ(renderer.progress().rejected_samples, 32);
    EXPECT_EQ(average(renderer.accumulation()).at(0, 0), glm::vec4(1));
}

TEST_P(Rendering, AClosedWhiteBoxAt8KEndsAndCanBeLeftAtOnce) {
    Scene scene{.point_lights = {{}}};
    add_mesh(scene, make_box(), matte(1));
    Renderer renderer(scene, device(), tracer());
    RenderSettings settings = looking({0.5, 0, 0}, {1, 1, 0}, 60, 1);
    settings.resolution = {7680, 4320};
    renderer.restart(settings);
    renderer.advance(1);
    EXPECT_GT(renderer.progress().rays(), 100 * renderer.progress().paths);
    // However long its paths are, a batch asks whether to go on every few rounds.
    const uint64_t paths = renderer.progress().paths;
    std::atomic<int> polls = 0;
    renderer.advance(1, [&] { return ++polls > 20; });
    EXPECT_EQ(renderer.progress().paths, paths);
}

TEST_P(Rendering, PicksInTheScenesOwnCoordinates) {
    Scene scene;
    add(scene.materials, matte(0));
    add_sphere(scene, matte(1), {1e6 + 3, 0, 0});
    add_sphere(scene, matte(1), {1e6, 0, 0});
    Renderer renderer(scene, device(), tracer());
    renderer.restart(looking({1e6, -5, 0}, {1e6, 0, 0}, 40, 8));
    const auto picked = renderer.pick({0.5f, 0.5f});
    ASSERT_TRUE(picked);
    EXPECT_EQ(picked->object, 1);
    EXPECT_EQ(picked->material, 2);
    EXPECT_LT(glm::distance(picked->position, {1e6, -1, 0}), 1e-5);
    EXPECT_FALSE(renderer.pick({0, 0}));
}

TEST(Renderer, RefusesWhatItCannotRender) {
    Renderer renderer(still_life(), cpu_device());
    EXPECT_THAT(error_from([&] { renderer.restart({.resolution = {0, 5}}); }), HasSubstr("0x5 is out of range"));
    EXPECT_THAT(error_from([&] { renderer.restart({.camera = {.eye = glm::dvec3(0)}}); }), HasSubstr("on its target"));
    EXPECT_THAT(error_from([&] { choose_device("tpu"); }), HasSubstr("use auto, cpu, cuda"));
    Scene vast;
    add_sphere(vast, matte(1), glm::dvec3(0), 1e20);
    EXPECT_THAT(error_from([&] { compile_scene(vast); }), HasSubstr("units across"));
}

TEST(Renderer, ASceneTooLargeForTheGpuGetsFiguresAndARemedy) {
    const MemoryUse needed{.geometry = uint64_t{9} << 30, .textures = 1 << 20, .film = 150 << 20};
    const OutOfGpuMemory refusal({"", "a card has 8.0 GiB free", "use the CPU"});
    EXPECT_THAT(with_figures(refusal, needed).what(),
                testing::AllOf(HasSubstr("needs about 9.1 GiB (geometry 9.0 GiB, textures 1.0 MiB"),
                               HasSubstr("a card has 8.0 GiB free"), HasSubstr("use instances")));
}

TEST(Renderer, APoolFollowsTheCardTheImageAndTheFreeMemory) {
    constexpr uint32_t threads = 1 << 18, full_hd = 1920 * 1080;
    constexpr uint64_t plenty = uint64_t{64} << 30;
    EXPECT_EQ(gpu_pool_sizes(threads, plenty, full_hd).pool_paths, 1 << 23);
    EXPECT_EQ(gpu_pool_sizes(threads / 8, plenty, full_hd).pool_paths, 1 << 21);
    EXPECT_EQ(gpu_pool_sizes(threads, plenty, 64 * 64).pool_paths, 1 << 20);
    EXPECT_TRUE(gpu_pool_sizes(threads, plenty, 64 * 64).looks_ahead);
    EXPECT_FALSE(gpu_pool_sizes(threads, uint64_t{3} << 30, full_hd).looks_ahead);
    for (const uint64_t spare : {uint64_t{200} << 20, uint64_t{3} << 30}) {
        EXPECT_LE(gpu_pool_sizes(threads, spare, full_hd).bytes(), spare / 4);
        EXPECT_GT(gpu_pool_sizes(threads, spare, full_hd).bytes(), spare / 10);
    }
}

}  // namespace
}  // namespace tintype::test
