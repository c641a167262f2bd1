#include <glm/trigonometric.hpp>

#include "core/files.h"
#include "native_support.h"
#include "scene/geometry/measure.h"

namespace tintype::test {
namespace {

using testing::HasSubstr;

class Toml : public TextScenes {
protected:
    Scene scene_of(std::string_view text) { return read("scene.toml", text); }

    void expect_bounds(std::string_view text, glm::dvec3 lower, glm::dvec3 upper) {
        const Bounds bounds = bounds_of(scene_of(text));
        EXPECT_TRUE(near(bounds.lower, lower)) << text;
        EXPECT_TRUE(near(bounds.upper, upper)) << text;
    }
};

TEST_F(Toml, OneLineIsAScene) {
    const Scene scene = scene_of("[[sphere]]");
    ASSERT_EQ(scene.objects.size(), 1);
    EXPECT_EQ(scene.objects[0].name, "sphere 1");
    EXPECT_EQ(scene.objects[0].mesh, unit_sphere);
    EXPECT_TRUE(near(scene.materials.at(scene.objects[0].material).lobes.at(0).color.factor, glm::dvec3(0.8)));
}

TEST_F(Toml, ReadsCamerasAndRenderSettings) {
    const Scene scene = scene_of(R"(
        camera = [{ name = "close", eye = [0, 0, 5], fov = 30, aperture = 0.2, focus = [7, 1, 2] },
                  { eye = [1, 2, 3], target = [1, 0, 3], up = [0, 0, 1], orthographic = 4, fov_axis = "horizontal" }]
        [render]
        resolution = [640, 480]
        samples = 64
        max_bounces = 0
        filter = "box"
        exposure = -1.5
        tonemap = "ACES"
        repair_normals = false)");
    EXPECT_EQ(
        scene.cameras.at(0),
        (Camera{.name = "close", .eye = {0, 0, 5}, .fov_degrees = 30, .aperture_radius = 0.1, .focus_distance = 3}));
    EXPECT_EQ(scene.cameras.at(1), (Camera{.name = "camera 2",
                                           .eye = {1, 2, 3},
                                           .target = {1, 0, 3},
                                           .up = {0, 0, 1},
                                           .projection = Projection::orthographic,
                                           .fov_axis = FovAxis::horizontal,
                                           .orthographic_extent = 4}));
    EXPECT_EQ(scene.hints->resolution, glm::ivec2(640, 480));
    EXPECT_EQ(scene.hints->samples, 64);
    EXPECT_EQ(scene.hints->max_bounces, 0);
    EXPECT_EQ(scene.hints->filter, PixelFilter::box);
    EXPECT_EQ(scene.hints->exposure, -1.5);
    EXPECT_EQ(scene.hints->tone_map, ToneMap::aces);
    EXPECT_FALSE(scene.hints->repair_normals);
}

TEST_F(Toml, SizesScalesTurnsAndThenMovesShapes) {
    expect_bounds("sphere = { radius = 2, position = [1, 0, 0] }", {-1, -2, -2}, {3, 2, 2});
    expect_bounds("quad = { size = [4, 2] }", {-2, 0, -1}, {2, 0, 1});
    expect_bounds("quad = { size = [4, 2], normal = [5, 0, 0] }", {0, -1, -2}, {0, 1, 2});
    expect_bounds("disk = { position = [0, 0, 3], target = [0, 0, 0] }", {-1, -1, 3}, {1, 1, 3});
    expect_bounds("cylinder = { radius = 0.5, height = 4 }", {-0.5, -2, -0.5}, {0.5, 2, 0.5});
    expect_bounds("box = { size = [1, 2, 3], scale = [2, 2, 2], rotation = [90, 90, 0], position = [10, 0, 0] }",
                  {8, -3, -1}, {12, 3, 1});
    expect_bounds("box = { matrix = [[2, 0, 0, 5], [0, 2, 0, 0], [0, 0, 2, 0], [0, 0, 0, 1]] }", {4, -1, -1},
                  {6, 1, 1});
}

TEST_F(Toml, AQuadFacesItsTargetWithItsImageUpright) {
    const Scene scene = scene_of("quad = { size = 2, position = [0, 0, -4], target = [0, 0, 0] }");
    EXPECT_TRUE(near(scene.objects[0].to_world * glm::dvec4(0, 0, 1, 0), {0, 0, 1}));
    const std::vector<glm::vec2>& uvs = scene.meshes[0].uvs[0];
    const auto top_left = std::ranges::find(uvs, glm::vec2(0)) - uvs.begin();
    EXPECT_TRUE(near(world_position(scene, scene.objects[0], top_left), {-1, 1, -4}));
}

TEST_F(Toml, SharesNamedMaterialsAndTheMeshesOfShapes) {
    const Scene scene = scene_of(R"(
        box = [{ material = "gold" }, { material = "gold" }, { material = { type = "glass", ior = 1.33, roughness = 0.1 } }]
        material.gold = { color = "#ff8000", metallic = 1, roughness = 0.25, emission = [1, 2, 3], emission_strength = 2 })");
    EXPECT_EQ(scene.meshes.size(), 1);
    EXPECT_EQ(scene.objects[0].material, scene.objects[1].material);
    const Material &gold = scene.materials.at(scene.objects[0].material),
                   &water = scene.materials.at(scene.objects[2].material);
    EXPECT_EQ(gold.name, "gold");
    EXPECT_TRUE(near(gold.lobes.at(0).f0.factor, {1, 0.21586, 0}));
    EXPECT_TRUE(near(gold.emission.factor, {2, 4, 6}));
    EXPECT_EQ(water.lobes.at(0).model.kind, LobeKind::refraction);
    EXPECT_FLOAT_EQ(water.lobes[0].model.ior, 1.33f);
    EXPECT_FLOAT_EQ(water.lobes[0].roughness.factor.x, 0.1f);
}

TEST_F(Toml, UsesOneImageAsColourAndAsData) {
    write_texture("grey.png", {128, 128, 128, 255});
    const Scene scene = scene_of(R"(
        [material.m]
        color = "grey.png"
        metallic = 1
        roughness = { file = "grey.png", channel = "green", factor = 0.5, repeat = [2, 3], wrap = "mirror" }
        opacity = { checker = [0, "grey.png"], repeat = 4 }
        normal_map = "grey.png"
        bump_map = "grey.png"
        bump_height = 0.01)");
    const Material& material = scene.materials.at(0);
    EXPECT_EQ(scene.images.size(), 1);
    EXPECT_TRUE(image_texture(scene, material.lobes[0].f0.texture).srgb);
    EXPECT_FALSE(image_texture(scene, material.relief.normal_map).srgb);
    EXPECT_FLOAT_EQ(material.relief.height.factor.x, 0.01f);

    const ImageTexture& roughness = image_texture(scene, material.lobes[0].roughness.texture);
    EXPECT_TRUE(!roughness.srgb && roughness.channel == Channel::green && roughness.wrap_v == Wrap::mirror);
    EXPECT_EQ(roughness.mapping.transform * glm::vec3(1), glm::vec2(2, 3));
    EXPECT_EQ(material.lobes[0].roughness.factor.x, 0.5);

    const auto& squares = std::get<MixTexture>(scene.textures.at(material.opacity.texture));
    EXPECT_TRUE(squares.a.is_zero());
    EXPECT_LT(squares.b.texture, material.opacity.texture);
    EXPECT_EQ(std::get<CheckerTexture>(scene.textures.at(squares.amount.texture)).mapping.transform[0].x, 4);
}

TEST_F(Toml, AMissingTextureLeavesTheDefault) {
    const Scene scene = scene_of("[material.m]\ntype = 'matte'\ncolor = 'lost.png'");
    EXPECT_TRUE(near(scene.materials[0].lobes[0].color.factor, glm::dvec3(0.8)));
    EXPECT_THAT(warned(), HasSubstr("scene.toml:3: the texture \"lost.png\" is missing"));
}

TEST_F(Toml, FillsShapesWithMedia) {
    const Scene scene = scene_of(R"(
        box = { medium = "fog" }
        sphere = { material = { type = "glass" }, medium = { color = [1, 0.5, 0.25], distance = 2 } }
        medium.fog = { scattering = 3, absorption = [0.1, 0.2, 0.3], anisotropy = 0.5 })");
    const Object &marble = scene.objects.at(0), &cloud = scene.objects.at(1);
    EXPECT_FALSE(scene.materials[marble.material].boundary_only);
    EXPECT_TRUE(near(glm::exp(-2.0f * scene.media.at(marble.media.value().inside).absorption), {1, 0.5, 0.25}));
    EXPECT_TRUE(scene.materials[cloud.material].boundary_only);
    const Medium& fog = scene.media.at(cloud.media.value().inside);
    EXPECT_TRUE(near({fog.scattering.b, fog.absorption.b, fog.anisotropy}, {3, 0.3, 0.5}));
}

TEST_F(Toml, ReadsLights) {
    const Scene scene = scene_of(R"(light = [
        { type = "point", position = [1, 2, 3], color = [1, 0.5, 0], strength = 10 },
        { type = "spot", position = [0, 4, 0], angle = 90, softness = 0.5 },
        { type = "sun", azimuth = 90, elevation = 30, size = 2, strength = 3 }])");
    EXPECT_TRUE(near(scene.point_lights.at(0).intensity, {10, 5, 0}));
    const SpotCone cone = scene.point_lights.at(1).cone.value();
    EXPECT_TRUE(near(cone.direction, {0, -1, 0}));
    EXPECT_FLOAT_EQ(glm::degrees(cone.outer_angle), 45);
    EXPECT_FLOAT_EQ(glm::degrees(cone.inner_angle), 22.5);
    EXPECT_TRUE(near(scene.suns.at(0).to_sun, {0.866025, 0.5, 0}));
    EXPECT_FLOAT_EQ(glm::degrees(scene.suns[0].angular_radius), 1);
}

TEST_F(Toml, ReadsEachKindOfEnvironment) {
    write_texture("room.png", {255, 128, 0, 255});
    EXPECT_TRUE(near(scene_of("environment = [1, 2, 3]").environment.value().radiance, {1, 2, 3}));
    EXPECT_TRUE(near(scene_of("environment = 'none'").environment.value().radiance, {0, 0, 0}));
    EXPECT_TRUE(near(scene_of("environment = 'room.png'").environment.value().image.at(0, 0), {1, 0.21586, 0}));
    EXPECT_FALSE(scene_of("environment = 'studio'").environment.value().image.pixels.empty());

    const Scene plain = scene_of("environment = { type = 'sky', sun_azimuth = 0, sun_elevation = 30 }");
    const Scene turned =
        scene_of("environment = { type = 'sky', sun_azimuth = 0, sun_elevation = 30, rotation = 90, strength = 2 }");
    EXPECT_TRUE(near(turned.suns.at(0).to_sun, {0.866025, 0.5, 0}));
    EXPECT_TRUE(near(turned.environment->to_world * plain.suns.at(0).to_sun, turned.suns[0].to_sun));
    EXPECT_TRUE(near(turned.suns[0].irradiance, 2.0f * plain.suns[0].irradiance));
    EXPECT_TRUE(near(turned.environment->radiance, 2.0f * plain.environment->radiance));
}

TEST_F(Toml, NamesTheLineCauseAndFixOfEachFault) {
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {"\nversion = 2\nnovelty = 1", "the scene is version 2, and this Tintype reads up to version 1; update"},
             {"[[sphere]]\nraduis = 2", "unknown key \"raduis\" in a sphere; did you mean \"radius\"?"},
             {"[[sphere]]\ntranslate = [0, 0, 0]", "did you mean \"position\"?"},
             {"box.material = 'a'\n[materials.a]",
              "unknown key \"materials\" in the scene; did you mean \"material\"?"},
             {"[camera]\nposition = [0, 0, 1]", "unknown key \"position\" in a camera; did you mean \"eye\"?"},
             {"[render]\nsomething = 1", "use one of resolution, max_bounces"},
             {"[material.a]\nroughness = 35", "roughness 35 is out of range; use a value from 0 (mirror) to 1 (matte)"},
             {"[material.a]\nroughness = nan", "roughness nan is out of range"},
             {"[material.a]\nroughness = '0.5'", "roughness must be a number, not text; write numbers without quotes"},
             {"[material.a]\ncolor = [255, 0, 0]", "color 255 is out of range"},
             {"[material.a]\ncolor = 'red'", "color \"red\" is not a colour"},
             {"[material.a]\ntype = 'glas'", "unknown type \"glas\"; did you mean \"glass\"?"},
             {"[material.a]\nior = 2\ntype = 'matte'", "unknown key \"ior\" in a matte material"},
             {"[material]\ncolor = 1", "this material has no name; start it with [material.NAME]"},
             {"material.gold = {}\nbox.material = 'glod'",
              "there is no material named \"glod\"; did you mean \"gold\"?"},
             {"[[sphere]]\nradius = 0", "radius 0 is out of range"},
             {"[[sphere]]\nradius = 0,5", "decimal comma"},
             {"[[sphere]]\nradius = .5", "write a digit before the point"},
             {"[[sphere]]\nposition = [0,5, 0, 0]",
              "position has 4 values instead of 3; remove the extra ones, or check"},
             {"[[sphere]]\nscale = [1, 0, 1]", "the transform scales an axis to nothing"},
             {"[[sphere]]\nmatrix = 1\nscale = 1", "has both \"scale\" and \"matrix\""},
             {"[[sphere]]\nmaterial = gold", "put text in quotes"},
             {"[sphere]\n[sphere]", "double brackets"},
             {"[[quad]]\nmedium = {}", "unknown key \"medium\" in a quad"},
             {"[[model]]\nfile = \"C:\\Users\\a.obj\"", "write paths with forward slashes"},
             {"[camera]\neye = [0, 0, 0]", "the camera's eye is at its target"},
             {"[render]\nsamples = 1.5", "samples 1.5 is not a whole number"},
             {"[render]\nresolution = [32768, 32768]", "the resolution is too large"},
             {"\n[[light]]\ntype = 'point'", "a point light needs the key \"position\""},
             {"\nenvironment = 'lost.hdr'", "the environment \"lost.hdr\" is missing"},
             {"\nenvironment = -1", "color -1 is out of range"},
         }) {
        EXPECT_THAT(error_in("scene.toml", text), testing::AllOf(HasSubstr("scene.toml:2: "), HasSubstr(message)));
    }
}

