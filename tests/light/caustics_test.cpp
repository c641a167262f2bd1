#include <fmt/core.h>

#include "compare/compare.h"
#include "light/lit_scene.h"

// Light that comes by way of glass and mirrors, against closed forms and against the unbiased estimator.

namespace tintype::test {
namespace {

using CausticsOf = LitScene;

/// A small grey floor, seen from just above it.
const std::string patch =
    from_above(0.25, 0.2) + "environment = 'none'\n[[quad]]\nsize = 0.4\nmaterial = { type = 'matte', color = 0.5 }\n";

const std::string mirror_overhead =
    "[[quad]]\nposition = [0, 2, 0]\nnormal = [0, -1, 0]\nsize = 4\nmaterial = { color = 1, metallic = 1, roughness = "
    "0 }\n";
const std::string spot_upwards = "[[light]]\ntype = 'spot'\nposition = [0, 1, 0]\ntarget = [0, 2, 0]\n";
const std::string bulb =
    "[[light]]\ntype = 'point'\nposition = [0, 1, 0]\n[[sphere]]\nposition = [0, 1, 0]\nradius = 0.05\nmaterial.type = "
    "'glass'\n";

/// All the light leaves a clear ball from its centre. The floor in view gets 1% less than the point right below it.
constexpr double under_bulb = 0.99 * 0.5 / pi;

TEST_F(CausticsOf, APointLightInABulb) {
    load(patch + bulb);
    const FloatImage image = picture(256);
    EXPECT_NEAR(mean_color(image).g / under_bulb, 1, 0.015);
    EXPECT_LT(spread_of(image), 0.1);
    settings.caustics = CausticsMode::off;
    EXPECT_EQ(brightness(16), 0);
}

TEST_F(CausticsOf, ALightInsideAMediumThatAbsorbs) {
    load(patch + bulb + "[[box]]\nsize = 4\nmedium.absorption = 0.5\n");
    const double depth = 0.95 + 0.25;  // from the bulb to the floor, and on to the camera
    EXPECT_NEAR(brightness(128) / (under_bulb * std::exp(-0.5 * depth)), 1, 0.015);
}

TEST_F(CausticsOf, APointLightInAFrostedBulb) {
    load(patch + bulb + "material.roughness = 0.2");
    const FloatImage image = picture(128);
    EXPECT_NEAR(mean_color(image).g / under_bulb, 1, 0.03);
    EXPECT_LT(spread_of(image), 0.3);
}

TEST_F(CausticsOf, APointLightInAVeryRoughBulbAreThoseThatPathsFindInALargerOne) {
    load(patch + bulb + "material.roughness = 0.7");
    const FloatImage image = picture(768);
    EXPECT_LT(spread_of(image), 0.3);
    load(patch + bulb + "material.roughness = 0.7\nscale = 8");
    settings.caustics = CausticsMode::off;
    EXPECT_NEAR(mean_color(image).g / brightness(1024), 1, 0.05);
}

TEST_F(CausticsOf, AClearBulbLightAFrostedShade) {
    const std::string shade = from_above(3, 0.5) + R"(environment = 'none'
        quad = { position = [0, 2, 0], material = { transmission = 1, thin = true, roughness = 0.6 } }
    )";
    load(shade + "light = { type = 'point', position = [0, 1, 0] }");
    const double bare = brightness(16);
    load(shade + bulb);
    EXPECT_NEAR(brightness(128) / bare, 1, 0.03);
}

TEST_F(CausticsOf, APointLightLeaveAVeryRoughSheetToPaths) {
    load(patch + R"([[light]]
        type = 'point'
        position = [0, 2, 0]
        [[quad]]
        position = [0, 1, 0]
        material = { transmission = 1, thin = true, roughness = 0.8 }
        [[sphere]]
        position = [0, -3, 0]
        radius = 0.01
        material = { metallic = 1, roughness = 0 })");
    const FloatImage with = picture(8);
    settings.caustics = CausticsMode::off;
    EXPECT_TRUE(with.pixels == picture(8).pixels);
}

TEST_F(CausticsOf, ASpotInAMirror) {
    load(patch + spot_upwards + mirror_overhead);
    EXPECT_NEAR(brightness(128) / (0.5 / (9 * pi)), 1, 0.015);
}

TEST_F(CausticsOf, ASpotInAMirrorTakeTwoBounces) {
    load(patch + spot_upwards + mirror_overhead);
    settings.max_bounces = 1;
    EXPECT_EQ(brightness(8), 0);
    settings.max_bounces = 2;
    EXPECT_NEAR(brightness(128) / (0.5 / (9 * pi)), 1, 0.015);
    load(patch + bulb + mirror_overhead);  // which is a third bounce away
    EXPECT_NEAR(brightness(128) / (0.96 * under_bulb), 1, 0.015);
}

TEST_F(CausticsOf, ASpotInAMirrorLightACutOutInFull) {
    load(from_above(0.25, 0.1) +
         "environment = 'none'\n[[quad]]\nsize = 0.2\nmaterial = { type = 'matte', color = 0.5, opacity = 0.5 }\n" +
         spot_upwards + mirror_overhead);
    EXPECT_NEAR(brightness(256) / (0.5 * 0.5 / (9 * pi)), 1, 0.02);
}

TEST_F(CausticsOf, APointLightAreNotCountedOnBothOfTwoCloseLayers) {
    for (const std::string layer :
         {"{ type = 'matte', opacity = 0.3 }", "{ transmission = 0.7, thin = true, roughness = 0 }"}) {
        const std::string layers =
            fmt::format("{}[[quad]]\nposition = [0, 0.0003, 0]\nsize = 0.4\nmaterial = {}\n", patch, layer);
        load(layers + "[[light]]\ntype = 'point'\nposition = [0, 1, 0]");
        const double direct = brightness(64);
        load(layers + bulb);
        EXPECT_NEAR(brightness(64) / direct, 1, 0.04) << layer;
    }
}

TEST_F(CausticsOf, ABallAreTheSameOnAHugeFloor) {
    const auto on_floor = [&](double size) {
        load(from_above(0.25, 0.2) + fmt::format("quad = {{ size = {}, material.type = 'matte' }}\n", size) + bulb);
        return brightness(32);
    };
    EXPECT_NEAR(on_floor(1e6) / on_floor(10), 1, 0.04);
}

TEST_F(CausticsOf, APointLightPassTheHiddenFaceOfARoughSolid) {
    const std::string in_water =
        patch +
        "[[light]]\ntype = 'point'\nposition = [0, 1, 0]\n[[box]]\nsize = 3\nmaterial = { type = 'glass', ior = 1 }\n";
    load(in_water +
         "[[box]]\nposition = [0, -2, 0]\nsize = 5\nmaterial = { type = 'glass', ior = 1.01, roughness = 0.5 }");
    EXPECT_NEAR(brightness(64) / under_bulb, 1, 0.03);
}

TEST_F(CausticsOf, ALampOfGlassAreThoseOfAnyLamp) {
    const auto under = [&](const std::string& material) {
        load(patch +
             "[[sphere]]\nposition = [0, 0.8, 0]\nradius = 0.5\nmaterial.type = 'glass'\n[[sphere]]\nposition = [0, 5, "
             "0]\nradius = 0.05\nmaterial = { emission = 1000, type = '" +
             material + "' }");
        return brightness(32);
    };
    EXPECT_NEAR(under("glass") / under("matte"), 1, 0.08);  // the back of the glass emits nothing
}

TEST_F(CausticsOf, TheSunAreSeenThroughAPoolOrALake) {
    // E T T albedo / (pi n^2 (1 - albedo F)), where F of the diffuse light under the surface is reflected back down.
    const double expected = 3 * 0.98 * 0.98 * 0.5 / (pi * 1.33 * 1.33 * (1 - 0.5 * 0.472));
    std::vector<double> spreads;
    for (const double width : {12, 2000}) {
        load(from_above(3, 1) + fmt::format(R"(environment = 'none'
            light = {{ type = 'sun', elevation = 90, size = 0, strength = 3 }}
            quad = {{ size = {}, material = {{ type = 'matte', color = 0.5 }} }}
            box = {{ size = [{}, 0.5, {}], material = {{ type = 'glass', ior = 1.33 }} }})",
                                            width, width + 1, width + 1));
        const FloatImage image = picture(256);
        EXPECT_NEAR(mean_color(image).g / expected, 1, 0.02) << width;
        spreads.push_back(spread_of(image));
    }
    EXPECT_LT(spreads[0], 0.15);
    EXPECT_LT(spreads[1], 0.25);  // though the view is of one part in four million
}

