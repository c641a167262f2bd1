#include <fmt/core.h>

#include "light/lit_scene.h"
#include "scene/geometry/inverted.h"

// What may shut out light, and what may not let it in.

namespace tintype::test {
namespace {

using Shells = LitScene;

const std::string in_a_room = R"(
    camera = { eye = [1.2, 0, 0.5], target = [0, 0, -2] }
    box = { size = [4, 1.9, 4], material = { type = 'matte', color = 0.5 } }
)";

TEST_F(Shells, AnUnlitDomeIsSeenButShadesNothing) {
    load(from_above(2, 0.5) + R"(
        environment = 1
        light = { type = 'sun', elevation = 90, strength = 3.14159265 }
        quad.material = { type = 'matte', color = 0.25 }
        sphere = { radius = 5, inside_out = true, material = { type = 'matte', color = 0, emission = 0.3 } })");
    const auto dome = std::ranges::find(scene.objects, unit_sphere, &Object::mesh);
    scene.materials[dome->material].unlit = true;
    for (const TracerKind kind : {TracerKind::fastest, TracerKind::wide_bvh}) {
        tracer = kind;
        EXPECT_NEAR(brightness(4), 0.5, 1e-3);
    }
    settings.camera.target = {0, 9, 0};
    EXPECT_NEAR(brightness(4), 0.3, 1e-6);
}

TEST_F(Shells, AClosedModelWithNoLightOfItsOwnIsNotBlack) {
    load(in_a_room);
    ASSERT_TRUE(scene.environment_is_supplied);
    EXPECT_GT(brightness(16), 0.1);
    Warnings warnings;
    replace_environment(scene, "sky", warnings);
    ASSERT_FALSE(scene.suns.empty());
    EXPECT_GT(brightness(16), 0.1);
}

TEST_F(Shells, ABlackOutlineShadesNothing) {
    const auto in_hull = [&](const std::string& material, double size, const std::string& more = "") {
        load(from_above(5, 0.5) + fmt::format(R"(environment = 1
            box = [{{ size = {}, inside_out = true, material = {} }},
                   {{ material = {{ type = 'matte', color = 0.5 }} }}{}])",
                                              size, material, more));
        const uint32_t hull = std::ranges::find(scene.objects, true, &Object::inside_out)->material;
        scene.materials[hull].sides = Sides::culled;
        open_outlines(scene);
        return scene.materials[hull].unlit;
    };
    EXPECT_TRUE(in_hull("{ color = 0 }", 1.1));
    EXPECT_NEAR(brightness(4), 0.5, 1e-3);
    EXPECT_TRUE(in_hull("{ color = 0.01, metallic = 1 }", 1.1));
    EXPECT_FALSE(in_hull("{ color = 0.5 }", 1.1));
    EXPECT_FALSE(in_hull("{ color = 0 }", 4)) << "a dark room is no outline";
    EXPECT_FALSE(in_hull("{ color = 0 }", 1.1, ", { size = 1.2 }")) << "nor is a lining";
}

TEST_F(Shells, AClosedRoomUnderItsOwnSkyIsBlack) {
    load(in_a_room + "environment = 1");
    EXPECT_EQ(brightness(16), 0);
}

TEST_F(Shells, ALentSkyChangesNothingInARoomWithALampOrAWindow) {
    const std::string lamp = in_a_room + "sphere = { radius = 0.1, position = [0, 0.7, 0], material.emission = 20 }\n";
    const std::string filament =
        in_a_room + R"(sphere = [{ radius = 0.1, position = [0, 0.7, 0], material.type = 'glass' },
                                                { radius = 0.002, position = [0, 0.7, 0], material.emission = 1e5 }]
    )";
    const std::string window = R"(
        camera = { eye = [0, 0, 0.5], target = [0, 0, -2] }
        box = [{ position = [0, -1, 0], size = [4, 0.1, 4] }, { position = [0, 1, 0], size = [4, 0.1, 4] },
               { position = [-2, 0, 0], size = [0.1, 2, 4] }, { position = [2, 0, 0], size = [0.1, 2, 4] },
               { position = [0, 0, -2], size = [4, 2, 0.1] }, { position = [0.25, 0, 2], size = [3.5, 2, 0.1] }]
    )";
    for (const std::string& room : {lamp, filament, window}) {
        load(room + "environment = 1");
        const FloatImage own = picture(4);
        scene.environment_is_supplied = true;
        EXPECT_TRUE(picture(4).pixels == own.pixels);
    }
}

TEST_F(Shells, ASmoothPillarInAWallLetsNoDaylightIn) {
    constexpr int sides = 8;
    std::string pillar = "s 1\n";
    for (int i = 0; i < 2 * sides; ++i)
        pillar += fmt::format("v {} {} {}\n", std::cos(2 * pi * i / sides) / 2, i < sides ? -1.2 : 1.2,
                              std::sin(2 * pi * i / sides) / 2);
    for (int i = 0; i < sides; ++i)
        pillar +=
            fmt::format("f {} {} {} {}\n", i + 1, i + 1 + sides, (i + 1) % sides + 1 + sides, (i + 1) % sides + 1);
    folder.write("pillar.obj", pillar);
    load(in_a_room + "environment = 'sky'\nmodel = { file = 'pillar.obj', position = [0, 0, -1.7] }");
    EXPECT_EQ(brightness(256), 0);
}

TEST_F(Shells, ACausticOutsideARoomDoesNotComeThroughItsWall) {
    // The floor runs on under the wall, and a mirror lights it right up to the outside.
    load(R"(
        camera = { eye = [0, 0.8, 0], target = [1, 0, 0], fov = 60 }
        light = { type = 'sun', azimuth = -90, elevation = 80 }
        box = { size = 2, material.type = 'matte' }
        quad = [{ size = 8, material.type = 'matte' },
                { position = [1.2, 1, 0], normal = [-1, 0, 0], size = 2, material = { metallic = 1, roughness = 0 } }])");
    EXPECT_EQ(brightness(64), 0);
    settings.camera = {.eye = {1.1, 0.3, 0}, .target = {1.01, 0, 0}, .fov_degrees = 2};
    EXPECT_GT(brightness(16), 0.1);
}

}  // namespace
}  // namespace tintype::test
