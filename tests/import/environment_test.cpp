#include <cmath>
#include <limits>
#include <numbers>

#include "import/environment_file.h"
#include "native_support.h"
#include "scene/environments.h"

namespace tintype::test {
namespace {

using std::numbers::pi;
using testing::HasSubstr;

/// The integral of radiance times `weight(direction)` over the sphere.
template <class Weight>
glm::dvec3 integrate(const Environment& environment, const Weight& weight) {
    const glm::ivec2 size = environment.image.size;
    glm::dvec3 sum(0);
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const double polar = pi * (y + 0.5) / size.y, turn = 2 * pi * ((x + 0.5) / size.x - 0.5);
            const glm::dvec3 direction(std::sin(polar) * std::sin(turn), std::cos(polar),
                                       -std::sin(polar) * std::cos(turn));
            sum += glm::dvec3(environment.image.at(x, y)) * weight(direction) * std::sin(polar);
        }
    }
    return glm::dvec3(environment.radiance) * sum * (2 * pi * pi / (size.x * size.y));
}

glm::dvec3 irradiance_on(const Environment& environment, glm::dvec3 normal) {
    return integrate(environment, [&](glm::dvec3 direction) { return std::max(glm::dot(direction, normal), 0.0); });
}

bool is_sound(const FloatImage& image) {
    return std::ranges::all_of(
        image.pixels, [](glm::vec4 t) { return std::isfinite(t.r + t.g + t.b) && std::min({t.r, t.g, t.b}) >= 0; });
}

TEST(Studio, IsNeutralWithAMeanOfOneAndLightsFromTheFrontAndAbove) {
    const Environment studio = make_studio();
    EXPECT_TRUE(near(integrate(studio, [](glm::dvec3) { return 1 / (4 * pi); }), {1, 1, 1}, 1e-3));
    EXPECT_GT(irradiance_on(studio, {0, 1, 0}).g, 2 * irradiance_on(studio, {0, -1, 0}).g);
    EXPECT_GT(irradiance_on(studio, {0, 0, 1}).g, irradiance_on(studio, {0, 0, -1}).g);
}

TEST(Sky, IsWellExposedAtAnyHourAndBrightestTowardsItsSun) {
    for (const SkySettings settings : {SkySettings{},
                                       {.sun_azimuth = 100, .sun_elevation = 0, .haze = 0.5},
                                       {.sun_elevation = 5},
                                       {.sun_elevation = 80, .haze = 0}}) {
        SCOPED_TRACE(settings.sun_elevation);
        const auto [environment, sun] = make_sky(settings);
        EXPECT_TRUE(is_sound(environment.image));
        const double white_card = (irradiance_on(environment, sun.to_sun).g + sun.irradiance.g) / pi;
        EXPECT_THAT(white_card, testing::AllOf(testing::Gt(0.5), testing::Lt(3)));
        const glm::dvec3 towards = direction_at(settings.sun_azimuth, 0);
        EXPECT_GT(irradiance_on(environment, towards).g, irradiance_on(environment, -towards).g);
    }
}

TEST(Sky, IsBlueAndItsSunReddensAsItSets) {
    const Sky noon = make_sky({.sun_elevation = 60}), evening = make_sky({.sun_elevation = 4});
    const glm::dvec3 skylight = irradiance_on(noon.environment, {0, 1, 0});
    EXPECT_GT(skylight.b, 1.5 * skylight.r);
    EXPECT_LT(noon.sun.irradiance.r, 1.3 * noon.sun.irradiance.b);
    EXPECT_GT(evening.sun.irradiance.r, 3 * evening.sun.irradiance.b);
}

using Lighting = TextScenes;

TEST_F(Lighting, TheStudioLightsOnlyASceneThatHasNoLight) {
    const auto load = [&](std::string_view text) { return load_scene(folder.write("a.toml", text), {}, warnings); };
    EXPECT_FALSE(load("[sphere]").environment.value().image.pixels.empty());
    EXPECT_FALSE(load("sphere.material.emission = 1").environment);
    EXPECT_FALSE(load("light.type = 'sun'\n[sphere]").environment);
    EXPECT_TRUE(load("environment = 'none'\n[sphere]").environment.value().image.pixels.empty());
    EXPECT_THAT(error_from([&] { load("light.type = 'sun'"); }), HasSubstr("a.toml: the scene is empty"));
    EXPECT_THAT(error_in("a.blend", ""), testing::AllOf(HasSubstr(".toml"), HasSubstr(".obj")));
}

TEST_F(Lighting, ReplacingTheSkyTakesItsSunButNoOther) {
    Scene scene = read("a.toml", "environment = 'sky'\nlight.type = 'sun'");
    replace_environment(scene, "sky", warnings);
    EXPECT_EQ(scene.suns.size(), 2);
    replace_environment(scene, "0.5, 1,2", warnings);
    EXPECT_EQ(scene.suns.size(), 1);
    EXPECT_TRUE(near(scene.environment.value().radiance, {0.5, 1, 2}));

    for (const char* bad : {"1,2", "1,2,-3", "0,5,0,5,0,5", "", "lost.hdr"}) {
        EXPECT_THAT(error_from([&] { replace_environment(scene, bad, warnings); }), HasSubstr("environment")) << bad;
        EXPECT_TRUE(scene.environment);
    }
    replace_environment(scene, "none", warnings);
    EXPECT_FALSE(scene.environment);
}

TEST_F(Lighting, BrokenTexelsBecomeBlackWithAWarning) {
    const std::vector<float> texels{1e6, 2, 3, -5, 1, 1, std::numeric_limits<float>::infinity(), std::nanf(""), 1};
    const std::string bytes(reinterpret_cast<const char*>(texels.data()), texels.size() * sizeof(float));
    Scene scene;
    replace_environment(scene, folder.write("broken.pfm", "PF\n3 1\n-1\n" + bytes).string(), warnings);
    const FloatImage& image = scene.environment.value().image;
    EXPECT_TRUE(near(image.at(0, 0), {1e6, 2, 3}));
    EXPECT_TRUE(near(image.at(1, 0), {0, 1, 1}));
    EXPECT_TRUE(near(image.at(2, 0), {0, 0, 1}));
    EXPECT_THAT(warned(), HasSubstr("2 of 3 texels"));
}

TEST(EnvironmentCorpus, EveryMapLoadsSound) {
    const auto maps = corpus_path("env");
    if (!maps) GTEST_SKIP() << "no sample data";
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(*maps)) {
        if (entry.path().extension() == ".md") continue;
        Warnings warnings;
        const Environment environment{.image = read_environment_image(entry.path(), warnings)};
        EXPECT_EQ(environment.image.size.x, 2 * environment.image.size.y) << entry.path();
        EXPECT_TRUE(is_sound(environment.image)) << entry.path();
        EXPECT_GT(irradiance_on(environment, {0, 1, 0}).g, irradiance_on(environment, {0, -1, 0}).g) << entry.path();
        // The EXR files went through lossy compression, which leaves negative texels beside bright ones.
        EXPECT_EQ(warnings.empty(), entry.path().extension() == ".hdr") << entry.path();
        ++count;
    }
    EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace tintype::test