TEST_F(CausticsOf, ALampDoNotDependOnEarlierViews) {
    // The first camera sees the lamp through an open sheet, which makes its ray enter a medium that it never leaves.
    folder.write("sheet.obj", "v 3 0 -1\nv 3 2 0\nv 3 0 1\nf 1 2 3\n");
    load(patch + bulb + "[[model]]\nfile = 'sheet.obj'\nmaterial.type = 'glass'\nmedium.absorption = 1");
    RenderSettings earlier = settings;
    earlier.camera = {.eye = {5, 1, 0}, .target = {0, 0, 0}};
    Renderer renderer(scene, device);
    for (const RenderSettings& view : {earlier, settings}) {
        renderer.restart(view);
        Session(renderer).run({.samples = 4});
    }
    EXPECT_TRUE(average(renderer.accumulation()).pixels == picture(4).pixels);
}

TEST_F(CausticsOf, TheSunComeThroughPanesAsCleanlyAsWithNone) {
    const double once = 0.0502, pane = (1 - once) / (1 + once);  // at 45 degrees
    for (const double size : {0.0, 0.53}) {
        std::string room = patch + fmt::format("[[light]]\ntype = 'sun'\nelevation = 45\nsize = {}\n", size);
        for (int panes = 1; panes <= 2; ++panes) {
            room +=
                fmt::format("[[box]]\nposition = [0, {}, 0]\nsize = [8, 0.006, 8]\nmaterial.type = 'glass'\n", panes);
            load(room);
            const FloatImage image = picture(16);
            EXPECT_NEAR(mean_color(image).g / (0.5 / pi * std::sqrt(0.5) * std::pow(pane, panes)), 1, 0.01) << room;
            EXPECT_LT(spread_of(image), 0.02) << room;
        }
    }
}

