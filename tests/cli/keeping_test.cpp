#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <latch>
#include <thread>

#include "checkpoint/file.h"
#include "core/files.h"
#include "support/program.h"

// No slip of a hand, and no signal, loses a long render; and saving leaves a file as private as it was.

namespace tintype::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Keeping : public CommandLineWithScene {
protected:
    /// Renders to `name`, which then claims to have taken that long. Returns its bytes.
    std::string render_for(double seconds, const std::string& name, const std::string& options = "--spp 8") const {
        succeed(fmt::format("render a.toml --overwrite {} -o {}", options, name));
        Checkpoint saved = read_checkpoint(folder / name);
        saved.recipe.seconds = seconds;
        save(folder / name, saved.accumulation, saved.recipe);
        return read_file(folder / name);
    }

    fs::perms mode_of(const std::string& name) const { return fs::status(folder / name).permissions(); }
};

TEST_F(Keeping, EveryCommandMovesALongRenderAsideUnlessToldToOverwrite) {
    succeed("render a.toml --spp 20 --seed 5 -o other.exr");
    folder.write("b.toml", std::string(noisy_scene) + "box = [{}]");
    for (const std::string command :
         {"render a.toml --spp 2", "render --resolution 8x8 --spp 1", "render a.toml --spp 9 --seed 1",
          "render a.toml --spp 9 --max-bounces 1", "render b.toml --spp 9", "render --resume other.exr",
          "merge other.exr", "compare other.exr other.exr"}) {
        SCOPED_TRACE(command);
        const std::string bytes = render_for(7200, "a.exr");
        EXPECT_THAT(succeed(command + " -q --strict -o a.exr").err,
                    AllOf(HasSubstr("a.exr held 2 h 00 min"), HasSubstr("kept as a.kept-1.exr")));
        EXPECT_EQ(read_file(folder / "a.kept-1.exr"), bytes);
        EXPECT_NE(read_file(folder / "a.exr"), bytes);
        fs::remove(folder / "a.kept-1.exr");

        render_for(7200, "a.exr");
        succeed(command + " --overwrite -o a.exr");
        EXPECT_FALSE(exists("a.kept-1.exr"));
    }
}

TEST_F(Keeping, NothingIsKeptThatIsShortOrThatTheNewFileHolds) {
    succeed("render a.toml --spp 4 --seed 5 -o other.exr");
    for (const std::string command : {"render --resume a.exr --spp 12 --checkpoint 0.001", "render a.toml --spp 8",
                                      "render a.exr --exposure 1", "merge other.exr a.exr"}) {
        render_for(7200, "a.exr");
        succeed(command + " -o a.exr");
        EXPECT_THAT(files(), ElementsAre("a.exr", "a.toml", "other.exr")) << command;
    }
    render_for(7200, "a.exr", "--spp 40 --adaptive");
    succeed("render a.exr --spp 60");
    render_for(59, "a.exr");
    succeed("render a.toml --spp 1 -o a.exr");
    EXPECT_THAT(files(), ElementsAre("a.exr", "a.toml", "other.exr"));
}

TEST_F(Keeping, ACheckpointMovesItAsideTooAndNoKeptFileIsReplaced) {
    const std::string first = render_for(100, "a.kept-1.exr", "--seed 1"),
                      second = render_for(100, "a.exr", "--seed 2");
    const int process = start("render a.toml --spp 1000000000 -o a.exr --checkpoint 0.1");
    wait_for_words("kept as a.kept-2.exr");
    kill(process, SIGKILL);
    finish(process);
    EXPECT_EQ(read_file(folder / "a.kept-1.exr"), first);
    EXPECT_EQ(read_file(folder / "a.kept-2.exr"), second);
}

TEST_F(Keeping, ASequenceKeepsALongFrameAndAnotherRendersCheckpoint) {
    const std::string frame = render_for(100, "a-0001.exr"), checkpoint = render_for(100, "b-0001.checkpoint.exr");
    succeed("render a.toml --turntable 2 -o a.exr");
    succeed("render a.toml --turntable 2 -o b.png");
    EXPECT_EQ(read_file(folder / "a-0001.kept-1.exr"), frame);
    EXPECT_EQ(read_file(folder / "b-0001.checkpoint.exr"), checkpoint);
}

