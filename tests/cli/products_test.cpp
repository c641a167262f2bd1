#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/platform/process.h"
#include "image/read_image.h"
#include "support/program.h"

// A product on a stage, as pictures and as videos.

namespace tintype::test {
namespace {

using Json = nlohmann::json;

class Products : public CommandLine {
protected:
    Products() {
        folder.write("a.toml", R"(
            environment = "softbox"
            camera = { eye = [0, 2, 7] }
            render = { resolution = [32, 24], samples = 4 }
            box = { name = "bar", size = [3, 1, 1], position = [0.5, 0, 0], material = { color = [0.8, 0.1, 0.1] } })");
    }

    template <class Picture>
    Picture saved(const std::string& arguments) const {
        succeed("render " + arguments + " -o saved.png");
        return std::get<Picture>(read_image(folder / "saved.png"));
    }
};

TEST_F(Products, AStageIsTheSameFromOptionsTomlAndASavedRender) {
    const std::string options = "--floor gloss --floor-color 0.2,0.3,0.4 --floor-height -1 --backdrop '#336699'";
    folder.write("b.toml", R"(base = "a.toml"
        render = { floor = "gloss", floor_color = [0.2, 0.3, 0.4], floor_height = -1, backdrop = "#336699" })");
    const FloatImage direct = render("a.toml " + options);
    EXPECT_GT(relative_difference(direct, render("a.toml")), 0.5);
    EXPECT_LE(relative_difference(direct, render("b.toml")), same_render);

    succeed("render a.toml --spp 2 -o half.exr " + options);
    succeed("render --resume half.exr --spp 4");
    EXPECT_LE(relative_difference(direct, read("half.exr")), same_render);
    expect_failure(run("render --resume half.exr --spp 8 --floor matte"), 1, "floor");
}

TEST_F(Products, ABackdropKeepsItsColourInAPngAndWhenDevelopedLater) {
    const auto picture = saved<ByteImage>("a.toml --floor shadow --backdrop '#336699' --exposure 2 -o a.exr");
    EXPECT_EQ(picture.pixels[0], glm::u8vec4(0x33, 0x66, 0x99, 255));
    succeed("render --resume a.exr -o later.png");
    EXPECT_EQ(std::get<ByteImage>(read_image(folder / "later.png")).pixels, picture.pixels);
    EXPECT_EQ(Json::parse(succeed("compare --json saved.png a.exr").out)["flip"], 0);
}

TEST_F(Products, ARenderWithAFloorIsNotResumedWithAnotherWayUp) {
    const auto write_scene = [&](const char* up) {
        folder.write("b.toml", fmt::format(R"(sphere = {{}}
            environment = 1
            render = {{ resolution = [8, 6] }}
            camera = [{{ eye = [5, 0, 0], up = {} }}, {{ eye = [5, 2, 2] }}])",
                                           up));
    };
    write_scene("[0, 1, 0]");
    succeed("render b.toml --camera 1 --spp 2 -o bare.exr");
    succeed("render b.toml --camera 1 --spp 2 --floor matte -o floored.exr");
    write_scene("[0, 0, 1]");
    succeed("render --resume bare.exr --spp 4");
    expect_failure(run("render --resume floored.exr --spp 4"), 1, "up axis");
}

TEST_F(Products, MistakesAreNamed) {
    expect_failure(run("render a.toml --floor shiny -o a.png"), 2, "gloss");
    expect_failure(run("render a.toml --backdrop '#12' -o a.png"), 2, "#rrggbb");
    expect_failure(run("render a.toml --backdrop 255,255,255 -o a.png"), 2, "from 0 to 1");
    expect_failure(run("render a.toml --default-material goold -o a.png"), 2, "gold");
    expect_failure(run("render a.toml --spin -o a.png"), 2, "--turntable");
    expect_failure(run("render a.toml -o a.mp4"), 2, "--turntable");
    expect_failure(run("render a.toml --orbit 4 -o a.mp4"), 2, "poses");

    folder.write("b.toml", "base = 'a.toml'\nmaterial.paint = { color = 0.1 }\nsphere = { material = 'paint' }");
    folder.write("c.toml", "base = 'b.toml'\nmaterial.paint = { color = 0.9 }\nbox = { material = 'paint' }");
    expect_failure(run("render c.toml -o a.png"), 1, "another material named \"paint\"");
}

TEST_F(Products, DitherKeepsTheLevelsThatEightBitsRoundAway) {
    // The quad is so evenly lit that it spans only a few levels.
    folder.write("ramp.toml", R"(environment = 0
        camera = { eye = [0, 1, 0], up = [0, 0, -1], orthographic = 1 }
        render = { resolution = [256, 256], samples = 1, tonemap = "srgb" }
        light = { type = "point", position = [-1, 9, 0], strength = 100 }
        quad = { size = 9, material = { type = "matte", color = 0.5 } })");
    const auto deep = saved<WordImage>("ramp.toml --bit-depth 16");
    const auto worst_column = [&](const ByteImage& picture) {
        std::vector<double> errors(256);
        for (size_t i = 0; i < deep.pixels.size(); ++i)
            errors[i % 256] += (picture.pixels[i].g - deep.pixels[i].g / 257.0) / 256;
        return std::max(-std::ranges::min(errors), std::ranges::max(errors));
    };
    EXPECT_GT(worst_column(saved<ByteImage>("ramp.toml --dither off")), 0.3);
    EXPECT_LT(worst_column(saved<ByteImage>("ramp.toml")), 0.12);
}

TEST_F(Products, SpinningTheSubjectLeavesTheLightWhereItIs) {
    succeed("render a.toml --turntable 4 --spin -o spun_#.exr");
    succeed("render a.toml --turntable 4 -o circled_#.exr");
    EXPECT_LE(relative_difference(read("spun_0.exr"), read("circled_0.exr")), same_render);
    EXPECT_EQ(read("spun_1.exr").pixels[0], read("spun_0.exr").pixels[0]);
    EXPECT_GT(relative_difference(read("circled_1.exr"), read("spun_1.exr")), 0.1);
    EXPECT_GT(relative_difference(read("spun_1.exr"), read("spun_0.exr")), 0.5);

    succeed("render a.toml --turntable 4 --spin --spp 6 -o longer_#.exr");
    succeed("render --resume spun_1.exr --spp 6");
    EXPECT_LE(relative_difference(read("spun_1.exr"), read("longer_1.exr")), same_render);
}

TEST_F(Products, AVideoWithoutFfmpegSaysHowToGetItBeforeRendering) {
    expect_failure(run("render a.toml --turntable 4 -o a.mp4", "PATH=/nowhere"), 1, "apt install ffmpeg");
    EXPECT_THAT(files(), testing::ElementsAre("a.toml"));
}

TEST_F(Products, AVideoHasEveryFrameInItsColours) {
    if (!run_program({"ffprobe", "-version"})) GTEST_SKIP() << "ffmpeg is not installed";
    for (const std::string name : {"50% a:b.mp4", "-a.webm"}) {
        succeed(fmt::format("render a.toml --turntable 5 --fps 10 --resolution 65x49 --backdrop '#336699' -o './{}'",
                            name));
        const std::string video = "file:" + (folder / name).string();
        EXPECT_EQ(run_program({"ffprobe", "-v", "error", "-count_frames", "-of", "csv=p=0", "-show_entries",
                               "stream=width,height,r_frame_rate,nb_read_frames", video})
                      ->output,
                  "64,48,10/1,5\n");
        run_program({"ffmpeg", "-y", "-i", video, "-frames:v", "1", (folder / "first.png").string()});
        const glm::vec3 corner(std::get<ByteImage>(read_image(folder / "first.png")).pixels[0]);
        EXPECT_LT(glm::distance(corner, glm::vec3(0x33, 0x66, 0x99)), 5) << name;
    }
}

}  // namespace
}  // namespace tintype::test
