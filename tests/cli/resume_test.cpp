#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <random>

#include "checkpoint/file.h"
#include "core/files.h"
#include "core/text.h"
#include "image/write_image.h"
#include "support/program.h"

// Resuming, and every way in which a render can be cut short.

namespace tintype::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* endless = "--spp 1000000000";

class Resume : public CommandLineWithScene {
protected:
    uint32_t samples_in(const std::string& name) const { return read_checkpoint(folder / name).accumulation.samples; }

    /// Takes the file two samples further, and compares that with a render in one go.
    void expect_resumes_truly(const std::string& name, const std::string& options = "") const {
        const uint32_t samples = samples_in(name) + 2;
        const FloatImage resumed = render(fmt::format("--resume {} --spp {}", shell_quote(name), samples));
        EXPECT_LE(relative_difference(resumed, render(fmt::format("a.toml --spp {} {}", samples, options))),
                  same_render);
    }
};

TEST_F(Resume, EqualsTheUninterruptedRenderAndNeedsNothingElse) {
    for (const std::string options :
         {"", "--sampler philox --seed 7 --filter box --max-bounces 2 --transparent",
          "--eye 3,2,1 --target 0,0,0 --fov 50 --aperture 0.3 --env 1,0,1 --resolution 9x7"}) {
        SCOPED_TRACE(options);
        succeed("render a.toml --spp 7 -o a.exr " + options);
        const Json report = Json::parse(succeed("render --resume a.exr --spp 20 -o b.exr --json").out);
        EXPECT_EQ(report["spp"], 20);
        EXPECT_EQ(report["resumed_spp"], 7);
        EXPECT_EQ(samples_in("a.exr"), 7);

        const FloatImage whole = render("a.toml --spp 20 " + options);
        EXPECT_LE(relative_difference(read("b.exr"), whole), same_render);
        EXPECT_GT(relative_difference(read("a.exr"), whole), 0.01);
        EXPECT_LE(relative_difference(render("a.toml --resume a.exr --spp 20 " + options), whole), same_render);
    }
}

TEST_F(Resume, WithNoOutputContinuesInPlaceAndNeverDropsSamples) {
    succeed("render a.toml --spp 4 -o a.exr");
    succeed("render a.exr --spp 9");
    EXPECT_EQ(samples_in("a.exr"), 9);
    EXPECT_THAT(succeed("render --resume a.exr --spp 2").err, HasSubstr("at its target already"));
    EXPECT_EQ(samples_in("a.exr"), 9);
    EXPECT_EQ(Json::parse(succeed("info a.exr --json").out)["saved_spp"], 9);
}

TEST_F(Resume, KeepsTheLookUnlessItIsChanged) {
    succeed("render a.toml --exposure 1 --tonemap aces -o a.exr a.png");
    succeed("render --resume a.exr -o same.png");
    succeed("render --resume a.exr --exposure -1 -o darker.png");
    EXPECT_EQ(relative_difference(read("same.png"), read("a.png")), 0);
    EXPECT_LT(read("darker.png").at(1, 14).g, read("a.png").at(1, 14).g);
}

TEST_F(Resume, AConflictingOptionIsNamed) {
    succeed("render a.toml -o a.exr");
    const std::string before = read_file(folder / "a.exr");
    for (const std::string option :
         {"--seed 1", "--sampler philox", "--filter box", "--max-bounces 3", "--resolution 8x8", "--transparent",
          "--repair-normals off", "--adaptive", "--env sky", "--fov 20", "--aperture 0.5", "--eye 1,1,1 --target 0,0,0",
          "--shard 0/2"}) {
        SCOPED_TRACE(option);
        expect_failure(run("render --resume a.exr --spp 99 -o a.exr " + option), 1, option.substr(0, option.find(' ')));
    }
    EXPECT_EQ(read_file(folder / "a.exr"), before);
}

TEST_F(Resume, AChangedSceneOrEnvironmentIsNamed) {
    write_image(folder / "sky.pfm", FloatImage({4, 2}, glm::vec4(1)));
    succeed("render a.toml --env sky.pfm -o a.exr");
    write_image(folder / "sky.pfm", FloatImage({4, 2}, glm::vec4(2)));
    expect_failure(run("render --resume a.exr --spp 99"), 1, "sky.pfm");
    fs::remove(folder / "sky.pfm");
    expect_failure(run("render --resume a.exr --spp 99"), 1, "give --env");

    succeed("render a.toml -o a.exr");
    folder.write("a.toml", ball_scene);
    expect_failure(run("render --resume a.exr --spp 99"), 1, "a.toml");
}

TEST_F(Resume, FollowsAFolderThatHasMovedOrIsToldWhereTheSceneIs) {
    folder.write("old/b.toml", noisy_scene);
    succeed("render old/b.toml -o old/b.exr");
    fs::rename(folder / "old", folder / "new");
    succeed("render --resume new/b.exr --spp 13");

    fs::remove(folder / "new/b.toml");
    expect_failure(run("render --resume new/b.exr --spp 14"), 1, "b.toml, which is not there");
    succeed("render a.toml --resume new/b.exr --spp 14");
    expect_resumes_truly("new/b.exr");
}

