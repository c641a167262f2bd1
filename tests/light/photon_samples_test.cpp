#include <gmock/gmock.h>

#include <numeric>

#include "checkpoint/file.h"
#include "import/corrections.h"
#include "light/lit_scene.h"
#include "scene/edit/edits.h"
#include "session/stopping.h"

// A sample with photons is as repeatable as any other, and the noise figure tells the truth about it.

namespace tintype::test {
namespace {

const std::string ball_in_the_sun = R"(
    camera = { eye = [2, 3, 3], fov = 35 }
    environment = 0.2
    light = { type = 'sun', elevation = 50, strength = 3 }
    sphere = { position = [0, 0.6, 0], radius = 0.5, material.type = 'glass' }
    disk = { radius = 3, material = { type = 'matte', color = 0.5 } }
)";

class PhotonSamples : public LitScene {
protected:
    PhotonSamples() { load(ball_in_the_sun); }

    static double largest_difference(const FloatImage& a, const FloatImage& b) {
        double largest = 0;
        for (size_t i = 0; i < a.pixels.size(); ++i)
            largest = std::max<double>(largest, glm::distance(a.pixels[i], b.pixels[i]));
        return largest;
    }
};

TEST_F(PhotonSamples, DoNotDependOnTheBatchesOrOnAPause) {
    const FloatImage whole = picture(70);
    Renderer stepped(scene, device);
    stepped.restart(settings);
    for (uint32_t samples = 1; samples <= 33; ++samples) run(stepped, samples);
    Renderer resumed(scene, device);
    resumed.resume(stepped.accumulation());
    run(resumed, 70);
    EXPECT_TRUE(average(resumed.accumulation()).pixels == whole.pixels);
}

TEST_F(PhotonSamples, AddUpFromShards) {
    Renderer late(scene, device);
    late.restart(settings);
    late.seek(65);
    run(late, 5);
    Accumulation sum = film(65);
    add_samples(sum, late.accumulation());
    EXPECT_LT(largest_difference(average(sum), picture(70)), 1e-6);
}

TEST_F(PhotonSamples, SurviveCancellingAtAnyMoment) {
    EXPECT_TRUE(picture_despite_cancelling(6, [](int patience) { return patience + 3; }).pixels == picture(6).pixels);
}

TEST_F(PhotonSamples, FollowAnEdit) {
    Renderer renderer(scene, device);
    renderer.restart(settings);
    run(renderer, 6);
    const FloatImage before = average(renderer.accumulation());
    const auto ball = std::ranges::find(scene.objects, unit_sphere, &Object::mesh);
    ball->to_world[3].x += 0.4;
    scene.suns.front().to_sun.x += 0.3;
    SceneChanges changes;
    changes.objects.push_back(ball - scene.objects.begin());
    changes.lights = true;
    renderer.update(scene, changes);
    renderer.restart(settings);
    run(renderer, 6);
    EXPECT_LT(largest_difference(average(renderer.accumulation()), picture(6)), 1e-6);
    EXPECT_GT(largest_difference(before, picture(6)), 0.1);
}

TEST_F(PhotonSamples, OfAPreviewServeTheNextViewButNoRender) {
    settings.resolution = {48, 48};
    Renderer renderer(scene, device);
    for (const double x : {2.3, 2.0}) {
        settings.camera.eye.x = x;
        renderer.preview(settings);
        run(renderer, 3);
    }
    const FloatImage preview = average(renderer.accumulation()), exact = picture(3);
    EXPECT_FALSE(preview.pixels == exact.pixels);
    EXPECT_NEAR(mean_color(preview).g / mean_color(exact).g, 1, 0.02);
    renderer.restart(settings);
    run(renderer, 3);
    EXPECT_TRUE(average(renderer.accumulation()).pixels == exact.pixels);
}

TEST_F(PhotonSamples, InARegionGiveTheSamePicture) {
    const double whole = brightness(256);
    Renderer renderer(scene, device);
    renderer.restart(settings);
    for (const PixelRegion half : {PixelRegion{{0, 0}, {9, 16}}, PixelRegion{{9, 0}, {16, 16}}}) {
        renderer.set_region(half);
        run(renderer, 256);
    }
    EXPECT_NEAR(mean_color(average(renderer.accumulation())).g / whole, 1, 0.01);
    settings.caustics = CausticsMode::off;
    scene.suns.front().angular_radius = 0;
    EXPECT_LT(brightness(64) / whole, 0.97);
}

TEST_F(PhotonSamples, AreSpentEvenlyInAnAdaptiveRender) {
    const FloatImage even = picture(40);
    settings.adaptive = true;
    EXPECT_TRUE(picture(40).pixels == even.pixels);
}

TEST_F(PhotonSamples, AreExplainedAsCaustics) {
    Renderer renderer(scene, device);
    renderer.restart(settings);
    run(renderer, 8);
    const FloatImage image = average(renderer.accumulation());
    int caustics = 0;
    for (int i = 0; i < 256; i += 3) {
        const LightPath path = renderer.brightest_path({i % 16, i / 16}).value();
        glm::vec3 sum(0), caustic(0);
        for (const LightPathVertex& vertex : path.vertices) {
            sum += vertex.emitted + vertex.caustic + (vertex.shadow ? vertex.shadow->light : glm::vec3(0));
            caustic += vertex.caustic;
        }
        EXPECT_NEAR(sum.g, path.value.g, 1e-5 * path.value.g);
        EXPECT_GE(path.value.g, image.pixels[i].g * 0.99999f);
        caustics += caustic.g > path.value.g / 2 ? 1 : 0;
    }
    EXPECT_GT(caustics, 0);
}

TEST_F(PhotonSamples, HaveANoiseFigureThatMatchesTheirError) {
    // All of this floor's light is a caustic, and it is nearly even.
    load(from_above(0.5, 0.3) + R"(environment = 'none'
        quad = { size = 0.6, material.type = 'matte' }
        light = { type = 'point', position = [0, 1, 0] }
        sphere = { position = [0, 1, 0], radius = 0.05, material.type = 'glass' })");
    settings.resolution = {48, 48};
    const Accumulation saved = film(32);
    const FloatImage first = average(saved);
    ++settings.seed;
    const FloatImage second = picture(32);

    std::vector<double> errors(first.pixels.size());
    for (size_t i = 0; i < first.pixels.size(); ++i)
        errors[i] = std::pow(first.pixels[i].g - second.pixels[i].g, 2) / 2;
    std::ranges::sort(errors);
    errors.resize(errors.size() - errors.size() / 1000);
    const double error =
        std::sqrt(std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(errors.size()));
    EXPECT_NEAR(noise_of(saved).value().percent / (100 * error / mean_color(first).g), 1, 0.1);
    EXPECT_FALSE(noise_of(saved).value().is_mostly_blur());
}

/// A mirror throws a square of light with hard edges, 1.02 across, on a dark floor.
class PhotonBlur : public LitScene {
protected:
    static constexpr int side = 72;

