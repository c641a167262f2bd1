// Textures in several pieces, and points and lines.

#include <fmt/core.h>

#include <numbers>
#include <random>

#include "import/formats.h"
#include "import/gltf/meshopt_v1.h"
#include "import/model_fixture.h"
#include "scene/geometry/spacing.h"

namespace tintype::test {
namespace {

using std::numbers::pi;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

using Scan = ModelFile;

const std::string vertices = "property float x\nproperty float y\nproperty float z\n";

std::string cloud(int count, const std::string& rows, const std::string& more_header = "") {
    return fmt::format("ply\nformat ascii 1.0\nelement vertex {}\n{}{}end_header\n{}", count, vertices, more_header,
                       rows);
}

TEST_F(Scan, UdimTilesOfAnySizeLieInTheirSquares) {
    scratch.write("skin.1002.png", png_of(1, {{2, 0, 0, 255}}));
    scratch.write("skin.1003.png", png_of(2, {{3, 0, 0, 255}, {4, 0, 0, 255}, {5, 0, 0, 255}, {6, 0, 0, 255}}));
    scratch.write("skin.1012.png", png_of(1, {{12, 0, 0, 255}}));
    scratch.write("a.mtl", "newmtl a\nmap_Kd skin.<UDIM>.png");
    const Scene scene = load("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1");
    const auto red_at = [&](float u, float v) { return texel_at(scene, color_of(scene, 0), {u, 1 - v}).r; };
    EXPECT_EQ(red_at(1.4f, 0.4f), 2);
    EXPECT_EQ(red_at(2.2f, 0.8f), 3);
    EXPECT_EQ(red_at(2.8f, 0.2f), 6);
    EXPECT_EQ(red_at(1.6f, 1.6f), 12);
    EXPECT_EQ(scene.sources.size(), 5);
    EXPECT_THAT(warnings.corrections(), ElementsAre(Correction::udim_tiles));
}

TEST_F(Scan, EachFaceOfAPlyTakesItsOwnAtlas) {
    scratch.write("a.png", png_of(1, {{1, 0, 0, 255}}));
    scratch.write("b.png", png_of(1, {{2, 0, 0, 255}}));
    const Scene scene =
        load("a.ply", cloud(4, "0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3 0 1\n3 0 1 2 0 0\n3 0 1 3 0 -1\n",
                            "comment TextureFile a.png\ncomment TextureFile b.png\nelement face 3\n"
                            "property list uchar int vertex_indices\nproperty list uchar float texcoord\n"
                            "property int texnumber\n"));
    ASSERT_EQ(scene.objects.size(), 3);
    EXPECT_EQ(texel_at(scene, color_of(scene, 0), {0, 0}).r, 1);
    EXPECT_EQ(texel_at(scene, color_of(scene, 1), {0, 0}).r, 2);
    EXPECT_EQ(scene.meshes[1].triangles.size(), 2);
    EXPECT_EQ(color_of(scene, 2).texture, none);
    EXPECT_THAT(warnings.corrections(), ElementsAre(Correction::ply_atlases));
}

TEST_F(Scan, APointCloudIsColouredBeadsOfTheSizeAsked) {
    const std::string file =
        cloud(2, "0 0 0 255 0 0\n4 0 0 0 255 0\n", "property uchar red\nproperty uchar green\nproperty uchar blue\n");
    const Scene scene = load("a.ply", file, {.point_size = 2});
    EXPECT_TRUE(spans(bounds_of(scene), {-1, -1, -1}, {5, 1, 1}, 0.05));
    EXPECT_EQ(scene.meshes[0].colors.front(), glm::vec4(1, 0, 0, 1));
    EXPECT_EQ(scene.meshes[0].colors.back(), glm::vec4(0, 1, 0, 1));
    EXPECT_TRUE(
        spans(bounds_of(load("a.toml", "model = [{ file = 'a.ply', point_size = 4 }]")), {-2, -2, -2}, {6, 2, 2}, 0.1));
    EXPECT_THAT(error_from([&] { read_ply_mesh(scratch / "a.ply", warnings); }), HasSubstr("point cloud"));
}

TEST_F(Scan, GaussianSplatsKeepTheirMeanColours) {
    const Scene scene = load(
        "a.ply", cloud(1, "0 0 0 9 0 -9\n", "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n"));
    EXPECT_TRUE(near(glm::vec3(scene.meshes.at(0).colors.at(0)), {1, 0.21404114, 0}));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("splats")));
}

TEST_F(Scan, WhereADepthCameraSawNothingThereIsNoBead) {
    const Scene scene = load("a.ply", cloud(2, "nan nan nan\n4 0 0\n"), {.point_size = 2});
    EXPECT_TRUE(spans(bounds_of(scene), {3, -1, -1}, {5, 1, 1}, 0.05));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("not finite")));
}

