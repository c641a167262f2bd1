#include "import/poses/poses.h"

#include <gmock/gmock.h>

#include "core/files.h"
#include "scene/camera_matrices.h"
#include "support/files.h"

namespace tintype {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Poses : public testing::Test {
protected:
    std::vector<Camera> read_colmap_of(const std::string& cameras, const std::string& images) {
        write_file(folder / "cameras.txt", cameras);
        write_file(folder / "images.txt", images);
        return read_poses(folder / "images.txt", warnings);
    }

    std::vector<Camera> read_nerf_of(const std::string& text) {
        write_file(folder / "transforms.json", text);
        return read_poses(folder / "transforms.json", warnings);
    }

    test::Scratch folder;
    Warnings warnings;
};

TEST_F(Poses, ColmapIsReadHoweverItsLinesEnd) {
    const std::string lens = "# Camera list\n7 SIMPLE_PINHOLE 640 480 500 320 240\n";
    const std::string first = "2 1 0 0 0 0 0 3 7 left eye.png", second = "1 0 0 1 0 1 2 3 7 10";
    const std::vector<Camera> clean = read_colmap_of(lens, first + "\n1.5 2.5 -1 4 5 6\n" + second + "\n\n");
    ASSERT_EQ(clean.size(), 2);
    EXPECT_EQ(clean[0].name, "left eye.png");
    EXPECT_EQ(clean[1].eye, glm::dvec3(1, -2, 3));
    EXPECT_EQ(intrinsics_of(clean[0], {640, 480}).principal, glm::dvec2(319.5, 239.5));
    EXPECT_EQ(read_colmap_of(lens, first + "\n" + second), clean);
    EXPECT_EQ(read_colmap_of("\xef\xbb\xbf" + lens, "# Images\r\n\t" + first + " \r\n\r\n" + second + "\r\n"), clean);
    EXPECT_TRUE(warnings.empty());
}

TEST_F(Poses, DistortionIsNamed) {
    read_colmap_of("1 SIMPLE_RADIAL 64 48 50 32 24 0.01\n", "1 1 0 0 0 0 0 3 1 a.png\n");
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("cameras.txt:1: lens distortion is left out")));
}

TEST_F(Poses, AFaultNamesItsPlace) {
    const std::string lens = "1 PINHOLE 64 48 50 50 32 24\n", image = "1 1 0 0 0 0 0 3 1 a.png\n";
    const auto fault = [&](const std::string& cameras, const std::string& images) {
        return test::error_from([&] { read_colmap_of(cameras, images); });
    };
    EXPECT_THAT(fault("1 PINHOLE 64 48 50,5 50 32 24", image), HasSubstr("with a point, not a comma"));
    EXPECT_THAT(fault("1 PINHOLE 64 48 50", image), HasSubstr("cameras.txt:1: the line ends too soon"));
    EXPECT_THAT(fault("1 PINHOLE 1e99 48 50 50 32 24", image), HasSubstr("out of range"));
    EXPECT_THAT(fault(lens, image + "\n2 1 0 0 0 0 0 3 9 b.png"), HasSubstr("images.txt:3: cameras.txt has no camera"));
    EXPECT_THAT(fault(lens, ""), HasSubstr("lists no cameras"));
    EXPECT_THAT(test::error_from([&] { read_nerf_of(R"({"camera_angle_x": 40, "frames": [{}]})"); }),
                HasSubstr("radians"));
    EXPECT_THAT(test::error_from([&] { read_nerf_of(R"({"camera_angle_x": 1, "frames": [{}]})"); }),
                HasSubstr("transform_matrix"));
}

TEST_F(Poses, NerfFramesMayHaveLensesOfTheirOwn) {
    const std::vector<Camera> cameras = read_nerf_of(R"({"camera_angle_x": 0.5, "frames": [
        {"transform_matrix": [[1, 0, 0, 1], [0, 1, 0, 2], [0, 0, 1, 3], [0, 0, 0, 1]]},
        {"transform_matrix": [[1, 0, 0, 0], [0, 0, -1, -4], [0, 1, 0, 0]], "fl_x": 90, "fl_y": 80, "w": 64.0, "h": 48.0}]})");
    ASSERT_EQ(cameras.size(), 2);
    EXPECT_EQ(cameras[0].target, glm::dvec3(1, 2, 2));
    EXPECT_EQ(preferred_resolution(cameras[0], 720), glm::ivec2(720));
    EXPECT_NEAR(half_extent(cameras[0], 2).x, std::tan(0.25), 1e-12);
    EXPECT_EQ(cameras[1].up, glm::dvec3(0, 0, 1));
    EXPECT_LT(glm::distance(intrinsics_of(cameras[1], {64, 48}).focal, {90, 80}), 1e-9);
}

}  // namespace
}  // namespace tintype