/// What turns the light, and a light that has a size.
struct Pairing {
    std::string name, toml;
};

class CausticsAgree : public LitScene, public testing::WithParamInterface<Pairing> {};

const std::string sun = "light = { type = 'sun', elevation = 50, size = 10, strength = 3 }\n";
std::string ball(const std::string& more) { return "[[sphere]]\nposition = [0, 0.6, 0]\nradius = 0.5\n" + more + "\n"; }
const std::string lamp = "material = { type = 'matte', color = 0, emission = 100 }\n";

INSTANTIATE_TEST_SUITE_P(
    Lights, CausticsAgree,
    testing::Values(
        Pairing{"SunAndGlass", sun + ball("material.type = 'glass'")},
        Pairing{"SunAndNearlySmoothGlass",
                sun + ball("material = { type = 'glass', roughness = 0.15, dispersion = 1 }")},
        Pairing{"SunAndFrostedGlass", sun + ball("material = { type = 'glass', roughness = 0.25 }")},
        Pairing{"SunAndGlassInMist",
                sun + ball("material.type = 'glass'") + "[[box]]\nsize = 4\nmedium.scattering = 0.05"},
        Pairing{"SunAndTiltedSlab", sun + "box = { position = [0, 0.7, 0], size = [1.2, 0.3, 1.2], rotation = [20, 0, "
                                          "10], material.type = 'glass', medium.absorption = [0, 1, 2] }"},
        Pairing{
            "SunAndIceInWater",
            sun + ball("material = { type = 'glass', ior = 1.31 }") +
                "[[box]]\nposition = [0, 0.4, 0]\nsize = [1.4, 0.8, 1.4]\nmaterial = { type = 'glass', ior = 1.33 }"},
        Pairing{"SkyWithASunAndGlass",
                "environment = { type = 'sky', sun_size = 10 }\n" + ball("material.type = 'glass'")},
        Pairing{"SunAndThinPane", sun + "box = { position = [0, 1, -0.5], size = [2, 2, 0.01], material = { "
                                        "transmission = 1, thin = true, roughness = 0 } }"},
        Pairing{"QuadAndGlass", ball("material.type = 'glass'") +
                                    "[[quad]]\nposition = [-1, 3, 0]\ntarget = [0, 0, 0]\nsize = 0.4\n" + lamp},
        Pairing{"BallOfLightAndMetal",
                "box = { position = [0, 0.5, -0.6], size = [2, 1, 0.1], material = { metallic = 1, roughness = 0 } "
                "}\n[[sphere]]\nposition = [0, 2.5, 2]\nradius = 0.15\n" +
                    lamp}),
    [](const auto& test) { return test.param.name; });

TEST_P(CausticsAgree, WithTheUnbiasedEstimator) {
    load("camera = { eye = [0, 4, 3], fov = 35 }\n" + GetParam().toml +
         "\n[[disk]]\nradius = 2\nmaterial = { color = 0.6, roughness = 0.1 }");
    settings.resolution = {32, 32};
    settings.seed = 1;
    const Accumulation with = film(256);
    settings.seed = 2;
    settings.caustics = CausticsMode::off;
    const Comparison found = compare(picture_of(with), picture_of(film(1024)));
    EXPECT_NE(found.verdict, Verdict::bias) << found.explanation;
    EXPECT_NEAR(found.brightness_ratio, 1, 0.03);  // at this size, blur takes 1% from the edges of the water

    const FloatImage without = picture(6);
    settings.caustics = CausticsMode::automatic;
    EXPECT_FALSE(picture(6).pixels == without.pixels) << "there were no photons";

    settings.max_bounces = 1;
    EXPECT_EQ(compare(picture_of(with), picture_of(film(64))).verdict, Verdict::bias);
}

}  // namespace
}  // namespace tintype::test
