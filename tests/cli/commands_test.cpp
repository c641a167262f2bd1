#include <fcntl.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "core/scope_exit.h"
#include "support/program.h"

// What the commands accept, print and exit with.

namespace tintype::test {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* scene_with_warning = R"(sphere = [{ material = { color = "lost.png" } }])";

TEST_F(CommandLine, HelpAndVersionGoToStandardOutput) {
    EXPECT_THAT(run("--version").out, ContainsRegex("^tintype [0-9]+\\.[0-9]+\\.[0-9]+\n$"));
    EXPECT_THAT(run("--help").out,
                AllOf(HasSubstr("view"), HasSubstr("render"), HasSubstr("info"), HasSubstr("doctor")));
    for (const char* arguments : {"render --help", "view -h", "scene.toml --help"}) {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.exit_code, 0) << arguments;
        EXPECT_THAT(outcome.out, HasSubstr("--max-bounces")) << arguments;
    }
}

TEST_F(CommandLine, WrongUsageSaysWhatWasMeant) {
    expect_failure(run("rendr a.toml"), 2, "did you mean render?");
    expect_failure(run("render -o a.png --resolutoin 4x4"), 2, "did you mean --resolution?");
    expect_failure(run("render a.toml"), 2, "add -o");
    expect_failure(run("a.toml -o a.png"), 2, "`tintype render`");
    expect_failure(run("render a.toml b.toml -o a.png"), 2, "\"b.toml\" is one argument too many");
    expect_failure(run("--spp 4 render"), 2, "\"render\" is a command");
    expect_failure(run("info --json=3x"), 2, "json");
    expect_failure(run("doctor now"), 2, "too many");
    expect_failure(run("render a.toml -o a.png b.tiff"), 2, "b.tiff");
    expect_failure(run("render -o a.png --spp"), 2, "--spp");
    expect_failure(run("render -o a.png --eye 1,2,3"), 2, "--target");
    expect_failure(run("render -o a.png --eye 1,2,3 --target 1,2,3"), 2, "same point");
    expect_failure(run("render -o a.png --eye 0,2,0 --target 0,0,0 --up 0,1,0"), 2, "--up");
    expect_failure(run("render -o a.png --eye 1,2,3 --target 0,0,0 --camera 0"), 2, "--camera");
    expect_failure(run("render -o a.exr --layers albedo,normals"), 2, "normal");
    expect_failure(run("render -o a.png --shard 1/2"), 2, "add -o shard-1.exr");
    expect_failure(run("render -o a.exr --shard 1/2 --noise 1"), 2, "--noise cannot stop a shard");
    expect_failure(run("render -o a.exr --shard 1/9 --spp 8"), 2, "8 samples cannot be shared among 9");
    expect_failure(run("render -o a.png --turntable 4 --snapshots"), 2, "give one of them");
    expect_failure(run("render --resume a.exr --animate 24"), 2, "own command again");
    expect_failure(run("render a.exr --resume b.exr"), 2, "tintype merge");
    expect_failure(run("view --turntable 4"), 2, "`tintype render`");
    expect_failure(run("merge -o a.exr"), 2, "needs renders");
    expect_failure(run("merge a.exr b.exr"), 2, "add -o");
    expect_failure(run("merge a.exr b.exr -o c.exr c.png"), 2, "put -o before it");
    expect_failure(run("compare a.exr"), 2, "two images");
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(CommandLine, BadInputExitsWithOneAndWritesNothing) {
    folder.write("ball.toml", ball_scene);
    folder.write("empty.toml", "");
    folder.write("broken.toml", "\n[[sphere]]\nradius = -1\n");
    expect_failure(run("render missing.toml -o a.png --json"), 1, "missing.toml");
    expect_failure(run("render empty.toml -o a.png"), 1, "empty");
    expect_failure(run("info broken.toml"), 1, "broken.toml:3");
    expect_failure(run("render scene.blend -o a.png"), 1, ".gltf");
    expect_failure(run("render ball.toml -o a.png --env lost.hdr"), 1, "lost.hdr");
    expect_failure(run("render ball.toml -o a.png --camera 1"), 1, "no camera \"1\"");
    expect_failure(run("render ball.toml -o a.png --device cuda:999"), 1, "device");
    EXPECT_FALSE(std::filesystem::exists(folder / "a.png"));
}

TEST_F(CommandLine, TheRenderersObjectionsNameTheScene) {
    folder.write("ball.toml", ball_scene);
    folder.write("vast.toml", "sphere = [{ radius = 1e13 }]");
    expect_failure(run("render vast.toml -o a.png"), 1, "vast.toml: the scene is");
    expect_failure(run("render ball.toml -o a.png --eye 9e14,9e14,0 --target 0,0,0"), 1,
                   "ball.toml: the camera has no view");
}

TEST_F(CommandLine, OutputPathsAreCheckedBeforeLoading) {
    expect_failure(run("render missing.toml -o a.png nowhere/b.exr"), 1, "nowhere/b.exr");
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(CommandLine, AnInputIsNeverReplaced) {
    folder.write("ball.toml", ball_scene);
    ASSERT_EQ(run("render ball.toml -o sky.exr").exit_code, 0);
    const std::string before = read_file(folder / "sky.exr");
    expect_failure(run("render ball.toml --env sky.exr -o ./sky.exr"), 1, "would replace it");
    EXPECT_EQ(read_file(folder / "sky.exr"), before);
}

TEST_F(CommandLine, OutputsAndTheSceneComeInAnyOrder) {
    folder.write("ball.toml", ball_scene);
    for (const char* arguments : {"ball.toml -o a.png b.exr", "-o a.png b.exr ball.toml", "-o a.png ball.toml -o b.exr",
                                  "--output=a.png --spp 1 ball.toml -o b.exr", "-o a.png -o b.exr -- ball.toml"}) {
        SCOPED_TRACE(arguments);
        ASSERT_EQ(run(fmt::format("render {}", arguments), "rm -f a.png b.exr").exit_code, 0);
        EXPECT_EQ(read("a.png").size, glm::ivec2(16, 12));
        EXPECT_EQ(read("b.exr").size, glm::ivec2(16, 12));
    }
}

TEST_F(CommandLine, WithNoDisplayTheViewerNamesRender) {
    for (const char* arguments : {"", "view", "--spp 4"}) expect_failure(run(arguments), 1, "tintype render");
}

TEST_F(CommandLine, WithNoSceneTheBuiltInOneIsRendered) {
    const Json report = Json::parse(run("render -o a.exr --resolution 8x8 --spp 1 --json --strict").out);
    EXPECT_EQ(report["scene"], "built-in scene");
    EXPECT_GT(std::ranges::count_if(read("a.exr").pixels, [](glm::vec4 pixel) { return pixel.g > 0; }), 32);
}

TEST_F(CommandLine, RenderReportsInJson) {
    folder.write("boxes.toml", "box = [{}, { position = [2, 0, 0] }]");
    const Outcome outcome = run("render boxes.toml -o a.exr --resolution 20x10 --spp 6 --device cpu --json --quiet");
    EXPECT_EQ(outcome.err, "");
    const Json report = Json::parse(outcome.out);
    EXPECT_EQ(report["device"], "cpu");
    EXPECT_EQ(report["spp"], 6);
    EXPECT_EQ(report["triangles"], 24);
    EXPECT_EQ(report["resolution"], Json({20, 10}));
    EXPECT_GT(report["rays"], 20 * 10 * 6);
    EXPECT_GT(report["load_seconds"], 0);
    EXPECT_NEAR(report["samples_per_second"].get<double>() * report["render_seconds"].get<double>(), 20 * 10 * 6, 1e-6);
    EXPECT_GT(report["noise_percent"].get<double>(), 0);
    EXPECT_EQ(report["rejected_samples"], 0);
    EXPECT_EQ(report["warnings"], Json::array());
    EXPECT_EQ(report["outputs"], Json::array({"a.exr"}));
}

TEST_F(CommandLine, OddNamesStayTextInJsonAndOnTheTerminal) {
    folder.write("caf\xe9 \"\x1b[2J.toml", scene_with_warning);
    for (const char* command : {"render -o a.png --resolution 4x4 --spp 1", "info"}) {
        const Outcome outcome = run(fmt::format("{} --json caf*.toml", command));
        EXPECT_EQ(Json::parse(outcome.out)["scene"], "caf\xef\xbf\xbd \"\x1b[2J.toml");
        EXPECT_THAT(outcome.err + outcome.out, Not(HasSubstr("\x1b")));
    }
    EXPECT_THAT(run("info caf*.toml").out, AllOf(HasSubstr("caf"), Not(HasSubstr("\x1b"))));
}

TEST_F(CommandLine, WarningsSurviveQuietAndFailStrict) {
    folder.write("a.toml", scene_with_warning);
    expect_failure(run("render a.toml -o a.png --strict"), 1, "lost.png");
    EXPECT_FALSE(std::filesystem::exists(folder / "a.png"));
    EXPECT_EQ(run("info a.toml --strict").exit_code, 1);

    const Outcome outcome = run("render a.toml -o a.png --resolution 4x4 --spp 1 --quiet --json");
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_THAT(outcome.err, AllOf(StartsWith("warning: "), HasSubstr("lost.png")));
    EXPECT_THAT(Json::parse(outcome.out)["warnings"].at(0).get<std::string>(), HasSubstr("lost.png"));
}

TEST_F(CommandLine, TheFirstLimitReachedStops) {
    folder.write("ball.toml", ball_scene);
    folder.write("plain.toml", "sphere = [{}]");
    const auto report = [&](const std::string& arguments) {
        return Json::parse(run("render -o a.exr --json " + arguments).out);
    };
    EXPECT_EQ(report("ball.toml")["spp"], 3);
    EXPECT_EQ(report("plain.toml --resolution 2x2")["spp"], 256);
    EXPECT_EQ(report("ball.toml --spp 5 --time 500")["spp"], 5);

    const Json timed = report("ball.toml --time 0.5");
    EXPECT_GT(timed["spp"], 3);
    EXPECT_GE(timed["render_seconds"], 0.5);
}

TEST_F(CommandLine, ATimedRenderEndsOnAWholePass) {
    folder.write("ball.toml", ball_scene);
    const std::string large = "ball.toml --resolution 480x360 --device cpu";  // more than one batch a pass
    const int samples = Json::parse(run("render -o timed.exr --json --time 0.001 " + large).out)["spp"];
    ASSERT_GE(samples, 1);
    EXPECT_TRUE(read("timed.exr").pixels == render(fmt::format("{} --spp {}", large, samples)).pixels);
}

TEST_F(CommandLine, AnInterruptedRenderIsSaved) {
    folder.write("ball.toml", ball_scene);
    std::signal(SIGHUP, SIG_DFL);  // or the program would inherit a nohup
    for (const auto& [signal, exit_code] : {std::pair{SIGINT, 130}, {SIGTERM, 143}, {SIGHUP, 129}}) {
        const std::string name = fmt::format("{}.exr", exit_code);
        const Outcome outcome = interrupt("render ball.toml --time 100 --json -o " + name, signal);
        ASSERT_EQ(outcome.exit_code, exit_code) << outcome.err;
        EXPECT_THAT(outcome.err, HasSubstr("Saved " + name));
        EXPECT_EQ(Json::parse(outcome.out)["interrupted"], true);
        EXPECT_NEAR(read(name).at(0, 0).g, 1, 1e-5);
    }
}

TEST_F(CommandLine, ProgressInALogIsAFewPlainLines) {
    folder.write("ball.toml", ball_scene);
    const Outcome outcome = run("render ball.toml -o a.png --time 3");
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("left\n"), Not(HasSubstr("\r")), Not(HasSubstr("\x1b"))));
    EXPECT_LE(std::ranges::count(outcome.err, '\n'), 6);
}