TEST(Beads, JustCoverAGrid) {
    for (const int side : {50, 460}) {
        std::vector<glm::vec3> points;
        points.reserve(side * side);
        for (int i = 0; i < side * side; ++i) points.emplace_back(i % side, i / side, 0);
        const auto just_covers = ElementsAre(testing::AllOf(testing::Gt(std::sqrt(0.5)), testing::Lt(1)));
        EXPECT_THAT(covering_radii(points), just_covers);
        points.resize(6 * points.size());
        for (size_t i = 0; i < points.size(); ++i) points[i] = points[i % (side * side)];
        EXPECT_THAT(covering_radii(points), just_covers) << "with six at each place";
    }
}

TEST(Beads, GrowWhereAScanIsSparse) {
    std::vector<glm::vec3> points(200 * 200 + 100 * 100);
    for (int i = 0; i < 200 * 200; ++i) points[i] = {i % 200, i / 200, 0};
    for (int i = 0; i < 100 * 100; ++i) points[200 * 200 + i] = 8 * glm::ivec3(50 + i % 100, i / 100, 0);
    const std::vector<float> radii = covering_radii(points);
    ASSERT_EQ(radii.size(), points.size());
    size_t fitting = 0;
    for (size_t i = 0; i < radii.size(); ++i) {
        const float in_steps = radii[i] / (i < 200 * 200 ? 1.0f : 8.0f);
        fitting += in_steps > std::sqrt(0.5) && in_steps < 1.25 ? 1 : 0;
    }
    EXPECT_GT(fitting, 0.99 * radii.size());
}

TEST(Beads, DoNotGrowInNoise) {
    std::vector<glm::vec3> points(200 * 200 + 8000);
    for (int i = 0; i < 200 * 200; ++i) points[i] = {i % 200, i / 200, 0};
    std::mt19937 random(1);
    for (glm::vec3& point : std::span(points).last(8000)) point = {random() % 400, random() % 400, random() % 400};
    EXPECT_LT(std::ranges::max(covering_radii(points)), 1.25);
}

TEST_F(Scan, StrayPointsAreLeftOutOfALargeCloud) {
    std::string rows;
    for (int i = 0; i < 2500; ++i) rows += fmt::format("{} {} 0\n0 0 0\n", 500'000 + i % 50, 5'400'000 + i / 50);
    const Scene scene = load("a.ply", cloud(5001, rows + "9e6 0 0\n"), {.point_size = 2});
    EXPECT_TRUE(spans(bounds_of(scene), {499'999, 5'399'999, -1}, {500'050, 5'400'050, 1}));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("far from all the rest are left out: 2,501")));
    for (int i = 0; i < 9; ++i) rows += fmt::format("{} {} 0\n", 509'000 + i % 3, 5'400'000 + i / 3);
    EXPECT_EQ(count_points(load("a.ply", cloud(5009, rows))), 2509) << "with a small object far away";
    EXPECT_EQ(count_points(load("a.ply", cloud(3, "0 0 0\n1 0 0\n9e6 0 0\n"))), 3);
}

TEST_F(Scan, ColoursThatRunTo255AreBytesInAnyType) {
    const auto color_as = [&](const std::string& type, const std::string& values) {
        const std::string header = fmt::format("property {0} red\nproperty {0} green\nproperty {0} blue\n", type);
        return glm::vec3(load("a.ply", cloud(1, "0 0 0 " + values + "\n", header)).meshes.at(0).colors.at(0));
    };
    const glm::vec3 orange = color_as("uchar", "255 128 0");
    for (const char* type : {"ushort", "float"}) {
        EXPECT_EQ(color_as(type, "255 128 0"), orange);
        EXPECT_THAT(warnings.corrections(), ElementsAre(Correction::ply_color_range));
    }
    EXPECT_TRUE(near(color_as("ushort", "65535 32896 0"), orange));
    EXPECT_TRUE(near(color_as("float", "1.5 0.5 0"), {1, 0.5, 0}));
}

TEST_F(Scan, AllTheLinesOfAGltfMeshHaveOneWidth) {
    GltfWriter file;
    file.add_accessor("VEC3", {0, 0, 0, 1, 0, 0}, "'min':[0,0,0],'max':[1,0,0]");
    file.add_accessor("VEC3", {0, 0, 0, 1000, 0, 0}, "'min':[0,0,0],'max':[1000,0,0]");
    file.add("meshes", "'primitives':[{'attributes':{'POSITION':0},'mode':1},{'attributes':{'POSITION':1},'mode':1}]");
    file.add("nodes", "'mesh':0");
    const Scene scene = load("a.glb", file.glb());
    for (const size_t i : {0, 1}) EXPECT_NEAR(bounds_of(scene.meshes.at(i)).upper.y, 1.5, 0.02);
}

