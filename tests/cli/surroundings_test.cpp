// What lies around a render: the user's locale, other programs, and files that are not to be trusted.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "checkpoint/file.h"
#include "core/files.h"
#include "core/text.h"
#include "support/locales.h"
#include "support/program.h"

namespace tintype::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using LoadedEnvironment = CommandLineWithScene;

TEST_F(LoadedEnvironment, NoLocaleChangesWhatIsReadOrWritten) {
    const Scratch locales;
    const auto turkish = build_turkish_locale(locales);
    if (!turkish) GTEST_SKIP() << "the package locales is not installed";
    folder.write("PART.OBJ", "v 0 0 0\nv 1.5 0 0\nv 0 1.25 0.5\nf 1 2 3\n");
    const auto results = [&](const std::string& variables) {
        const Outcome outcome =
            run("render PART.OBJ -o a.exr a.pfm a.hdr --resolution 8x8 --spp 1024 --env 0.5,1.5,2 "
                "--fov 30.5 --sampler PHILOX --json",
                "export " + variables);
        EXPECT_THAT(outcome.err, AllOf(HasSubstr("1,024 spp"), testing::ContainsRegex("noise [0-9]\\.[0-9]+%")));
        return fmt::format("{} {} {}", Json::parse(outcome.out)["noise_percent"].get<double>(),
                           read_checkpoint(folder / "a.exr").accumulation.settings.camera.fov_degrees,
                           read_file(folder / "a.pfm") + read_file(folder / "a.hdr"));
    };
    const std::string plain = results("LC_ALL=C");
    EXPECT_EQ(results(shell_quote(turkish->at(0)) + " " + turkish->at(1)), plain);
    EXPECT_EQ(results("LC_ALL=xx_YY.UTF-8"), plain);
}

TEST_F(LoadedEnvironment, AnotherReaderFindsCornersCoverageAndAMillionInTheExr) {
    if (finish(start_command("sh -c 'command -v oiiotool'")).exit_code != 0) {
        GTEST_SKIP() << "oiiotool, of the package openimageio-tools, is not installed";
    }
    folder.write("corners.toml", R"(
        camera = { eye = [0, 0, 1], orthographic = 2 }
        material.red = { type = "matte", color = 0, emission = [1, 0, 0] }
        material.green = { type = "matte", color = 0, emission = [0, 1, 0] }
        material.blue = { type = "matte", color = 0, emission = [0, 0, 1e6] }
        material.white = { type = "matte", color = 0, emission = 1 }
        quad = [{ size = 2, normal = [0, 0, 1], position = [-1, 1, 0], material = "red" },
                { size = 2, normal = [0, 0, 1], position = [1, 1, 0], material = "green" },
                { size = 2, normal = [0, 0, 1], position = [-1, -1, 0], material = "blue" },
                { size = 2, normal = [0, 0, 1], position = [1.5, -1, 0], material = "white" }]
    )");
    succeed("render corners.toml -o a.exr --resolution 2x2 --spp 64 --filter box --transparent");
    ASSERT_EQ(finish(start_command("oiiotool a.exr --ch R,G,B,A -o rgba.exr")).exit_code, 0);
    EXPECT_THAT(finish(start_command("oiiotool --dumpdata rgba.exr")).out,
                AllOf(HasSubstr("(0, 0): 1.000000000 0.000000000 0.000000000 1.000000000"),
                      HasSubstr("(1, 0): 0.000000000 1.000000000 0.000000000 1.000000000"),
                      HasSubstr("(0, 1): 0.000000000 0.000000000 1000000.000000000 1.000000000"),
                      HasSubstr("(1, 1): 0.500000000 0.500000000 0.500000000 0.500000000")));
}

TEST_F(LoadedEnvironment, MoreThanFourBillionSamplesAreResumedMergedAndCompared) {
    constexpr uint32_t held = 1'000'000'000;  // for each of 384 pixels
    for (const uint64_t seed : {0, 1}) {
        const std::string name = fmt::format("{}.exr", seed);
        succeed(fmt::format("render a.toml --spp 4 --seed {} -o {}", seed, name));
        Checkpoint grown = read_checkpoint(folder / name);
        grown.accumulation.samples = held;
        grown.accumulation.held = {.ranges = {{seed, 0, held}}};
        for (kernel::ColorPixel& pixel : grown.accumulation.film.pixels()) {
            pixel = {{pixel.sum[0] * (held / 4.0), pixel.sum[1] * (held / 4.0)}, {held / 2, held / 2}};
        }
        save(folder / name, grown.accumulation, grown.recipe);
    }
    EXPECT_EQ(Json::parse(succeed("merge 0.exr 1.exr -o sum.exr --json").out)["spp"], 2 * held);
    const Outcome resumed = succeed("render --resume sum.exr --spp 2000000003 -o more.exr --json");
    EXPECT_EQ(Json::parse(resumed.out)["spp"], 2 * held + 3);
    EXPECT_THAT(resumed.err, HasSubstr("2,000,000,003 spp, 3 of them new"));

    FloatImage mean = read("0.exr");
    std::ranges::transform(mean.pixels, read("1.exr").pixels, mean.pixels.begin(),
                           [](glm::vec4 a, glm::vec4 b) { return (a + b) / 2.0f; });
    EXPECT_LE(relative_difference(read("more.exr"), mean), same_render);
    EXPECT_NEAR(Json::parse(succeed("compare more.exr sum.exr --json").out)["brightness_ratio"].get<double>(), 1, 1e-5);
    expect_failure(run("merge more.exr 1.exr -o c.exr"), 1, "repeats samples 0 to 999999999");
}