TEST_F(CommandLine, ProgressOnATerminalIsABar) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    if (terminal < 0) GTEST_SKIP() << "there are no pseudo-terminals";
    const ScopeExit release{[&] { close(terminal); }};
    ASSERT_EQ(unlockpt(terminal), 0);

    folder.write("ball.toml", ball_scene);
    ASSERT_EQ(run(fmt::format("render ball.toml -o a.png --time 1 2>{}", ptsname(terminal))).exit_code, 0);
    std::string shown;
    for (char byte = 0; ::read(terminal, &byte, 1) == 1;) shown += byte;
    EXPECT_THAT(shown, AllOf(ContainsRegex("\r\\[#+ +\\] +[0-9]+%"), EndsWith("Saved a.png\r\n")));
}

TEST_F(CommandLine, InfoCountsInstancesAndListsCameras) {
    folder.write("a.toml", R"(
        camera = [{ name = "front", eye = [0, 0, 9], fov = 30 }, { name = "plan", eye = [0, 9, 1], orthographic = 4 }]
        box = [{ size = 2 }, { size = 2, position = [3, 0, 0] }]
        sphere = [{ position = [0, 2, 0], material = { emission = 5 } }]
    )");
    const Json report = Json::parse(run("info a.toml --json").out);
    EXPECT_EQ(report["triangles"], 24);
    EXPECT_EQ(report["stored_triangles"], 12);
    EXPECT_EQ(report["spheres"], 1);
    EXPECT_EQ(report["emissive_objects"], 1);
    EXPECT_EQ(report["environment"], false);
    EXPECT_EQ(report["bounds"], Json::parse(R"({"min": [-1, -1, -1], "max": [4, 3, 1]})"));
    EXPECT_NEAR(report["cameras"][0]["fov"].get<double>(), 30, 1e-9);
    EXPECT_EQ(report["cameras"][1]["projection"], "orthographic");
    EXPECT_GT(Json::parse(run("info a.toml --json --resolution 4000x4000").out)["memory_bytes"]["total"],
              report["memory_bytes"]["total"]);
    EXPECT_THAT(run("info a.toml").out, AllOf(HasSubstr("24 drawn, 12 stored"), HasSubstr("\"front\": eye 0,0,9")));
}

TEST_F(CommandLine, DoctorTriesTheCpuAndExplainsTheMissingWindow) {
    const Outcome outcome = run("doctor");
    EXPECT_EQ(outcome.exit_code, 0) << outcome.out;
    EXPECT_THAT(outcome.out, AllOf(ContainsRegex("ok +cpu "), HasSubstr("CUDA"), HasSubstr("Denoiser"),
                                   ContainsRegex("no +OpenGL"), HasSubstr("fix: ")));
}

}  // namespace
}  // namespace tintype::test
