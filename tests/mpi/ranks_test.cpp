#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "checkpoint/file.h"
#include "core/files.h"
#include "core/text.h"
#include "mpi/load_balancer.h"
#include "render/renderer.h"
#include "support/mock_driver.h"
#include "support/program.h"

// Real ranks, all on this computer.

namespace tintype::test {
namespace {

using Json = nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

/// Open MPI's settings: more ranks than cores, even as root, that talk through shared memory and loopback alone.
/// Version 5 launches through PRRTE, which has settings of its own. It refuses to listen on loopback alone, but on
/// one computer it has no other launcher to talk to.
constexpr const char* on_this_computer =
    "export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 "
    "OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_plm=isolated "
    "OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_oob_tcp_if_include=lo "
    "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_hwloc_default_binding_policy=none";

class Ranks : public CommandLine {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(program()) || finish(start_command("mpirun --version")).exit_code != 0) {
            GTEST_SKIP() << "MPI is not installed";
        }
        folder.write("a.toml", noisy_scene);
        setenv("ASAN_OPTIONS", "detect_leaks=0", 0);  // Open MPI leaks, from places that no suppression can name
    }

    static std::filesystem::path program() { return program_path().parent_path() / "tintype-mpi"; }

    /// mpirun's words for so many ranks, each of which leaves its process number in the file pid-RANK.
    static std::string ranks(int count, const std::string& arguments) {
        return fmt::format(R"(-n {} sh -c 'echo $$ >pid-$OMPI_COMM_WORLD_RANK && exec "$@"' sh {} render {})", count,
                           shell_quote(program().string()), arguments);
    }

    /// For rank 0 and so many others with other arguments. Open MPI 5.0.7 crashes on its own syntax for that, a colon.
    static std::string unlike_ranks(const std::string& first, int count, const std::string& others) {
        return fmt::format(
            R"(-n {} sh -c '[ $OMPI_COMM_WORLD_RANK = 0 ] && exec "$0" render {}; exec "$0" render {}' {})", count + 1,
            first, others, shell_quote(program().string()));
    }

    int launch(const std::string& words) const { return start_command("mpirun " + words, on_this_computer); }

    Json report(const std::string& words) const {
        const Outcome outcome = finish(launch(words + " --json"));
        if (outcome.exit_code != 0) throw Error({words, outcome.err, ""});
        return Json::parse(outcome.out);
    }

    /// Sends `signal` to one rank of three, once there is a checkpoint.
    Outcome strike(int rank, int signal) const {
        const int process = launch(ranks(3, "a.toml --spp 1000000000 --checkpoint 0.01 -o a.exr"));
        wait_until([&] { return exists("a.exr"); });
        kill(std::stoi(read_file(folder / fmt::format("pid-{}", rank))), signal);
        return finish(process);
    }

    /// The highest sample number in a file, plus one.
    uint32_t end_of(const std::string& name) const {
        return read_checkpoint(folder / name).accumulation.held.ranges.back().end();
    }

    void expect_equals_one_render(const std::string& name, const std::string& options) const {
        EXPECT_LE(relative_difference(read(name), render("a.toml " + options)), same_render);
    }
};

TEST_F(Ranks, SayOnceWhyTheyUseTheCpu) {
    const std::string words = unlike_ranks("a.toml -o a.exr --device cpu", 2, "a.toml -o a.exr");
    const Outcome outcome =
        finish(start_command("mpirun " + words, export_mock_driver(11040) + " && " + on_this_computer));
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_THAT(outcome.err, testing::ContainsRegex("warning: rank 1 on [^ ]+ and 1 other: rendering on the CPU: "));
    EXPECT_EQ(outcome.err.find("rendering on the CPU"), outcome.err.rfind("rendering on the CPU"));
}

TEST_F(Ranks, TogetherEqualOneRender) {
    const Json json = report(ranks(3, "a.toml --spp 201 --layers all --snapshots -o a.exr a.png"));
    EXPECT_EQ(json["spp"], 201);
    EXPECT_EQ(json["ranks"].size(), 3);
    expect_equals_one_render("a-00008spp.exr", "--spp 8");
    expect_equals_one_render("a.exr", "--spp 201 --layers all");

    const Accumulation shared = read_checkpoint(folder / "a.exr").accumulation;
    const Accumulation single = read_checkpoint(folder / "rendered.exr").accumulation;
    EXPECT_EQ(shared.held, single.held);
    EXPECT_LE(relative_difference(layer_image(shared, FilmLayer::albedo), layer_image(single, FilmLayer::albedo)),
              same_render);
    EXPECT_EQ(json["rays"], Json::parse(succeed("render a.toml --spp 201 --layers all -o b.exr --json").out)["rays"]);
}

