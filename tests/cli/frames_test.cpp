#include <fmt/core.h>
#include <gmock/gmock.h>

#include <array>
#include <csignal>
#include <nlohmann/json.hpp>

#include "checkpoint/file.h"
#include "core/files.h"
#include "support/program.h"

// Snapshots, turntables and animations.

namespace tintype::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class Frames : public CommandLineWithScene {
protected:
    /// How many frames it rendered, and how many it skipped.
    std::pair<int, int> counts(const std::string& arguments) const {
        const Json frames = Json::parse(succeed("render --json " + arguments).out)["frames"];
        return {frames["rendered"], frames["skipped"]};
    }

    /// A triangle that slides two units to the right in one second.
    void write_animation() const {
        constexpr std::array<float, 17> numbers{0, 0, 0, 1, 0, 0, 0, 1, 0, /* times */ 0, 1, /* places */ 0,
                                                0, 0, 2, 0, 0};
        folder.write("slide.bin", {reinterpret_cast<const char*>(numbers.data()), sizeof numbers});
        folder.write("slide.gltf", R"({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "buffers": [{"uri": "slide.bin", "byteLength": 68}], "bufferViews": [{"buffer": 0, "byteLength": 68}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR",
                 "min": [0], "max": [1]},
                {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
            "animations": [{"samplers": [{"input": 1, "output": 2}],
                            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})");
    }
};

TEST_F(Frames, SnapshotsAreTheRenderAtEachPowerOfTwo) {
    succeed("render a.toml --spp 6 --snapshots -o a.exr");
    EXPECT_THAT(files(), ElementsAre("a-00001spp.exr", "a-00002spp.exr", "a-00004spp.exr", "a.exr", "a.toml"));
    succeed("render --resume a.exr --spp 16 --snapshots");
    for (const int samples : {1, 2, 4, 8, 16}) {
        const FloatImage direct = render(fmt::format("a.toml --spp {}", samples));
        EXPECT_LE(relative_difference(read(fmt::format("a-{:05}spp.exr", samples)), direct), same_render) << samples;
    }
}

TEST_F(Frames, ATurntableGoesOnceAroundTheTarget) {
    succeed("render a.toml --eye 0,3,4 --target 0,0,0 --turntable 4 -o t_##.exr");
    const std::array<glm::dvec3, 4> eyes{{{0, 3, 4}, {4, 3, 0}, {0, 3, -4}, {-4, 3, 0}}};
    for (size_t i = 0; i < eyes.size(); ++i) {
        const Camera camera = read_checkpoint(folder / fmt::format("t_{:02}.exr", i)).accumulation.settings.camera;
        EXPECT_LT(glm::distance(camera.eye, eyes[i]), 1e-9) << i;
    }
    EXPECT_LE(relative_difference(read("t_00.exr"), render("a.toml")), same_render);
    EXPECT_GT(relative_difference(read("t_02.exr"), read("t_00.exr")), 0.5);
}

TEST_F(Frames, AFramedTurntableKeepsALongSubjectInView) {
    folder.write("plank.toml", "box = [{ size = [1, 1, 12] }]");
    succeed("render plank.toml --turntable 8 --transparent --filter box --spp 2 --resolution 32x32 -o t.exr");
    for (int frame = 0; frame < 8; ++frame) {
        const FloatImage image = read(fmt::format("t-{:04}.exr", frame));
        float on_the_sides = 0;
        for (int y = 0; y < 32; ++y) on_the_sides += image.at(0, y).a * image.at(31, y).a;
        EXPECT_EQ(on_the_sides, 0) << frame;
        EXPECT_EQ(image.at(16, 16).a, 1) << frame;
    }
}

TEST_F(Frames, ARerunSkipsOnlyItsOwnFinishedFrames) {
    for (const std::string format : {"png", "exr"}) {
        SCOPED_TRACE(format);
        folder.write("a.toml", noisy_scene);
        const std::string command = "a.toml --turntable 3 -o t." + format, second = "t-0001." + format;
        EXPECT_EQ(counts(command), std::pair(3, 0));
        const auto written = fs::last_write_time(folder / second);
        const FloatImage right = read(second);
        EXPECT_EQ(counts(command), std::pair(0, 3));
        EXPECT_EQ(fs::last_write_time(folder / second), written);

        fs::remove(folder / second);
        EXPECT_EQ(counts(command), std::pair(1, 2));
        succeed("render a.toml -o " + second);
        EXPECT_THAT(succeed("render " + command).err, HasSubstr(second + ": this file"));
        folder.write(second, "damaged");
        EXPECT_EQ(counts(command), std::pair(1, 2));
        EXPECT_EQ(relative_difference(read(second), right), 0);

        for (const char* change : {" --seed 1", " --exposure 1", " --spp 13", " --env sky", " --fov 30"}) {
            succeed("render " + command);
            EXPECT_EQ(counts(command + change), std::pair(3, 0)) << change;
        }
        succeed("render " + command);
        folder.write("a.toml", std::string(noisy_scene) + "box = [{}]");
        EXPECT_EQ(counts(command), std::pair(3, 0));
    }
}

TEST_F(Frames, MoreSamplesContinueTheFramesOfAnExrSequence) {
    succeed("render a.toml --turntable 2 --spp 5 -o t.exr");
    const Json report = Json::parse(succeed("render a.toml --turntable 2 --spp 8 -o t.exr --json").out);
    EXPECT_NEAR(report["samples_per_second"].get<double>() * report["render_seconds"].get<double>(), 2 * 3 * 24 * 16,
                1e-3);
    succeed("render a.toml --turntable 2 --spp 8 -o direct.exr");
    EXPECT_LE(relative_difference(read("t-0001.exr"), read("direct-0001.exr")), same_render);
}

TEST_F(Frames, AnInterruptedFrameIsContinued) {
    const int process = start("render a.toml --turntable 1 --spp 1000000000 --checkpoint 0.05 -o 'my t.png'");
    const std::string checkpoint = "my t-0000.checkpoint.exr";
    wait_until([&] { return exists(checkpoint); });
    kill(process, SIGTERM);
    const Outcome outcome = finish(process);
    ASSERT_EQ(outcome.exit_code, 143) << outcome.err;
    EXPECT_THAT(files(), ElementsAre("a.toml", checkpoint));

    const uint32_t samples = read_checkpoint(folder / checkpoint).accumulation.samples + 1;
    const Json report =
        Json::parse(finish(start_command(fmt::format("{} --spp {} --json", printed_command(outcome), samples))).out);
    EXPECT_EQ(report["spp"], samples);
    EXPECT_LE(report["samples_per_second"].get<double>() * report["render_seconds"].get<double>(), 24 * 16 + 1);
    EXPECT_THAT(files(), ElementsAre(".my t.png.frames", "a.toml", "my t-0000.png"));
}

TEST_F(Frames, LeftOversOfALongerSequenceAreNamed) {
    succeed("render a.toml --turntable 3 -o t.png");
    EXPECT_THAT(succeed("render a.toml --turntable 2 -o t.png").err, HasSubstr("t-0002.png: this frame is left over"));
}

TEST_F(Frames, ABlankFrameIsNamedAndDoesNotHideTheOthersNoise) {
    folder.write("b.toml", std::string(noisy_scene) + "box = [{ position = [0, 3, -4] }]");
    const Outcome outcome = succeed("render b.toml --eye 0,3,4 --target 0,0,0 --turntable 2 --json -o t.png");
    EXPECT_THAT(outcome.err, HasSubstr("t-0001.png: this frame, and perhaps others, seems to be blank"));
    EXPECT_GT(Json::parse(outcome.out)["noise_percent"], 1);
}

TEST_F(Frames, NoFrameReplacesAFileOfTheScene) {
    succeed("render a.toml -o sky-0001.exr sky-00002spp.exr");
    expect_failure(run("render a.toml --env sky-0001.exr --turntable 2 -o sky.exr"), 1, "would replace it");
    expect_failure(run("render a.toml --env sky-00002spp.exr --snapshots -o sky.exr"), 1, "would replace it");
}

TEST_F(Frames, AnAnimationIsPosedForEachFrameBeforeASteadyCamera) {
    write_animation();
    const std::string command = "slide.gltf --animate 4 --resolution 32x16 --spp 4 --transparent -o f%02d.exr";
    EXPECT_EQ(counts(command), std::pair(4, 0));
    const Camera camera = read_checkpoint(folder / "f00.exr").accumulation.settings.camera;
    double last_centre = 0;
    for (int frame = 0; frame < 4; ++frame) {
        const Checkpoint saved = read_checkpoint(folder / fmt::format("f{:02}.exr", frame));
        EXPECT_EQ(saved.recipe.source.import.frame_time, frame / 4.0);
        EXPECT_EQ(saved.accumulation.settings.camera, camera);
        const FloatImage image = average(saved.accumulation);
        double cover = 0, moment = 0;
        for (size_t i = 0; i < image.pixels.size(); ++i) {
            cover += image.pixels[i].a;
            moment += image.pixels[i].a * static_cast<double>(i % 32);
        }
        EXPECT_GT(moment / cover, last_centre + 1) << frame;
        last_centre = moment / cover;
    }
    EXPECT_EQ(counts(command), std::pair(0, 4));
    EXPECT_EQ(counts(command + " --frame-time 0.5"), std::pair(2, 0));
    succeed("render --resume f01.exr --spp 5");
}

TEST_F(Frames, AnimatingNeedsAnAnimation) {
    write_animation();
    expect_failure(run("render a.toml --animate 24 -o f.png"), 1, "no animation");
    expect_failure(run("render slide.gltf --animate 24 --frame-time 3 -o f.png"), 1, "ends at 1 s");
}

}  // namespace
}  // namespace tintype::test