TEST_F(Keeping, RendersThatSaveAtOnceAreAllKeptWithoutFillingTheDisk) {
    constexpr int writers = 4, rounds = 6;
    std::vector<std::vector<Checkpoint>> renders(writers);
    for (int seed = 0; seed < writers; ++seed) {
        for (int samples = 1; samples <= rounds; ++samples) {
            render_for(100, "part.exr", fmt::format("--seed {} --spp {}", seed, samples));
            renders[seed].push_back(read_checkpoint(folder / "part.exr"));
        }
    }
    std::latch ready(writers);
    {
        std::vector<std::jthread> threads;
        threads.reserve(writers);
        for (const std::vector<Checkpoint>& checkpoints : renders) {
            threads.emplace_back([&] {
                RenderKeeper keeper;
                ready.arrive_and_wait();
                for (const Checkpoint& each : checkpoints)
                    save(folder / "out.exr", each.accumulation, each.recipe, {.keeper = &keeper});
            });
        }
    }
    std::set<uint64_t> finished;
    int count = 0;
    for (const std::string& name : files()) {
        if (!name.starts_with("out")) continue;
        const Accumulation film = read_checkpoint(folder / name).accumulation;
        if (film.samples == rounds) finished.insert(film.settings.seed);
        ++count;
    }
    EXPECT_THAT(finished, ElementsAre(0, 1, 2, 3));
    EXPECT_LE(count, 1 + writers * (writers - 1));  // each keeps one file of each other
}

TEST_F(Keeping, MergeRefusesToReplaceAShardThatItWasNotGiven) {
    for (const int index : {0, 1, 2}) succeed(fmt::format("render a.toml --shard {0}/3 -o part-{0}.exr", index));
    const std::string bytes = read_file(folder / "part-0.exr");
    expect_failure(run("merge -o part-*.exr"), 1, "part-0.exr: it is shard 0/3 and not among those to merge");
    EXPECT_EQ(read_file(folder / "part-0.exr"), bytes);
    succeed("merge part-*.exr -o part-0.exr");
    EXPECT_EQ(read_checkpoint(folder / "part-0.exr").accumulation.samples, 12);
}

TEST_F(Keeping, AScriptThatRendersShardsAndMergesThemCanBeRunAgain) {
    for (const int index : {0, 1}) {
        render_for(100, fmt::format("part-{}.exr", index), fmt::format("--seed 7 --shard {}/2", index));
        succeed(fmt::format("render a.toml --shard {0}/2 -o part-{0}.exr", index));
    }
    EXPECT_THAT(succeed("merge part-*.exr -o all.exr --strict").err, HasSubstr("part-1.kept-1.exr is a shard that"));
    EXPECT_EQ(read_checkpoint(folder / "all.exr").accumulation.samples, 12);
    succeed("merge part-*.kept-1.exr -o earlier.exr");
    EXPECT_EQ(read_checkpoint(folder / "earlier.exr").accumulation.settings.seed, 7);
}

TEST_F(Keeping, APreviewOfASequenceLeavesALongCheckpoint) {
    const int process = start("render a.toml --turntable 2 --spp 1000000000 -o a.png --checkpoint 0.1");
    wait_until([&] { return exists("a-0000.checkpoint.exr"); });
    kill(process, SIGINT);
    finish(process);
    Checkpoint saved = read_checkpoint(folder / "a-0000.checkpoint.exr");
    saved.recipe.seconds = 100;
    save(folder / "a-0000.checkpoint.exr", saved.accumulation, saved.recipe);
    succeed("render a.toml --turntable 2 --spp 2 -o a.png");
    EXPECT_EQ(read_checkpoint(folder / "a-0000.checkpoint.exr").accumulation.held, saved.accumulation.held);
}

TEST_F(Keeping, ASchedulersWarningSavesTheRender) {
    for (const int signal : {SIGXCPU, SIGUSR1, SIGUSR2, SIGALRM}) {
        fs::remove(folder / "a.png");
        const Outcome outcome = interrupt("render a.toml --spp 1000000000 -o a.exr a.png", signal);
        EXPECT_EQ(outcome.exit_code, 128 + signal);
        EXPECT_THAT(outcome.err, HasSubstr("Saved a.exr, a.png"));
        EXPECT_TRUE(exists("a.png"));
    }
}