TEST_F(Resume, RefusesWhatIsNotASavedRender) {
    write_image(folder / "picture.exr", FloatImage({4, 4}, glm::vec4(1)));
    succeed("render a.toml -o a.exr a.png");
    const std::string whole = read_file(folder / "a.exr");
    folder.write("cut.exr", whole.substr(0, whole.size() - 100));
    for (const std::string name : {"picture.exr", "a.png", "cut.exr", "lost.exr"}) {
        expect_failure(run("render -o b.exr --resume " + name), 1, name);
    }
    EXPECT_FALSE(exists("b.exr"));
}

TEST_F(Resume, ThePrintedCommandContinuesWhateverTheNames) {
    const std::string stem = "-it's $HOME; \"a\" b";
    const std::string outputs = shell_quote("./" + stem + ".png");
    const Outcome outcome = interrupt(fmt::format("render a.toml {} --json -o {}", endless, outputs), SIGINT);
    ASSERT_EQ(outcome.exit_code, 130) << outcome.err;
    const std::string command = printed_command(outcome), checkpoint = stem + ".checkpoint.exr";
    const Json report = Json::parse(outcome.out);
    EXPECT_EQ(report["resume_command"], command);
    EXPECT_EQ(report["spp"], samples_in(checkpoint));
    EXPECT_EQ(read_checkpoint(folder / checkpoint).recipe.target.samples, 1'000'000'000);

    const uint32_t samples = samples_in(checkpoint) + 2;
    const Outcome resumed = finish(start_command(fmt::format("{} --spp {}", command, samples)));
    ASSERT_EQ(resumed.exit_code, 0) << resumed.err;
    EXPECT_THAT(files(), ElementsAre(checkpoint, stem + ".png", "a.toml"));
    EXPECT_EQ(samples_in(checkpoint), samples);
    expect_resumes_truly("./" + checkpoint);
}

TEST_F(Resume, ATimedRenderGetsTheRestOfItsTime) {
    const Outcome outcome = interrupt("render a.toml --time 1000 -o a.exr", SIGTERM);
    ASSERT_EQ(outcome.exit_code, 143) << outcome.err;
    Checkpoint saved = read_checkpoint(folder / "a.exr");
    EXPECT_EQ(saved.recipe.target.seconds, 1000);
    EXPECT_GT(saved.recipe.seconds, 0.05);

    saved.recipe.seconds = 999.9;
    save(folder / "a.exr", saved.accumulation, saved.recipe);
    EXPECT_LT(Json::parse(succeed("render --resume a.exr --json").out)["render_seconds"], 100);
    EXPECT_GE(read_checkpoint(folder / "a.exr").recipe.seconds, 1000);
    EXPECT_GE(Json::parse(succeed("render --resume a.exr --time 0.1 --json").out)["render_seconds"], 0.099);
}

TEST_F(Resume, StartingAgainWithoutItIsPointedOut) {
    succeed("render a.toml --spp 1 -o first.exr");
    for (const std::string start : {"a.toml --spp 1000000000", "a.toml --time 900", "first.exr --noise 1e-9"}) {
        SCOPED_TRACE(start);
        fs::remove(folder / "a.checkpoint.exr");
        const std::string command = "render " + start + " -o a.png";
        EXPECT_THAT(interrupt(command, SIGINT).err, Not(HasSubstr("warning")));
        const uint32_t held = samples_in("a.checkpoint.exr");
        EXPECT_THAT(succeed(command + " --spp 1 --checkpoint off").err, HasSubstr("use --resume a.checkpoint.exr"));
        EXPECT_EQ(samples_in("a.checkpoint.exr"), held);
    }
    const uint32_t more = samples_in("a.checkpoint.exr") + 1;
    succeed(fmt::format("render a.toml --spp {} -o a.png", more));
    EXPECT_EQ(samples_in("a.checkpoint.exr"), more);
}

TEST_F(Resume, ASavedRenderAfterTheOutputsIsNotReplacedByTheBuiltInScene) {
    succeed("render a.toml -o a.exr");
    expect_failure(run("render --spp 1 --resolution 2x2 -o a.png a.exr"), 1, "put --resume before it");
    EXPECT_EQ(samples_in("a.exr"), 12);
}

TEST_F(Resume, LayersAreAddedAndOnlyNoneDropsThem) {
    succeed("render a.toml --layers variance -o a.exr");
    succeed("render --resume a.exr --layers albedo");
    EXPECT_THAT(read_checkpoint(folder / "a.exr").recipe.layers, ElementsAre(FilmLayer::albedo, FilmLayer::variance));
    succeed("render --resume a.exr --layers none");
    EXPECT_THAT(read_checkpoint(folder / "a.exr").recipe.layers, ElementsAre());
}

TEST_F(Resume, ASecondSignalExitsAtOnce) {
    // Standard output is a pipe that is full, so the program cannot end by itself: it will wait to print its JSON.
    ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
    const int process = start(fmt::format("render a.toml {} --checkpoint 0.1 --json -o a.exr >&3", endless),
                              "exec 3<>pipe && { dd if=/dev/zero of=pipe oflag=nonblock 2>/dev/null || true; }");
    wait_for_words("Saving checkpoints");
    kill(process, SIGTERM);
    wait_for_words("To continue");
    wait_until([&] {  // one that follows the first closely counts as the same request
        siginfo_t ended{};
        kill(process, SIGINT);
        return waitid(P_PID, process, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == process;
    });
    EXPECT_EQ(finish(process).exit_code, 130);
    expect_resumes_truly("a.exr");
}

TEST_F(Resume, AShortRenderToAPngLeavesNothingElse) {
    succeed("render a.toml -o a.png");
    EXPECT_THAT(files(), ElementsAre("a.png", "a.toml"));
}

// Checkpoints follow one another as fast as they can, so that many of the kills fall in the middle of one.
TEST_F(Resume, EveryFileLeftByAHundredKillsOpensAndResumes) {
    constexpr int kills = 100, kills_in_a_row = 5;
    const std::string size = "--resolution 160x120 --device cpu";
    std::mt19937 random(5);
    uint32_t held = 0;
    int opened = 0;
    for (int trial = 0; trial < kills; ++trial) {
        SCOPED_TRACE(trial);
        if (trial % kills_in_a_row == 0) {
            fs::remove_all(folder / "out");
            fs::create_directory(folder / "out");
            held = 0;
        }
        const std::string from = exists("out/a.exr") ? "--resume out/a.exr" : "a.toml";
        const int process = start(fmt::format("render {} {} {} --checkpoint 0.001 -o out/a.exr", from, size, endless));
        wait_for_words("Rendering");
        if (trial % kills_in_a_row == 1) wait_until([&] { return exists("out/a.exr"); });
        wait_until([polls = random() % 20]() mutable { return polls-- == 0; });  // any moment will do
        kill(process, SIGKILL);
        ASSERT_EQ(finish(process).exit_code, -SIGKILL);

        for (const fs::path& file : fs::directory_iterator(folder / "out")) {
            const std::string name = "out/" + file.filename().string();
            const uint32_t samples = samples_in(name);
            succeed(fmt::format("render --resume {} --spp {} --device cpu -o next.pfm", name, samples + 1));
            ++opened;
        }
        if (!exists("out/a.exr")) continue;
        EXPECT_GE(samples_in("out/a.exr"), held);
        held = samples_in("out/a.exr");
    }
    EXPECT_GE(opened, kills - kills / kills_in_a_row);
    succeed(fmt::format("render --resume out/a.exr --spp {} --device cpu", held + 2));
    EXPECT_LE(relative_difference(read("out/a.exr"), render(fmt::format("a.toml {} --spp {}", size, held + 2))),
              same_render);
}

constexpr const char* small_disk = "mkdir -p spare && export TMPDIR=$PWD/spare && ulimit -f 8";

TEST_F(Resume, AFullDiskKeepsThePreviousFileAndSaysSo) {
    succeed("render a.toml -o a.exr");
    const std::string before = read_file(folder / "a.exr");
    const Outcome outcome = run("render --resume a.exr --spp 20 -o a.exr a.png", small_disk);
    expect_failure(outcome, 1, "previous file is kept");
    EXPECT_EQ(read_file(folder / "a.exr"), before);
    EXPECT_THAT(files(), ElementsAre("a.exr", "a.png", "a.toml", "spare"));
    EXPECT_THAT(printed_command(outcome), HasSubstr("--resume a.exr --spp 20"));
}

TEST_F(Resume, AFailedCheckpointIsOneWarningAndTheRenderGoesOn) {
    const int process = start(fmt::format("render a.toml {} --checkpoint 0.01 -o a.png", endless), small_disk);
    wait_for_words("the render goes on");
    kill(process, SIGINT);
    const Outcome outcome = finish(process);
    expect_failure(outcome, 1, "a.checkpoint.exr");
    EXPECT_EQ(outcome.err.find("warning"), outcome.err.rfind("warning"));
    EXPECT_THAT(files(), ElementsAre("a.png", "a.toml", "spare"));
}

TEST_F(Resume, SamplesThatCannotBeSavedGoToTheTemporaryFolder) {
    fs::create_directory(folder / "out");
    const int process = start(fmt::format("render a.toml {} --checkpoint 0.1 -o out/a.exr", endless),
                              "mkdir spare && export TMPDIR=$PWD/spare");
    wait_for_words("Saving checkpoints");
    fs::rename(folder / "out", folder / "gone");
    kill(process, SIGINT);
    const Outcome outcome = finish(process);
    expect_failure(outcome, 1, "out/a.exr");

    const std::string rescued = fmt::format("spare/tintype-{}-a.exr", process);
    EXPECT_THAT(printed_command(outcome), AllOf(HasSubstr(rescued), HasSubstr("-o out/a.exr")));
    expect_resumes_truly(rescued);
}

}  // namespace
}  // namespace tintype::test