    PhotonBlur() {
        load(from_above(0.5, 2) + R"(environment = 'none'
            light = { type = 'spot', position = [0, 1, 0], target = [0, 2, 0] }
            quad = [{ size = 3, material = { type = 'matte', color = 0.5 } },
                    { position = [0, 2, 0], normal = [0, -1, 0], size = 0.34, material = { color = 1, metallic = 1, roughness = 0 } }])");
        settings.resolution = {side, side};
        settings.max_bounces = 2;
    }

    static double exact(int x, int y) {
        const glm::dvec2 center = (glm::dvec2(x, y) + 0.5) * (2.0 / side) - 1.0;
        const glm::dvec2 covered = glm::clamp((0.51 - glm::abs(center)) * (side / 2.0) + 0.5, 0.0, 1.0);
        return covered.x * covered.y * 0.5 / pi * 3 / std::pow(9 + glm::dot(center, center), 1.5);
    }

    /// The error that two renders have in common, on the scale of the noise figure.
    static double shared_error(const FloatImage& a, const FloatImage& b) {
        std::vector<double> levels(side * side / 64);
        const auto block = [](int pixel) { return pixel / side / 8 * (side / 8) + pixel % side / 8; };
        for (int i = 0; i < side * side; ++i) levels[block(i)] += exact(i % side, i / side) / 64;
        const double floor = std::pow(0.1 * mean_color(a).g, 2);
        double sum = 0;
        for (int i = 0; i < side * side; ++i) {
            const double right = exact(i % side, i / side);
            sum += (a.pixels[i].g - right) * (b.pixels[i].g - right) / (std::pow(levels[block(i)], 2) + floor);
        }
        return 100 * std::sqrt(sum / (side * side));
    }
};

TEST_F(PhotonBlur, IsMeasuredAtAnEdge) {
    const Accumulation saved = film(64);
    ++settings.seed;
    const Noise noise = noise_of(saved).value();
    EXPECT_NEAR(std::log(noise.blur_percent / shared_error(average(saved), picture(64))), 0, std::log(1.5));
    EXPECT_TRUE(noise.is_mostly_blur());
}

TEST_F(PhotonBlur, KeepsTheNoiseLimitFromEndingTheRender) {
    settings.resolution = {96, 96};  // where the edges fall in dark blocks, and so count for much
    const Noise at_first = noise_of(film(8)).value();
    const double limit = std::midpoint(at_first.percent, at_first.blur_percent);
    ASSERT_LT(at_first.percent, limit);
    Renderer renderer(scene, device);
    renderer.restart(settings);
    Session(renderer).run({.samples = 16, .noise_percent = limit});
    EXPECT_EQ(renderer.progress().samples, 16);
}

TEST_F(PhotonBlur, IsKeptByAFileAndByShardsAndThroughAChangeOfLayers) {
    const double whole = noise_of(film(24)).value().blur_percent;
    save(folder / "a.exr", film(11), {});
    Accumulation sum = read_checkpoint(folder / "a.exr").accumulation;
    Renderer late(scene, device);
    late.restart(settings);
    late.seek(11);
    Session(late).run({.samples = 6});
    late.set_layers({.sums = {FilmSum::variance}});
    Session(late).run({.samples = 13});
    add_samples(sum, late.accumulation());
    EXPECT_NEAR(noise_of(sum).value().blur_percent / whole, 1, 1e-4);
}

TEST_F(PhotonBlur, IsNotGatheredWithoutPhotons) {
    Renderer renderer(scene, device);
    for (const CausticsMode mode : {CausticsMode::automatic, CausticsMode::off}) {
        settings.caustics = mode;
        renderer.restart(settings);
        Session(renderer).run({.samples = 2});
        EXPECT_EQ(renderer.accumulation().film.has(FilmSum::blur), mode != CausticsMode::off);
    }
}

TEST_F(PhotonSamples, ThatCannotBeFoundKeepTheNoiseLimitFromEndingTheRender) {
    const auto samples_until_clean = [&](std::optional<uint32_t> most) {
        Renderer renderer(scene, device);
        renderer.restart(settings);
        Session(renderer).run({.samples = most, .noise_percent = 100});
        return std::pair(renderer.progress().samples, renderer.progress().misses_light);
    };
    EXPECT_THAT(samples_until_clean(40), testing::Pair(testing::Lt(40), false));
    settings.caustics = CausticsMode::off;
    EXPECT_THAT(samples_until_clean(40), testing::Pair(40, true));
    EXPECT_THAT(samples_until_clean({}), testing::Pair(testing::Lt(40), true));
    settings.caustics = CausticsMode::automatic;
    load(ball_in_the_sun + "box = { size = 3, medium.scattering = 0.1 }");
    EXPECT_THAT(samples_until_clean(40), testing::Pair(40, true));
}

using Fireflies = LitScene;

TEST_F(Fireflies, CountAsNoiseOnceTheyHoldRealLight) {
    load(from_above(1, 1) + "environment = 1");
    settings.resolution = {200, 200};
    const auto noise_with = [&](double firefly) {
        Accumulation saved = film(2);
        saved.film.pixels<kernel::ColorPixel>()[1234].sum[0] += glm::dvec4(glm::dvec3(firefly), 0);
        return noise_of(saved).value().percent;
    };
    EXPECT_EQ(noise_with(100), 0);
    EXPECT_GT(noise_with(10'000), 20);
}

using OlderRenders = LitScene;

TEST_F(OlderRenders, AreContinuedOnlyIfTheirPictureStillHolds) {
    const auto corrections = [&](const std::string& toml) {
        load(toml);
        return corrections_since(1, drawing_of(scene), settings);
    };
    EXPECT_THAT(corrections(ball_in_the_sun), testing::IsEmpty());
    EXPECT_THAT(corrections(ball_in_the_sun + "box = { size = 3, material.type = 'glass' }"),
                testing::ElementsAre("touching-solids"));
    EXPECT_THAT(corrections(ball_in_the_sun + "box = { position = [2, 0.5, 0], material.type = 'glass' }"),
                testing::ElementsAre("touching-solids"));
    const std::string bulb =
        from_above(1, 1) + "light = { type = 'point', position = [0, 0, 0] }\nsphere.material.type = 'glass'";
    EXPECT_THAT(corrections(bulb), testing::ElementsAre("point-light-caustics"));
    settings.caustics = CausticsMode::off;
    EXPECT_THAT(corrections(bulb), testing::IsEmpty());
}

}  // namespace
}  // namespace tintype::test
