// Scenes whose pictures can be worked out on paper.

#include <map>
#include <numbers>

#include "stage.h"

namespace tintype::test {
namespace {

constexpr double pi = std::numbers::pi;

TT_ON_EVERY_DEVICE(Furnace);

Scene under_white_sky(std::vector<Lobe> lobes) {
    Scene scene{.environment = Environment{}};
    add_sphere(scene, {.lobes = std::move(lobes)});
    return scene;
}

TEST_P(Furnace, AMatteBallShowsItsAlbedo) {
    const Extremes seen = extremes(picture(under_white_sky(matte_lobes(0.5f)), from_above(1.4, 16), 4));
    EXPECT_NEAR(seen.least, 0.5, 1e-5);
    EXPECT_NEAR(seen.most, 0.5, 1e-5);
}

TEST_P(Furnace, WhiteMaterialsVanish) {
    for (const float roughness : {0.0f, 0.2f, 0.55f, 1.0f}) {
        const std::map<std::string, MetallicRoughness> surfaces{
            {"metal", {.metallic = 1, .roughness = roughness}},
            {"plastic", {.roughness = roughness}},
            {"glass", {.roughness = roughness, .transmission = 1, .solid = true}},
            {"sheet", {.roughness = roughness, .transmission = 1}},
            {"layers",
             {.metallic = 0.3f,
              .roughness = 0.6f,
              .diffuse_transmission = 0.5f,
              .clearcoat = 1,
              .clearcoat_roughness = roughness,
              .sheen_color = 1,
              .sheen_roughness = 0.5f}}};
        for (const auto& [name, surface] : surfaces) {
            const FloatImage image =
                picture(under_white_sky(metallic_roughness_lobes(surface)), from_above(1.8, 16), 256);
            EXPECT_NEAR(mean_color(image).g, 1, 0.01) << name << " at roughness " << roughness;
        }
    }
}

TEST_P(Furnace, BrushedGlassVanishes) {
    const auto lobes = metallic_roughness_lobes({.roughness = 0.3f, .transmission = 1, .solid = true, .anisotropy = 1});
    EXPECT_NEAR(mean_color(picture(under_white_sky(lobes), from_above(1.4, 16), 1024)).g, 1, 0.02);
}

TEST_P(Furnace, RoughMetalLosesEnergyUnlessItIsRestored) {
    Scene scene{.environment = Environment{}};
    add_mesh(scene, make_quad(),
             {.lobes = {{.model = {.kind = LobeKind::reflection, .keep_energy = false}, .roughness = 1}}});
    // Head-on, GGX with alpha 1 scatters evenly, and its masking integrates to 1 - ln 2.
    EXPECT_NEAR(mean_color(picture(scene, from_above(1, 8), 256)).g, 1 - std::log(2), 2e-3);
}

TEST_P(Furnace, AWhiteBaseUnderASmoothCoatVanishes) {
    const Scene scene = under_white_sky(
        {{.model = {.kind = LobeKind::reflection, .cover = Cover::additive, .fresnel = Fresnel::dielectric}},
         {.model = {.kind = LobeKind::coated_diffuse}}});
    EXPECT_NEAR(mean_color(picture(scene, from_above(1.8, 16), 128)).g, 1, 3e-3);
}

TEST_P(Furnace, SmoothMetalVanishesAmongManyLights) {
    // Each roughness narrows the choice of lights by another amount, which both ways of finding one must agree on.
    for (const float roughness : {0.15f, 0.33f, 0.5f, 0.7f}) {
        Scene scene;
        add_mesh(scene, make_sphere_mesh({12, 6}), {.emission = 1}, placed({0, 0, 0}, glm::dvec3(8))).inside_out = true;
        add_sphere(scene, {.lobes = {{.model = {.kind = LobeKind::reflection}, .f0 = 1, .roughness = roughness}}});
        EXPECT_NEAR(mean_color(picture(scene, from_above(1.4, 16), 256)).g, 1, 4e-3) << roughness;
    }
}

TEST_P(Furnace, AGlowingRoomSumsItsBounces) {
    for (const bool round : {false, true}) {
        Scene scene;
        const Material wall{.lobes = matte_lobes(0.5f), .emission = 1};
        (round ? add_sphere(scene, wall) : add_mesh(scene, make_box(), wall)).inside_out = true;
        RenderSettings settings = looking({0.2, 0.1, 0}, {1, 1, 0.5}, 90, 16);
        for (const SamplerKind sampler : {SamplerKind::sobol, SamplerKind::philox}) {
            settings.sampler = sampler;
            for (const auto& [bounces, expected] :
                 std::map<std::optional<uint32_t>, double>{{0, 1}, {1, 1.5}, {2, 1.75}, {std::nullopt, 2}}) {
                settings.max_bounces = bounces;
                EXPECT_NEAR(mean_color(picture(scene, settings, 128)).g, expected, 0.006) << round;
            }
        }
    }
}

TEST_P(Furnace, ACloudThatOnlyScattersVanishes) {
    Scene scene{.environment = Environment{}};
    add_sphere(scene, {.boundary_only = true}).media = {
        add(scene.media, {.scattering = {1, 2, 3}, .anisotropy = 0.5f})};
    const glm::dvec3 mean = mean_color(picture(scene, from_above(1.4, 16), 512));
    for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(mean[channel], 1, 0.01);
}

TEST_P(Furnace, ADenseCloudVanishesToo) {
    Scene scene{.environment = Environment{}};
    add_sphere(scene, {.boundary_only = true}).media = {add(scene.media, {.scattering = glm::vec3(40)})};
    EXPECT_NEAR(mean_color(picture(scene, from_above(1.4, 16), 64)).g, 1, 0.02);
}

TT_ON_EVERY_DEVICE(DirectLight);

/// A floor of albedo 0.5, and a camera just above it that looks at the origin.
Scene matte_floor() {
    Scene scene;
    add_mesh(scene, make_quad(), matte(0.5f), placed({0, 0, 0}, {100, 100, 1}));
    return scene;
}

RenderSettings at_origin() {
    RenderSettings settings = from_above(1e-3, 4, 0.01);
    settings.max_bounces = 1;
    return settings;
}

TEST_P(DirectLight, PointLightsFallOffWithDistanceAndAngle) {
    Scene scene = matte_floor();
    scene.point_lights = {{.position = {0, 0, 1}, .intensity = glm::vec3(1000)},
                          {.position = {3, 0, 4}, .intensity = glm::vec3(2500)}};
    EXPECT_NEAR(mean_color(picture(scene, at_origin(), 1024)).g, 0.5 / pi * (1000 + 2500 * 0.8 / 25), 0.3);
}

TEST_P(DirectLight, SpotLightsFadeAsAsked) {
    const double x = (std::cos(0.4) - std::cos(0.6)) / (std::cos(0.2) - std::cos(0.6));
    for (const auto& [falloff, share] : {std::pair{SpotFalloff::cosine_squared, x * x},
                                         {SpotFalloff::cosine_smoothstep, x * x * (3 - 2 * x)},
                                         {SpotFalloff::angle_linear, 0.5}}) {
        Scene scene = matte_floor();
        scene.point_lights = {
            {.position = {0, 0, 1}, .cone = SpotCone{{std::sin(0.4), 0, -std::cos(0.4)}, 0.2f, 0.6f, falloff}}};
        EXPECT_NEAR(mean_color(picture(scene, at_origin(), 4)).g, 0.5 / pi * share, 1e-4);
    }
}

TEST_P(DirectLight, ASunGivesItsIrradianceWhateverItsSize) {
    for (const float radius : {0.0f, 0.00465f, 0.5f}) {
        Scene scene = matte_floor();
        scene.suns = {{.to_sun = {3, 0, 4}, .irradiance = glm::vec3(10), .angular_radius = radius}};
        EXPECT_NEAR(mean_color(picture(scene, at_origin(), 512)).g, 0.5 / pi * 8, 3e-3) << radius;
    }
}

TEST_P(DirectLight, ASphereLightsAsAPointOfTheSamePower) {
    for (const double radius : {1e-3, 1.5}) {
        Scene scene = matte_floor();
        add_sphere(scene, {.emission = static_cast<float>(1 / (pi * radius * radius))}, {0, 3, 4}, radius);
        EXPECT_NEAR(mean_color(picture(scene, at_origin(), 512)).g, 0.5 / pi * 0.8 / 25, 1e-5) << radius;
    }
}

TEST_P(DirectLight, BothFacesOfASeeThroughSphereShine) {
    Scene scene = matte_floor();
    add_sphere(scene, {.emission = 1, .emits_both_sides = true, .boundary_only = true}, {0, 0, 2}, 1);
    EXPECT_NEAR(mean_color(picture(scene, at_origin(), 1024)).g, 2 * 0.5 / 4, 2e-3);
}

TEST_P(DirectLight, ASquareLightsByItsFormFactorAndFromItsFrontOnly) {
    Scene scene = matte_floor();
    add_mesh(scene, make_quad(), {.emission = 2}, placed({0, 0, 1}, {1, 1, -1}));
    const double form_factor = 4 / pi * std::sqrt(0.5) * std::atan(std::sqrt(0.5));
    EXPECT_NEAR(mean_color(picture(scene, at_origin(), 1024)).g, form_factor, 1e-3);
    scene.objects.back().inside_out = true;
    EXPECT_EQ(mean_color(picture(scene, at_origin(), 16)).g, 0);
}

TEST_P(DirectLight, PanesAndMediaDimIt) {
    Scene scene = matte_floor();
    scene.point_lights = {{.position = {0, 0, 4}, .intensity = glm::vec3(16)}};
    add_mesh(scene, make_quad(),
             {.lobes = metallic_roughness_lobes({.base_color = 0.5f, .roughness = 0, .transmission = 1})},
             placed({0, 0, 1}));
    add_sphere(scene, {.boundary_only = true}, {0, 0, 2.5}, 1).media = {
        add(scene.media, {.absorption = glm::vec3(0.2f)})};
    add_sphere(scene, {.boundary_only = true}, {0, 0, 2.5}, 0.5).media = {
        add(scene.media, {.absorption = glm::vec3(0.7f)})};
    RenderSettings settings = at_origin();
    EXPECT_EQ(mean_color(picture(scene, settings, 4)).g, 0) << "passing the pane is a second bounce";
    settings.max_bounces = 2;
    // The pane's underside also shows the light its own reflection, but that would take a third bounce.
    EXPECT_NEAR(mean_color(picture(scene, settings, 4)).g, 0.5 / pi * 0.96 * 0.5 * std::exp(-0.9), 1e-5);
}

TEST_P(DirectLight, APaneThatIsHalfThereDimsHalfOfItBehindAnother) {
    for (const double height : {1.0, 3.0}) {
        Scene scene = matte_floor();
        scene.point_lights = {{.position = {0, 0, 4}, .intensity = glm::vec3(16)}};
        const auto pane = [](float color) {
            return metallic_roughness_lobes({.base_color = color, .roughness = 0, .ior = 1, .transmission = 1});
        };
        add_mesh(scene, make_quad(), {.lobes = pane(1)}, placed({0, 0, 2}));
        add_mesh(scene, make_quad(), {.lobes = pane(0.1f), .opacity = 0.5f}, placed({0, 0, height}));
        RenderSettings settings = at_origin();
        settings.max_bounces = 3;
        EXPECT_NEAR(mean_color(picture(scene, settings, 8192)).g / (0.5 / pi), 0.55, 0.02) << height;
    }
}

TT_ON_EVERY_DEVICE(Optics);

TEST_P(Optics, AGlassSlabPassesWhatFresnelSays) {
    Scene scene;
    add_mesh(scene, make_box(), {.lobes = glass_lobes(1.5f)}, placed({0, 0, 1}, {9, 9, 0.1}));
    add_mesh(scene, make_quad(), {.emission = 1}, placed({0, 0, 0}, {9, 9, 1}));
    EXPECT_NEAR(mean_color(picture(scene, from_above(1, 16), 256)).g, 0.96 / 1.04, 2e-3);
}

TEST_P(Optics, ACameraInsideAMediumKnowsIt) {
    Scene scene{.environment = Environment{}};
    add_sphere(scene, {.boundary_only = true}, {0, 0, 0}, 2).media = {
        add(scene.media, {.absorption = glm::vec3(0.5f)})};
    EXPECT_NEAR(mean_color(picture(scene, looking({0, 0, 0}, {1, 0, 0}, 60, 4), 4)).g, std::exp(-1), 1e-5);
}

TEST_P(Optics, ALensBlursOnlyWhatIsOutOfFocus) {
    Scene scene;
    add_mesh(scene, make_quad(), {.emission = 1}, placed({1, 0, 0}));
    RenderSettings settings = from_above(0.8, 8, 2);
    settings.camera.aperture_radius = 0.3;
    settings.camera.focus_distance = 2;
    const FloatImage sharp = picture(scene, settings, 64);
    EXPECT_EQ(sharp.at(3, 4).g, 0);
    EXPECT_EQ(sharp.at(4, 4).g, 1);

    settings.camera.focus_distance = 1;  // the blur's radius is then the aperture's
    const double x = 0.15 / 0.3, segment = (std::acos(x) - x * std::sqrt(1 - x * x)) / pi;
    EXPECT_NEAR(picture(scene, settings, 4096).at(2, 4).g, segment, 0.006);
}

TEST_P(Optics, TexturesAreDecodedBeforeTheyAreFiltered) {
    Scene scene;
    ByteImage ramp({2, 1}, glm::u8vec4(255));
    ramp.at(0, 0) = {0, 0, 0, 255};
    const TextureId texture = add(scene.textures, ImageTexture{.image = add(scene.images, ramp), .srgb = true});
    const TextureId mixed = add(scene.textures, MixTexture{1, 3, {1, texture}});
    add_mesh(scene, make_quad(), {.emission = {1, add(scene.textures, ProductTexture{{1, mixed}, {5, texture}})}});
    EXPECT_NEAR(mean_color(picture(scene, from_above(1e-4, 2), 4)).g, 2 * 2.5, 1e-3);
}

TEST_P(Optics, AHalfCoveredPixelIsPremultiplied) {
    Scene scene{.environment = Environment{}};
    add_mesh(scene, make_quad(), {.emission = 1}, placed({1, 0, 0}));
    RenderSettings settings = from_above(1, 1);
    settings.transparent = true;
    EXPECT_EQ(picture(scene, settings, 64).at(0, 0), glm::vec4(0.5f));
    scene.objects.clear();
    EXPECT_EQ(picture(scene, settings, 2).at(0, 0), glm::vec4(0)) << "an empty pixel has no alpha at all";
}

TEST_P(Optics, OnlyTheCameraSeesThroughACulledBack) {
    Scene scene = matte_floor();
    scene.suns = {{.to_sun = {0, 0, 1}}};
    add_mesh(scene, make_quad(), {.sides = Sides::culled}, placed({0, 0, 1}, {1, 1, -1}));
    scene.suns.push_back(
        {.to_sun = {4, 0, 3}, .irradiance = glm::vec3(0, 0, 14)});  // a blue one, which shines in under it
    const FloatImage image = picture(scene, from_above(6, 3), 64);
    EXPECT_EQ(image.at(1, 1).g, 0);
    EXPECT_GT(image.at(1, 1).b, 0.02);
    EXPECT_NEAR(image.at(0, 0).g, 0.5 / pi, 0.02);
}

}  // namespace
}  // namespace tintype::test