TEST_F(Scan, GltfPointsAndLinesGetSurfaces) {
    const double ball = 4 * pi / 3 * 0.001, tube = pi * 0.01;
    const std::array volumes{3 * tube + ball, 12 * tube + 3 * ball, 8 * tube + 2 * ball};
    for (int mode = 0; mode < 4; ++mode) {
        GltfWriter file;
        file.add_accessor("VEC3", {0, 0, 0, 3, 0, 0, 0, 4, 0});
        file.add("meshes", fmt::format("'primitives':[{{'attributes':{{'POSITION':0}},'mode':{}}}]", mode));
        file.add("nodes", "'mesh':0");
        const Scene scene = load("a.glb", file.glb(), {.point_size = 0.2});
        if (mode == 0) {
            EXPECT_THAT(scene.meshes.at(0).radii, ElementsAre(0.1f, 0.1f, 0.1f));
        } else {
            EXPECT_NEAR(volume_of(scene.meshes.at(0)) / volumes[mode - 1], 1, 0.03) << mode;
        }
        EXPECT_THAT(warnings.corrections(), ElementsAre(Correction::points_and_lines));
    }
}

TEST_F(Scan, PlyEdgesAreTubes) {
    const std::string edges = "element edge 1\nproperty int vertex1\nproperty int vertex2\n";
    EXPECT_NEAR(volume_of(load("a.ply", cloud(2, "0 0 0\n0 0 9\n0 1\n", edges), {.point_size = 2}).meshes[0]),
                9 * pi + 4 * pi / 3, 0.3);
    EXPECT_THAT(error_of("a.ply", cloud(2, "0 0 0\n0 0 9\n0 2\n", edges)), HasSubstr("not there"));
}

TEST_F(Scan, MitsubasCurvesMoveWithoutThickening) {
    const auto scene_of = [](const char* type) {
        return fmt::format(
            "<scene version='3.0.0'><shape type='{}'><string name='filename' value='a.curves'/>"
            "<transform name='to_world'><scale value='2'/></transform></shape></scene>",
            type);
    };
    scratch.write("a.curves", "0 0 0 .1\r\n1 0 0 .1\r\n2 0 0 .1\r\n3 0 0 .1\r\n\r\n\r\n0 1 0 .1\r\n1 1 0 .1\r\n");
    EXPECT_TRUE(spans(bounds_of(load("a.xml", scene_of("linearcurve"))), {-0.1, -0.1, -0.1}, {6.1, 2.1, 0.1}, 0.002));
    EXPECT_TRUE(spans(bounds_of(load("a.xml", scene_of("bsplinecurve"))), {1.9, -0.1, -0.1}, {4.1, 0.1, 0.1}, 0.002));
    EXPECT_THAT(warnings.lines(), Contains(HasSubstr("tubes")));
    const Scratch other;
    other.write("a.curves", "0 0 0 .1\n1 0 0 0,1\n");
    EXPECT_THAT(error_from([&] { load_scene(other.write("a.xml", scene_of("linearcurve")), {}, warnings); }),
                HasSubstr("a.curves:2"));
}

TEST(MeshoptVersion1, GroupsHoldSmallDeltasAndEscapeLargeOnes) {
    // The first byte has the specification's example group; the channel adds byte by byte.
    std::vector<uint8_t> stream{0xa1, 0xa8, 0x03, 0x17, 0x5f, 0xf0, 0xbc, 0x77, 0xa9, 0x21, 0x00, 0x34, 0xb5};
    stream.resize(stream.size() + 24);
    std::array<std::array<int8_t, 4>, 16> elements{};
    ASSERT_EQ(gltf::decode_attributes_v1(elements.data(), 16, 4, stream.data(), stream.size()), 0);
    Scratch().write("a.meshopt", "\x01\x10" + bytes_of(stream));  // for the fuzzer to start from
    int8_t sum = 0;
    size_t i = 0;
    for (const int delta : {-1, -4, -3, 26, -91, 0, -6, 6, -4, -4, 5, -5, 1, -1, 0, 0})
        EXPECT_EQ(elements[i++][0], sum += delta);

    stream.back() = 0x42;  // instead, an XOR that was rotated by 4
    std::array<uint32_t, 16> words{};
    ASSERT_EQ(gltf::decode_attributes_v1(words.data(), 16, 4, stream.data(), stream.size()), 0);
    EXPECT_EQ(words[1], 0x60000000);
    stream.back() = 3;
    EXPECT_NE(gltf::decode_attributes_v1(words.data(), 16, 4, stream.data(), stream.size()), 0);
}

TEST(MeshoptVersion1, ColoursAreScaledFromTheDepthThatAlphaGives) {
    std::array<uint8_t, 4> color{7, 4, static_cast<uint8_t>(-2), 0x0f};  // four bits each
    gltf::decode_color_filter(color.data(), 1, 4);
    EXPECT_THAT(color, ElementsAre(13 * 17, 5 * 17, 5 * 17, 255));
}

}  // namespace
}  // namespace tintype::test