TEST_F(LoadedEnvironment, NoNameInASceneOrARecipeChoosesWhereFilesGo) {
    folder.write("in/a.pbrt", R"(Film "rgb" "string filename" "../chosen.exr" Camera "perspective"
                                 WorldBegin Translate 0 0 3 Shape "sphere")");
    folder.write("in/a.toml", "camera = { name = '../chosen-%d', eye = [0, 0, 4] }\nsphere = [{ name = '/chosen' }]");
    fs::create_directory(folder / "out");
    const std::string small = " --resolution 4x4 --spp 1";
    succeed("render in/a.pbrt -o out/a.exr" + small);
    succeed("render in/a.toml --camera ../chosen-%d --turntable 1 -o out/b.png" + small);
    succeed("render --resume out/a.exr --spp 2");

    std::vector<std::string> names;
    for (const fs::path& file : fs::recursive_directory_iterator(folder.path())) {
        names.push_back(file.lexically_relative(folder.path()).string());
    }
    EXPECT_THAT(names, testing::UnorderedElementsAre("a.toml", "in", "in/a.pbrt", "in/a.toml", "out", "out/a.exr",
                                                     "out/b-0000.png", "out/.b.png.frames"));
}

TEST_F(LoadedEnvironment, ARecipeThatNamesAPipeOrAFolderIsRefused) {
    succeed("render a.toml --spp 1 -o a.exr");
    ASSERT_EQ(mkfifo((folder / "pipe.toml").c_str(), 0600), 0);
    const Checkpoint saved = read_checkpoint(folder / "a.exr");
    const auto resume_with = [&](const SceneSource& source) {
        Recipe recipe = saved.recipe;
        recipe.source = source;
        save(folder / "b.exr", saved.accumulation, recipe);
        return run("render --resume b.exr --spp 2");
    };
    expect_failure(resume_with({.file = folder / "pipe.toml"}), 1, "pipe.toml: ");
    expect_failure(resume_with({.file = folder / "b.exr"}), 1, "b.exr: ");
    expect_failure(resume_with({.file = folder / "a.toml", .environment = folder.path().string()}), 1, "cannot read");
    expect_failure(resume_with({.file = folder / "a.toml", .edits = "base = 'a.toml'"}), 1, "the saved edits");
}

TEST_F(LoadedEnvironment, ALedgerIsNeverWrittenThroughALinkAndOneThatIsDamagedIsReplaced) {
    const auto skipped = [&] {
        return Json::parse(succeed("render a.toml --turntable 3 --spp 1 -o a.png --json").out)["frames"]["skipped"];
    };
    constexpr size_t frame_bytes = 66;  // two lines
    const fs::path ledger = folder / ".a.png.frames";
    fs::create_symlink(folder.write("precious", "not a ledger\n"), ledger);
    EXPECT_EQ(skipped(), 0);
    EXPECT_EQ(read_file(folder / "precious"), "not a ledger\n");
    EXPECT_EQ(fs::file_size(ledger), 3 * frame_bytes);

    fs::resize_file(ledger, 2 * frame_bytes + 9);
    EXPECT_EQ(skipped(), 2);
    EXPECT_EQ(fs::file_size(ledger), 3 * frame_bytes);
    fs::resize_file(ledger, uint64_t{1} << 36);  // a hole, which takes no room
    EXPECT_EQ(skipped(), 0);
}

TEST_F(LoadedEnvironment, NamesFromAFileStayTextInEveryMessage) {
    folder.write("odd.toml", R"(
        camera = { name = "%s%n{}\u001b]0;x\u0007\u009b\nerror: forged", eye = [0, 0, 4] }
        sphere = [{ material = { color = "\u001b[2J\n.png" } }]
    )");
    for (const char* command : {"info odd.toml", "info odd.toml --json", "render odd.toml -o a.png --camera x"}) {
        const Outcome outcome = run(command);
        EXPECT_THAT(outcome.out + outcome.err, AllOf(HasSubstr("%s%n{}"), Not(HasSubstr("\x1b")),
                                                     Not(HasSubstr("\x9b")), Not(HasSubstr("\nerror: forged"))));
    }
}

TEST_F(LoadedEnvironment, AFloodOfWarningsIsCutShortExceptByInfo) {
    std::string text;
    for (int i = 0; i < 150; ++i) text += fmt::format("[[sphere]]\nmaterial = {{ color = 'lost-{}.png' }}\n", i);
    folder.write("many.toml", text);
    const Outcome outcome = run("render many.toml -o a.png --strict");
    expect_failure(outcome, 1, "it has 150 warnings");
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("and 50 more"), Not(HasSubstr("lost-149"))));
    EXPECT_THAT(succeed("info many.toml").out, HasSubstr("lost-149"));
}

TEST_F(LoadedEnvironment, InfoSaysWhatRenderWouldRefuse) {
    folder.write("vast.toml", "sphere = [{ radius = 1e13 }]");
    EXPECT_THAT(succeed("info vast.toml").out, HasSubstr("it cannot be rendered: the scene is 3.46e+13 units across"));
}

}  // namespace
}  // namespace tintype::test
