#include <gmock/gmock.h>

#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <glm/geometric.hpp>
#include <random>

#include "core/platform/process.h"
#include "denoise/denoiser.h"
#include "import/import.h"
#include "render/renderer.h"
#include "support/files.h"

namespace tintype::test {
namespace {

using testing::HasSubstr;

double relative_mse(const FloatImage& image, const FloatImage& reference) {
    double sum = 0;
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        const glm::vec3 truth(reference.pixels[i]), error = glm::vec3(image.pixels[i]) - truth;
        sum += glm::dot(error, error / (truth * truth + 0.01f)) / 3;
    }
    return sum / image.pixels.size();
}

Accumulation render_box(uint32_t samples, uint64_t seed, const FilmLayers& layers = {}) {
    Warnings warnings;
    const Scene scene = load_scene(source_path("scenes/cornell-box.toml"), {}, warnings);
    Renderer renderer(scene, choose_device("cpu"));
    renderer.restart({.camera = scene.cameras.front(), .resolution = {60, 48}, .seed = seed, .transparent = true},
                     layers);
    while (!renderer.progress().reached(samples)) renderer.advance(samples);
    return renderer.accumulation();
}

class Denoising : public testing::Test {
protected:
    void SetUp() override {
        const std::optional<Problem> obstacle = why_no_denoiser();
        if (!obstacle) return;
        ASSERT_FALSE(environment_variable("TINTYPE_TEST_DENOISER")) << describe(*obstacle);
        GTEST_SKIP() << describe(*obstacle);
    }
};

TEST_F(Denoising, BringsARenderCloserAndKeepsItsAlpha) {
    Denoiser denoiser;
    EXPECT_THAT(denoiser.description(), testing::StartsWith("Open Image Denoise 2."));
    const Accumulation noisy = render_box(4, 1, {.sums = {FilmSum::surface}});
    const FloatImage before = average(noisy), after = *denoiser.denoise(noisy);
    const FloatImage reference =
        average(render_box(96, 2));  // after it, to show that the renderer's threads still work

    // The lamp's edge is left out: four samples miss it in the guides too.
    const auto below_lamp = [](FloatImage image) {
        image.pixels.erase(image.pixels.begin(), image.pixels.begin() + 12 * image.size.x);
        return image;
    };
    EXPECT_LT(relative_mse(below_lamp(after), below_lamp(reference)),
              relative_mse(below_lamp(before), below_lamp(reference)) / 4);
    for (size_t i = 0; i < before.pixels.size(); ++i) ASSERT_EQ(after.pixels[i].a, before.pixels[i].a);
    EXPECT_EQ(after.at(0, 24), glm::vec4(0));
}

TEST(DenoisersGuides, ShowWhatIsBehindGlassAndInMirrors) {
    const Scratch scratch;
    Warnings warnings;
    const Scene scene = load_scene(scratch.write("a.toml", R"(environment = 1
        camera = { eye = [0, 0, 3], orthographic = 1 }
        box = { position = [-1, 0, 0], size = [2, 2, 0.1], material = { type = "glass" } }
        quad = [{ position = [1, 0, 0], size = 2, normal = [0, 0, 1], material = { color = 1, metallic = 1, roughness = 0 } },
                { position = [0, 0, -2], size = 9, normal = [0, 0, 1], material = { type = "matte", color = [1, 0, 0] } },
                { position = [0, 0, 5], size = 9, normal = [0, 0, -1], material = { type = "matte", color = [0, 1, 0] } }])"),
                                   {}, warnings);
    Renderer renderer(scene, choose_device("auto"));
    renderer.restart({.camera = scene.cameras.front(), .resolution = {8, 4}},
                     {.sums = {FilmSum::surface, FilmSum::sight}});
    while (!renderer.progress().reached(256)) renderer.advance(256);
    const FloatImage first = layer_image(renderer.accumulation(), FilmLayer::albedo),
                     seen = layer_image(renderer.accumulation(), FilmLayer::seen_albedo);
    EXPECT_LT(glm::distance(glm::vec3(seen.at(1, 2)), {0.923f, 0.077f, 0}), 0.04);
    EXPECT_LT(glm::distance(glm::vec3(seen.at(6, 2)), {0, 1, 0}), 0.01);
    for (const int x : {1, 6}) EXPECT_LT(glm::distance(glm::vec3(first.at(x, 2)), glm::vec3(1)), 0.01);
}

TEST_F(Denoising, TheAlbedoKeepsDetailThatNoiseHides) {
    std::mt19937 random(1);
    std::exponential_distribution<float> noise;
    FloatImage albedo({48, 48}), color = albedo;
    for (int y = 0; y < albedo.size.y; ++y) {
        for (int x = 0; x < albedo.size.x; ++x) {
            albedo.at(x, y) = {glm::vec3((x / 3 + y / 3) % 2 == 0 ? 0.7f : 0.3f), 1};
            color.at(x, y) = {glm::vec3(albedo.at(x, y)) * noise(random), 1};
        }
    }
    Denoiser denoiser({.interactive = true});
    const FloatImage guided = *denoiser.denoise(color, albedo, FloatImage(color.size, {0, 0, -1, 1}));
    EXPECT_LT(relative_mse(guided, albedo), relative_mse(*denoiser.denoise(color, {}, {}), albedo) / 4);
}

TEST_F(Denoising, StopsWhenCancelledAndWorksAfterwards) {
    Denoiser denoiser({.cuda_device = -1});
    const FloatImage grey({64, 64}, glm::vec4(0.5f));
    std::atomic<int> polls = 0;
    EXPECT_FALSE(denoiser.denoise(grey, {}, {}, [&] { return ++polls > 2; }));
    EXPECT_LT(relative_mse(*denoiser.denoise(grey, {}, {}), grey), 1e-3);
}

TEST_F(Denoising, TakesAnySizeAndAnyValue) {
    Denoiser denoiser;
    for (const glm::ivec2 size : {glm::ivec2(1, 1), glm::ivec2(33, 7)}) {
        FloatImage color(size, glm::vec4(1));
        color.pixels.front().r = NAN;
        color.pixels.back().g = 1e30f;
        const FloatImage denoised = *denoiser.denoise(color, {}, {});
        ASSERT_EQ(denoised.size, size);
        for (const glm::vec4 pixel : denoised.pixels) EXPECT_TRUE(std::isfinite(pixel.r + pixel.g + pixel.b));
    }
    EXPECT_THAT(error_from([&] { denoiser.denoise(FloatImage({2, 2}), FloatImage({3, 2}), {}); }), HasSubstr("albedo"));
}

// In a process of its own, since a library that has been loaded stays.
TEST(NoDenoiser, SaysHowToGetIt) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto ask = [] {
        setenv("TINTYPE_OIDN", "/nowhere", 1);
        std::fputs(error_from([] { const Denoiser denoiser; }).c_str(), stderr);
        std::_Exit(why_no_denoiser() ? 0 : 1);
    };
    EXPECT_EXIT(ask(), testing::ExitedWithCode(0), "not in /nowhere.*micromamba create.*conda-forge openimagedenoise");
}

}  // namespace
}  // namespace tintype::test
