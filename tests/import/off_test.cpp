#include <fmt/core.h>

#include "import/model_fixture.h"

namespace tintype::test {
namespace {

using testing::HasSubstr;

using Off = ModelFile;

const std::string square = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";

TEST_F(Off, HasAnyOfItsHeaders) {
    for (const char* header :
         {"OFF\n4 1 0\n", "OFF4 1 0\n", "4 1\n", "OFF\n4\n1\n0\n", "\xef\xbb\xbf# a\r\nOFF # b\r\n\r\n4\t1 0\r\n"}) {
        const Scene scene = load("a.off", header + square + "4 0 1 2 3");
        EXPECT_EQ(scene.meshes.at(0).triangles.size(), 2) << header;
        EXPECT_TRUE(scene.materials.at(0).is_placeholder && scene.conventions.is_faceted);
    }
    EXPECT_EQ(count_points(load("a.off", "OFF\n4 0 0\n" + square)), 4);
    EXPECT_GT(count_triangles(load("a.off", "OFF\n4 1 0\n" + square + "2 0 1")), 0);  // a tube
    EXPECT_EQ(count_points(load("a.off", "NOFF\n1 0 0\n0 0 0 nan -nan nan")), 1);
}

TEST_F(Off, KeepsLargeFacesAndItsColours) {
    std::string corners, face = "12";
    for (int i = 0; i < 12; ++i) {
        corners += fmt::format("{} {} 0 0 0 1 255 128 0 255\n", i, i * i);
        face += fmt::format(" {}", i);
    }
    const Mesh mesh = load("a.off", "CNOFF\n12 1 0\n" + corners + face).meshes.at(0);
    EXPECT_EQ(mesh.triangles.size(), 10);
    EXPECT_EQ(mesh.normals.at(0), glm::vec3(0, 0, 1));
    EXPECT_TRUE(near(glm::vec3(mesh.colors.at(0)), {1, 0.21586, 0}, 1e-4));

    const Mesh halves = load("a.off", "OFF\n4 2 0\n" + square + "3 0 1 2 0 0.5 1\n3 0 2 3").meshes.at(0);
    EXPECT_TRUE(near(glm::vec3(halves.colors.at(0)), {0, 0.21404, 1}, 1e-4));
    EXPECT_TRUE(near(glm::vec3(halves.colors.at(3)), glm::dvec3(0.7)));
}

TEST_F(Off, DamageIsNamedWithItsLine) {
    EXPECT_THAT(error_of("a.off", "OFF\n4 1 0\n" + square + "3 0 1 4"),
                HasSubstr("a.off:7: 4 is out of range for a vertex"));
    EXPECT_THAT(error_of("a.off", "OFF\n4 1 0\n" + square + "4 0 1 2"), HasSubstr("a face's corners"));
    EXPECT_THAT(error_of("a.off", "OFF\n1 0 0\n0,5 0 0"), HasSubstr("a.off:3: \"0,5\" is not a number"));
    EXPECT_THAT(error_of("a.off", "OFF\n4000000000 0 0\n" + square), HasSubstr("ends early"));
}

}  // namespace
}  // namespace tintype::test
