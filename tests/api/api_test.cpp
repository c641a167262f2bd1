// The shared library, through its public header alone, against the program.

#include <gmock/gmock.h>

#include <cstring>
#include <stdexcept>

#include "core/files.h"
#include "image/write_image.h"
#include "support/program.h"
#include "tintype/tintype.h"

namespace tintype::test {
namespace {

using testing::HasSubstr;

/// The library and the program are linked apart, and may each keep another copy of an inline function of the shading.
constexpr double rounding = 1e-6;

class Library : public CommandLine {
protected:
    const std::filesystem::path scene = folder.write("scene.toml", noisy_scene);
};

FloatImage image_of(const Render& render) {
    const Pixels pixels = render.pixels();
    FloatImage image({pixels.width, pixels.height});
    EXPECT_EQ(pixels.rgba.size(), 4 * image.pixels.size());
    std::memcpy(&image.pixels[0].x, pixels.rgba.data(), pixels.rgba.size() * sizeof(float));
    return image;
}

/// As a caller sees it, who knows only the standard library's type.
std::string failure_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "no error";
}

TEST_F(Library, TakesCamerasAndGivesLayers) {
    Render render(folder.write("wall.toml", "environment = 1\nquad = { name = 'wall', normal = [0, 0, 1], size = 2 }"));
    const Matrix4 pose{1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 4, 0, 0, 0, 1};
    const Viewpoint ahead = Viewpoint::from_opencv({6, 0, 1, 0, 6, 1, 0, 0, 1}, pose, {8, 3});
    EXPECT_EQ(ahead.world_to_camera(), pose);
    render.restart({.viewpoint = ahead, .layers = {"depth", "object", "light_groups"}});
    render.add_samples(2);
    const LayerPixels depth = render.layer("depth");
    EXPECT_EQ(std::tie(depth.width, depth.height, depth.channels), std::tuple(8, 3, 1));
    EXPECT_THAT(std::vector(depth.values.begin(), depth.values.begin() + 4), testing::ElementsAre(4, 4, 4, 0));
    EXPECT_EQ(render.object_names().at(static_cast<size_t>(render.layer("object").values[0])), "wall");
    EXPECT_FLOAT_EQ(render.layer("light:environment").values[0], render.pixels().rgba[0]);
    EXPECT_THAT(failure_of([&] { render.layer("albedo"); }), HasSubstr("has no layer"));

    render.restart(
        {.viewpoint = Viewpoint::from_opencv({6, 0, 2, 0, 6, 1, 0, 0, 1}, pose, {8, 3}), .layers = {"motion"}});
    EXPECT_EQ(render.samples(), 0);
    EXPECT_NEAR(render.layer("motion").values[0], -1, 1e-5);
    EXPECT_THAT(failure_of([] { Viewpoint::look_at({0, 0, 0}, {0, 0, 0}, {8, 8}); }), HasSubstr("no direction"));
}

TEST_F(Library, RendersTheProgramsImageHoweverTheSamplesAreSplit) {
    Render split(scene), whole(scene);
    for (const uint32_t count : {1, 0, 7, 4}) split.add_samples(count);
    whole.add_samples(12);
    EXPECT_EQ(split.samples(), 12);
    EXPECT_EQ(split.pixels().rgba, whole.pixels().rgba);
    EXPECT_LT(relative_difference(image_of(split), render("scene.toml --spp 12")), rounding);
    EXPECT_GT(relative_difference(image_of(split), render("scene.toml --spp 11")), 0.01);
}

TEST_F(Library, EachOptionMeansWhatTheProgramsDoes) {
    folder.write("two.toml", R"(
        camera = [{ eye = [0, 0, 4] }, { eye = [3, 2, 1] }]
        quad = [{ size = 9, position = [0, -1, 0] }]
        sphere = [{}])");
    Render mine(folder / "two.toml", {.device = "cpu",
                                      .resolution = ImageSize{9, 14},
                                      .camera = 1,
                                      .environment = "1,0.5,0.2",
                                      .max_bounces = 1,
                                      .seed = 5});
    mine.add_samples(3);
    const FloatImage theirs =
        render("two.toml --spp 3 --device cpu --resolution 9x14 --camera 1 --env 1,0.5,0.2 --max-bounces 1 --seed 5");
    EXPECT_LT(relative_difference(image_of(mine), theirs), rounding);
}

TEST_F(Library, FramesAModelAndPassesOnItsWarnings) {
    Render mine(folder.write("a.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
                {.resolution = ImageSize{12, 8}});
    EXPECT_THAT(mine.warnings(), testing::Contains(HasSubstr("gone.mtl")));
    mine.add_samples(2);
    EXPECT_LT(relative_difference(image_of(mine), render("a.obj --spp 2 --resolution 12x8")), rounding);
}

TEST_F(Library, TheProgramContinuesWhatItSaves) {
    Render mine(scene);
    mine.add_samples(5);
    mine.save(folder / "mine.exr");
    mine.save(folder / "mine.png");
    succeed("render scene.toml --spp 5 -o theirs.png");
    EXPECT_EQ(read_file(folder / "mine.png"), read_file(folder / "theirs.png"));
    EXPECT_LT(relative_difference(render("--resume mine.exr --spp 12"), render("scene.toml --spp 12")), rounding);
}

TEST_F(Library, StartsBlackAndGrowsQuieter) {
    Render first(scene);
    EXPECT_THAT(first.pixels().rgba, testing::AllOf(testing::SizeIs(24 * 16 * 4), testing::Each(0)));
    EXPECT_FALSE(first.noise_percent());
    first.add_samples(4);
    const double early = first.noise_percent().value();

    Render moved = std::move(first);
    moved.add_samples(60);
    EXPECT_LT(moved.noise_percent().value(), early / 2);
}

TEST_F(Library, RefusesBadRequestsInWords) {
    const auto opening = [&](const RenderOptions& options) { return failure_of([&] { Render(scene, options); }); };
    EXPECT_THAT(failure_of([&] { Render(folder / "gone.toml"); }), HasSubstr("gone.toml"));
    EXPECT_THAT(failure_of([] { Render(""); }), HasSubstr("name is empty"));
    EXPECT_THAT(opening({.device = "abacus"}), HasSubstr("abacus"));
    EXPECT_THAT(opening({.resolution = ImageSize{-4, 3}}), HasSubstr("-4x3 is out of range"));
    EXPECT_THAT(opening({.resolution = ImageSize{32768, 32768}}), HasSubstr("32768x32768 is out of range"));
    EXPECT_THAT(opening({.camera = 1}), HasSubstr("no camera 1 among the scene's 1"));
    EXPECT_THAT(opening({.max_bounces = UINT32_MAX}), HasSubstr("bounce limit 4294967295 is out of range"));
    EXPECT_THAT(opening({.environment = "gone.hdr"}), HasSubstr("no such environment"));
}

TEST_F(Library, ARefusalLosesNothing) {
    write_image(folder / "sky.pfm", FloatImage({2, 1}, glm::vec4(1)));
    Render mine(scene, {.environment = folder / "sky.pfm"});
    EXPECT_THAT(failure_of([&] { mine.save(folder / "a.png"); }), HasSubstr("no samples"));
    mine.add_samples(2);
    EXPECT_THAT(failure_of([&] { mine.add_samples(UINT32_MAX); }), HasSubstr("at most"));
    EXPECT_THAT(failure_of([&] { mine.save(folder / "a.gif"); }), HasSubstr(".png"));
    EXPECT_THAT(failure_of([&] { mine.save(folder / "sky.pfm"); }), HasSubstr("the scene reads this file"));
    EXPECT_EQ(mine.samples(), 2);
    EXPECT_THAT(files(), testing::ElementsAre("scene.toml", "sky.pfm"));
}

TEST_F(Library, HasTheProgramsVersion) {
    EXPECT_EQ(succeed("--version").out, "tintype " + std::string(version()) + "\n");
}

}  // namespace
}  // namespace tintype::test
