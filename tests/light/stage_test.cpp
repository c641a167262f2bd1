#include <fmt/core.h>

#include "light/lit_scene.h"

// Floors and backdrops.

namespace tintype::test {
namespace {

const std::string black_ball = "sphere = { position = [0, 1, 0], material = { type = 'matte', color = 0 } }\n";

double mean_alpha(const FloatImage& image) {
    double sum = 0;
    for (const glm::vec4 pixel : image.pixels) sum += pixel.a;
    return sum / static_cast<double>(image.pixels.size());
}

class OnStage : public LitScene {
protected:
    OnStage() { settings.floor = FloorKind::shadow; }

    void stage(const std::string& toml) { load(from_above(5, 0.01) + toml); }

    /// At a speck of the floor that far along x, from low down and further out.
    void look_at_floor(double x) {
        settings.camera.target = {x, 0, 0};
        settings.camera.eye = {x + 5, 0.1, 0};
        settings.camera.up = {0, 1, 0};
        settings.camera.orthographic_extent = 1e-4;
    }

    ByteImage developed(uint32_t samples, Look look = {}) const {
        return develop(foreground(film(samples)), look_for(look, settings));
    }
};

TEST_F(OnStage, TheAlphaOfABallsShadowIsItsFormFactor) {
    stage("environment = 1\n" + black_ball);
    settings.transparent = true;
    for (const TracerKind kind : {TracerKind::fastest, TracerKind::wide_bvh}) {
        tracer = kind;
        for (const double d : {0.2, 0.5, 1.0, 2.0, 4.0}) {
            look_at_floor(d);
            const FloatImage image = picture(256);
            EXPECT_NEAR(mean_alpha(image), std::pow(1 + d * d, -1.5), 3e-3) << d;
            EXPECT_EQ(mean_color(image), glm::dvec3(0));
        }
    }
}

TEST_F(OnStage, AShadowTakesTheSameShareOfEveryBackdrop) {
    stage("environment = [2, 1, 0.5]\n" + black_ball);
    look_at_floor(1);
    const double left = 1 - std::pow(2, -1.5);
    EXPECT_LT(glm::distance(mean_color(picture(256)), left * glm::dvec3(2, 1, 0.5)), 0.01);
    settings.backdrop = glm::vec3(0.2f, 0.4f, 0.8f);
    EXPECT_LT(glm::distance(mean_color(picture(256)), left * glm::dvec3(0.2, 0.4, 0.8)), 0.004);
}

TEST_F(OnStage, NoiseIsThatOfTheShadowOverItsBackdrop) {
    stage("environment = 1\n" + black_ball);
    look_at_floor(1);
    const double over_the_sky = noise_of(film(16)).value().percent;
    settings.transparent = true;
    EXPECT_GT(over_the_sky, 1);
    EXPECT_NEAR(noise_of(film(16)).value().percent / over_the_sky, 1, 0.05);
}

TEST_F(OnStage, ASolidFloorReflectsWhatReachesIt) {
    stage("environment = 1\n" + black_ball);
    settings.floor = FloorKind::matte;
    settings.floor_color = glm::vec3(0.5f);
    settings.transparent = true;
    for (const double d : {1.0, 3000.0}) {
        look_at_floor(d);
        const FloatImage image = picture(256);
        EXPECT_NEAR(mean_color(image).g, 0.5 * (1 - std::pow(1 + d * d, -1.5)), 2e-3) << d;
        EXPECT_EQ(mean_alpha(image), 1);
    }
}

TEST_F(OnStage, EveryWhiteFloorVanishesInAFurnace) {
    load(R"(environment = 1
        camera = { eye = [0, 3, 6], target = [0, 0.5, 0] }
        sphere = { position = [0, 1, 0], material = { type = 'matte', color = 1 } })");
    settings.floor_color = glm::vec3(1);
    for (const FloorKind kind : {FloorKind::matte, FloorKind::shadow}) {
        settings.floor = kind;
        EXPECT_NEAR(brightness(256), 1, 4e-3);
    }
    settings.backdrop = glm::vec3(1);
    EXPECT_NEAR(brightness(256), 1, 4e-3) << "what the ball reflects makes up for its shadow";
}

TEST_F(OnStage, AWhiteBackdropIsWhiteUnderEveryLook) {
    stage("environment = 'softbox'\n" + black_ball);
    settings.backdrop = glm::vec3(1);
    look_at_floor(5000);
    for (const ToneMap curve : {ToneMap::agx, ToneMap::aces, ToneMap::neutral, ToneMap::srgb}) {
        for (const float exposure : {-3.0f, 0.0f, 2.0f}) {
            for (const glm::u8vec4 pixel : developed(2, {.exposure = exposure, .tone_map = curve}).pixels)
                ASSERT_EQ(pixel, glm::u8vec4(255));
        }
    }
}

TEST_F(OnStage, LampsLeaveNoPoolOfLightButCastShadows) {
    settings.transparent = true;
    const std::string dark = "environment = 0\n" + black_ball;
    for (const std::string lamp :
         {"light = { type = 'point', position = [-3, 3, 0], strength = 50 }",
          "light = { type = 'sun', azimuth = -90, elevation = 35 }",
          "quad = { position = [-4, 4, 0], target = [0, 0, 0], size = 0.3, material = { emission = 500 } }"}) {
        stage(dark + lamp);
        look_at_floor(1.2);
        EXPECT_NEAR(mean_alpha(picture(16)), 1, 0.01) << lamp;
        look_at_floor(12);
        const FloatImage open = picture(16);
        EXPECT_NEAR(mean_alpha(open), 0, 1e-4) << lamp;
        EXPECT_NEAR(mean_color(open).g, 0, 1e-4) << lamp;
    }
}

TEST_F(OnStage, ACaughtCausticIsAsBrightAsOneOnASolidFloor) {
    stage(R"(environment = 0.2
        light = { type = 'sun', azimuth = -90, elevation = 45, size = 10, strength = 2 }
        sphere = { position = [0, 1, 0], material = { type = 'glass' } })");
    const auto gain = [&](FloorKind kind) {
        settings.floor = kind;
        look_at_floor(1000);
        const double open = brightness(64);
        look_at_floor(1);
        return brightness(1024) / open;
    };
    const double solid = gain(FloorKind::matte);
    EXPECT_GT(solid, 3);
    EXPECT_NEAR(gain(FloorKind::shadow) / solid, 1, 0.05);
}

TEST_F(OnStage, GlassLetsTheBackdropThroughOnRequest) {
    stage("environment = 1\nbox = { size = [2, 0.1, 2], material = { type = 'glass' } }");
    settings.floor = FloorKind::absent;
    settings.transparent = true;
    EXPECT_EQ(mean_alpha(picture(4)), 1);

    const double reflected = 2 * 0.04 / 1.04;  // by both faces
    settings.transparent_glass = true;
    const FloatImage image = picture(512);
    EXPECT_NEAR(mean_alpha(image), reflected, 3e-3);
    EXPECT_NEAR(mean_color(image).g, reflected, 3e-3);
}

TEST_F(OnStage, ABlurredBackdropChangesNothingButTheBackground) {
    load(
        "environment = 'window'\ncamera = { eye = [0, 1, 3], target = [0, 1, 0], fov = 10 }\n"
        "sphere = { position = [0, 1, 0], material = { type = 'matte' } }");
    settings.floor = FloorKind::absent;
    const double subject = brightness(8);
    settings.backdrop = EnvironmentLook::blurred;
    EXPECT_NEAR(brightness(8), subject, 1e-6);

    settings.camera = {.eye = {0, 9, 0}, .target = {-1, 9.6, 0.6}, .fov_degrees = 100};
    settings.resolution = {64, 64};
    const FloatImage blurred = picture(4);
    settings.backdrop = EnvironmentLook::sharp;
    const FloatImage sharp = picture(4);
    EXPECT_LT(spread_of(blurred), 0.85 * spread_of(sharp));
    EXPECT_NEAR(mean_color(blurred).g / mean_color(sharp).g, 1, 0.1);
}

TEST_F(OnStage, TheFloorLiesUnderTheLowestPointUnlessItIsToldWhere) {
    load(from_above(9, 8) + "sphere = { position = [0, 3, 0], radius = 0.5 }");
    settings.floor = FloorKind::matte;
    const auto depth_of_corner = [&] {
        Renderer renderer(scene, device);
        renderer.restart(settings, {.sums = {FilmSum::depth}});
        run(renderer, 1);
        return layer_image(renderer.accumulation(), FilmLayer::depth).pixels[0].x;
    };
    EXPECT_NEAR(depth_of_corner(), 6.5, 1e-4);
    settings.floor_height = -1;
    EXPECT_NEAR(depth_of_corner(), 10, 1e-4);
}

}  // namespace
}  // namespace tintype::test