TEST_F(Ranks, MayOutnumberTheSamples) {
    EXPECT_EQ(report(ranks(4, "a.toml --spp 4 --shard 1/2 -o a.exr"))["spp"], 2);
    expect_equals_one_render("a.exr", "--spp 4 --shard 1/2");
}

TEST_F(Ranks, FillTheGapsOfAMergeAndStopOnNoise) {
    succeed("render a.toml --spp 30 --shard 1/3 -o s.exr");
    const double noise = Json::parse(succeed("merge s.exr -o a.exr --json").out)["noise_percent"];
    const Json json = report(ranks(2, fmt::format("--resume a.exr --noise {}", noise / 3)));
    EXPECT_LE(json["noise_percent"], noise / 3 * 1.0001);
    expect_equals_one_render("a.exr", fmt::format("--spp {}", json["spp"].get<int>()));
}

TEST_F(Ranks, ALostRankLeavesACheckpointThatAnyNumberResumes) {
    for (const int rank : {2, 0}) {
        SCOPED_TRACE(rank);
        std::filesystem::remove(folder / "a.exr");
        EXPECT_NE(strike(rank, SIGKILL).exit_code, 0);
        const std::string samples = fmt::format("--spp {}", end_of("a.exr") + 9);
        report(ranks(2, "--resume a.exr " + samples));
        expect_equals_one_render("a.exr", samples);
    }
}

TEST_F(Ranks, ASignalToAnyOneSavesThemAll) {
    const Outcome outcome = strike(1, SIGTERM);
    EXPECT_EQ(outcome.exit_code, 143) << outcome.err;
    const std::string command = printed_command(outcome), samples = fmt::format("--spp {}", end_of("a.exr") + 1);
    ASSERT_THAT(command, HasSubstr("mpirun -n 3 "));
    EXPECT_EQ(finish(start_command(command + " " + samples, on_this_computer)).exit_code, 0);
    expect_equals_one_render("a.exr", samples);
}

TEST_F(Ranks, FinishAPassThatWasStopped) {
    const std::string options = "--resolution 400x300 --max-bounces 1 --device cpu --spp 3";
    succeed("render a.toml -o a.exr --time 1e-9 " + options);
    const Checkpoint saved = read_checkpoint(folder / "a.exr");
    Warnings warnings;
    Renderer renderer(load_source(saved.recipe.source, warnings), cpu_device());
    renderer.resume(saved.accumulation);
    renderer.advance(2);
    ASSERT_TRUE(renderer.progress().mid_pass);
    save(folder / "a.exr", renderer.accumulation(), saved.recipe);

    report(ranks(2, "--resume a.exr " + options));
    expect_equals_one_render("a.exr", options);
}

TEST_F(Ranks, AMistakeIsReportedOnceAndEndsThemAll) {
    const Outcome usage = finish(launch(ranks(2, "a.toml --adaptive -o a.exr")));
    expect_failure(usage, 2, "--adaptive");
    EXPECT_EQ(usage.err.find("error: "), usage.err.rfind("error: "));

    const std::string first = "a.toml -o a.exr";
    expect_failure(finish(launch(unlike_ranks(first, 1, "lost.toml -o a.exr"))), 1, "rank 1 on ");
    expect_failure(finish(launch(unlike_ranks(first, 1, "a.toml --seed 1 -o a.exr"))), 1, "differ from rank 0's");
    EXPECT_FALSE(exists("a.exr"));
}

TEST(LoadBalancer, StartsWithOneSampleEachAndThenFollowsTheSpeeds) {
    mpi::LoadBalancer balancer(3);
    EXPECT_THAT(balancer.deal(balancer.round_size()), ElementsAre(1, 1, 1));
    balancer.learn(0, 100, 1);
    balancer.learn(1, 300, 1);
    balancer.learn(2, 4, 1);
    EXPECT_THAT(balancer.deal(balancer.round_size()), ElementsAre(50, 150, 2));
    EXPECT_THAT(balancer.deal(8), ElementsAre(2, 6, 0));  // nobody waits for the slow one at the end
}

TEST(LoadBalancer, ARoundIsLongEnoughForTheSlowestToTakeOneSample) {
    mpi::LoadBalancer balancer(2);
    balancer.learn(0, 1, 4);
    balancer.learn(1, 10, 1);
    EXPECT_THAT(balancer.deal(balancer.round_size()), ElementsAre(1, 40));
}

}  // namespace
}  // namespace tintype::test