TEST_F(Toml, RefusesEndlessNesting) {
    std::string dotted;
    for (int i = 0; i < 200'000; ++i) dotted += "a.";
    EXPECT_THAT(error_in("scene.toml", dotted + "a = 1"), HasSubstr("nest more than"));
    EXPECT_THAT(error_in("scene.toml", "a = " + std::string(200'000, '[')), HasSubstr("scene.toml:1: "));
}

TEST_F(Toml, ReadsWhatWindowsSaves) {
    const Scene scene = read("SCÈNE.TOML", "\xef\xbb\xbf[[sphere]]\r\n\tname = \"Kugel ü\"  \r\nradius = 2");
    EXPECT_EQ(scene.objects.at(0).name, "Kugel ü");
}

TEST_F(Toml, TheShippedScenesLoadWithoutWarnings) {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(source_path("scenes"))) {
        if (entry.path().extension() != ".toml") continue;
        const Scene scene = import_scene(entry.path(), {}, warnings);
        EXPECT_TRUE(has_light(scene) && !scene.cameras.empty()) << entry.path();
        ++count;
    }
    EXPECT_GE(count, 3);
    EXPECT_EQ(warned(), "");

    const Scene builtin = builtin_scene();
    EXPECT_EQ(builtin.objects.size(), import_scene(source_path("scenes/default.toml"), {}, warnings).objects.size());
    EXPECT_TRUE(builtin.sources.empty());
}

TEST_F(Toml, TheSubjectLeavesOutAVastFloorAndFlatLamps) {
    const auto subject_radius = [&](const std::string& text) { return subject_bounds(scene_of(text)).radius(); };
    const std::string ball = "sphere = [{ radius = 1 }]\n";
    EXPECT_NEAR(subject_radius(ball + "disk = [{ radius = 60 }]"), std::sqrt(3), 1e-6);
    EXPECT_NEAR(subject_radius(ball + "disk = [{ radius = 2 }]"), 3, 1e-3) << "a mat belongs to it";
    EXPECT_NEAR(subject_radius("sphere = [{ radius = 1 }, { radius = 60 }]"), 60 * std::sqrt(3), 1e-6);
    EXPECT_NEAR(subject_radius("disk = [{ radius = 60 }]"), 60 * std::sqrt(2), 0.1) << "there is nothing else";
    EXPECT_LT(subject_bounds(builtin_scene()).radius(), 8);

    const Scene room = import_scene(source_path("scenes/cornell-box.toml"), {}, warnings);
    EXPECT_NEAR(subject_bounds(room).radius(), bounds_of(room).radius(), 1e-6);
}

TEST_F(Toml, TheManualsFirstExampleLoads) {
    const std::string manual = read_text_file(source_path("docs/scenes.md"));
    const size_t start = manual.find('\n', manual.find("```toml"));
    EXPECT_GE(scene_of(manual.substr(start, manual.find("```", start) - start)).objects.size(), 2);
    EXPECT_EQ(warned(), "");
}

}  // namespace
}  // namespace tintype::test