TEST_F(Keeping, APipeWithNoReaderStopsNothing) {
    // Descriptor 4 writes to a pipe whose only reader has been closed.
    const std::string broken_pipe = "mkfifo pipe && exec 3<>pipe 4>pipe 3<&- && rm pipe";
    const auto run_into_it = [&](const std::string& arguments) {
        const std::string command =
            fmt::format("env --default-signal=PIPE sh -c \"exec '{}' {} 2>&4\"", program_path().string(), arguments);
        return finish(start_command(command, broken_pipe)).exit_code;
    };
    EXPECT_EQ(run_into_it("render a.toml --shard 0/2 -o a.exr"), 0);
    EXPECT_EQ(run_into_it("merge a.exr -o b.exr"), 0);  // it warns of the missing shard before it saves
    EXPECT_EQ(read_checkpoint(folder / "b.exr").accumulation.samples, 6);
}

TEST_F(Keeping, SavingKeepsAFilesMode) {
    using enum fs::perms;
    for (const fs::perms mode : {owner_read | owner_write, owner_all | group_read | group_write}) {
        render_for(100, "a.exr");
        succeed("render a.exr -o a.png");
        for (const char* name : {"a.exr", "a.png"}) fs::permissions(folder / name, mode);
        succeed("render a.toml --spp 1 -o a.exr a.png");
        EXPECT_EQ(mode_of("a.exr"), mode);
        EXPECT_EQ(mode_of("a.png"), mode);
    }
}

TEST_F(Keeping, SavingWritesWhereALinkLeads) {
    fs::create_directories(folder / "runs/today");
    fs::create_symlink("today/a.exr", folder / "runs/latest.exr");
    fs::create_symlink("runs/latest.exr", folder / "a.exr");
    succeed("render a.toml --spp 2 -o a.exr");
    succeed("render a.exr --spp 4");
    EXPECT_TRUE(fs::is_symlink(folder / "a.exr") && fs::is_symlink(folder / "runs/latest.exr"));
    EXPECT_EQ(read_checkpoint(folder / "runs/today/a.exr").accumulation.samples, 4);
    EXPECT_TRUE(same_file(*read_checkpoint(folder / "runs/today/a.exr").recipe.source.file, folder / "a.toml"));

    const std::string bytes = render_for(100, "a.exr");
    succeed("render a.toml --spp 1 -o a.exr");
    EXPECT_EQ(read_file(folder / "runs/today/a.kept-1.exr"), bytes);
    EXPECT_TRUE(fs::is_symlink(folder / "a.exr"));
}

TEST_F(Keeping, ALinkToAPipeOrToItselfIsRefused) {
    ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
    fs::create_symlink("pipe", folder / "a.png");
    fs::create_symlink("b.png", folder / "b.png");
    expect_failure(run("render a.toml -o a.png"), 1, "it is a pipe or a device");
    expect_failure(run("render a.toml -o b.png"), 1, "too many levels of symbolic links");
    EXPECT_TRUE(fs::is_fifo(folder / "pipe"));
}

TEST_F(Keeping, AnExrNamesNoFolderAboveItsFiles) {
    succeed("render a.toml -o sky.hdr");
    const std::string sky = (folder / "sky.hdr").string(), secret = folder.path().filename().string();
    fs::create_directory(folder / "out");
    succeed(fmt::format("render {} --env {} -o out/a.exr", (folder / "a.toml").string(), sky));
    EXPECT_THAT(read_file(folder / "out/a.exr"), AllOf(HasSubstr("../a.toml"), Not(HasSubstr(secret))));

    // The viewer's edit of the built-in scene.
    Checkpoint saved = read_checkpoint(folder / "out/a.exr");
    SceneSource& source =
        saved.recipe.source = {.edits = fmt::format("version = 1\n\n[edit.environment]\nuse = \"{}\"\n", sky)};
    const ReadLog log;
    Warnings warnings;
    saved.recipe.fingerprint = fingerprint_of(source, load_source(source, warnings), log);
    save(folder / "out/b.exr", saved.accumulation, saved.recipe);
    EXPECT_THAT(read_file(folder / "out/b.exr"), AllOf(HasSubstr("../sky.hdr"), Not(HasSubstr(secret))));
    succeed("render out/b.exr --spp 13");

    fs::rename(folder / "out/a.exr", folder / "out/../moved.exr");
    succeed("render moved.exr --spp 13");
}

}  // namespace
}  // namespace tintype::test
