#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "checkpoint/file.h"
#include "core/files.h"
#include "core/platform/process.h"
#include "denoise/denoiser.h"
#include "import/converted/converters.h"
#include "support/program.h"
#include "support/zips.h"

// Shards and merging, comparing, and the options that are about noise.

namespace tintype::test {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class Samples : public CommandLineWithScene {
protected:
    Json report(const std::string& arguments) const { return Json::parse(succeed(arguments + " --json").out); }
    Checkpoint saved(const std::string& name) const { return read_checkpoint(folder / name); }

    void render_shards(int count, const std::string& options) const {
        for (int i = 0; i < count; ++i)
            succeed(fmt::format("render a.toml --shard {0}/{1} -o s{0}.exr {2}", i, count, options));
    }
};

TEST_F(Samples, MergedShardsEqualTheWholeRender) {
    for (const std::string options : {"--spp 17", "--spp 4 --sampler philox", ""}) {
        SCOPED_TRACE(options);
        render_shards(4, options);
        const Json merged = report("merge s2.exr s0.exr -o all.exr s3.exr s1.exr --strict");
        const Json whole = report("render a.toml -o whole.exr " + options);
        EXPECT_EQ(merged["spp"], whole["spp"]);
        EXPECT_NEAR(merged["noise_percent"].get<double>(), whole["noise_percent"].get<double>(), 1e-3);
        EXPECT_LE(relative_difference(read("all.exr"), read("whole.exr")), same_render);
        EXPECT_GT(relative_difference(read("s0.exr"), read("whole.exr")), 0.01);
    }
}

class DownloadedSamples : public Samples, public testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(, DownloadedSamples, testing::Values("zip", "ply", "off", "usda"),
                         [](const auto& test) { return test.param; });

// An archive is unpacked, and a converter is run, in a different place each time.
TEST_P(DownloadedSamples, AreMergedAndResumed) {
    if (const std::optional<Problem> absence =
            GetParam() == "usda" ? why_not(converters()[usd_converter]) : std::nullopt)
        GTEST_SKIP() << describe(*absence);
    const std::string corners = "0 0 0\n1 0 0\n0 1 0\n";
    folder.write("b.zip", zip_of({{"b/b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"}}));
    folder.write("b.off", "OFF\n3 1 0\n" + corners + "3 0 1 2\n");
    folder.write("b.usda", "#usda 1.0\ndef Cube \"Box\" {}");
    folder.write("b.ply",
                 "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                 "property float z\nend_header\n" +
                     corners);
    const std::string command = "render b." + GetParam() + " --resolution 16x16 --point-size 0.5 --spp 9";
    succeed(command + " -o whole.exr");
    for (const int i : {0, 2}) succeed(fmt::format("{0} --shard {1}/3 -o s{1}.exr", command, i));
    succeed("merge s0.exr s2.exr -o all.exr");
    EXPECT_GT(relative_difference(read("all.exr"), read("whole.exr")), 0.01);
    EXPECT_LE(relative_difference(render("--resume all.exr"), read("whole.exr")), same_render);
}

TEST_F(Samples, ResumingAMergeRendersTheLostShard) {
    render_shards(3, "--spp 20");
    expect_failure(run("merge s0.exr s2.exr -o all.exr --strict"), 1, "of the 20 spp");
    EXPECT_THAT(succeed("merge s0.exr s2.exr -o all.exr").err, HasSubstr("--resume"));
    EXPECT_LE(relative_difference(render("--resume all.exr"), render("a.toml --spp 20")), same_render);
}

TEST_F(Samples, AnUnfinishedShardResumesWithinItsShare) {
    const std::string options = "--spp 600 --shard 1/3";
    ASSERT_LT(report("render a.toml -o s.exr --time 1e-9 " + options)["spp"], 200);
    EXPECT_EQ(report("render --resume s.exr --spp 600")["spp"], 200);
    EXPECT_LE(relative_difference(read("s.exr"), render("a.toml " + options)), same_render);

    expect_failure(run("render --resume s.exr --spp 900"), 1, "shard 1/3 of --spp 600, not of 900");
    expect_failure(run("render --resume s.exr --shard 2/3"), 1, "shard 1/3, not shard 2/3");
    expect_failure(run("render --resume s.exr --noise 1"), 1, "merge the shards");
}

TEST_F(Samples, RunsWithDifferentSeedsAreWeightedByTheirSamples) {
    succeed("render a.toml --seed 1 --spp 2 -o a.exr");
    succeed("render a.toml --seed 2 --spp 6 -o b.exr");
    EXPECT_EQ(report("merge a.exr b.exr -o c.exr -o c.png")["spp"], 8);
    FloatImage expected = read("a.exr");
    const FloatImage more = read("b.exr");
    for (size_t i = 0; i < more.pixels.size(); ++i)
        expected.pixels[i] = 0.25f * expected.pixels[i] + 0.75f * more.pixels[i];
    EXPECT_LE(relative_difference(read("c.exr"), expected), same_render);
    EXPECT_EQ(report("render --resume c.exr --spp 11")["spp"], 11);
}

TEST_F(Samples, MergeRefusesRepeatsAndOtherRenders) {
    folder.write("b.toml", std::string(noisy_scene) + "box = [{}]");
    succeed("render a.toml -o a.exr");
    succeed("render a.toml --shard 1/2 -o repeat.exr");
    succeed("render b.toml --seed 1 -o scene.exr");
    succeed("render a.toml --seed 1 --max-bounces 1 -o bounces.exr");
    expect_failure(run("merge a.exr a.exr -o c.exr"), 1, "sample");
    expect_failure(run("merge a.exr repeat.exr -o c.exr"), 1, "repeat.exr");
    expect_failure(run("merge a.exr scene.exr -o c.exr"), 1, "b.toml");
    expect_failure(run("merge a.exr bounces.exr -o c.exr"), 1, "--max-bounces");
    expect_failure(run("merge a.exr lost.exr -o c.exr"), 1, "lost.exr");
    EXPECT_FALSE(exists("c.exr"));
}

TEST_F(Samples, MergeKeepsTheScenesFilesAndNamesLayersThatSomeLack) {
    succeed("render a.toml -o sky.exr");
    succeed("render a.toml --env sky.exr --layers depth -o a.exr");
    succeed("render a.toml --env sky.exr --seed 1 -o b.exr");
    expect_failure(run("merge a.exr b.exr -o sky.exr"), 1, "would replace it");
    EXPECT_THAT(succeed("merge a.exr b.exr -o c.exr").err, HasSubstr("b.exr: it lacks layers"));
}

TEST_F(Samples, CompareTellsNoiseFromBias) {
    const std::string render = "render a.toml --resolution 48x32 --spp 64 ";
    succeed(render + "-o a.exr");
    succeed(render + "--seed 1 -o b.exr");
    succeed(render + "--seed 2 --env 0.2,0.3,0.4 -o dim.exr");
    EXPECT_EQ(report("compare a.exr a.exr")["verdict"], "identical");

    const Json noise = report("compare b.exr a.exr"), bias = report("compare dim.exr a.exr -o e.exr -o e.png");
    EXPECT_EQ(noise["verdict"], "noise");
    EXPECT_NEAR(noise["brightness_ratio"].get<double>(), 1, 0.02);
    EXPECT_EQ(bias["verdict"], "bias");
    EXPECT_LT(bias["brightness_ratio"], 0.95);

    double error = 0;
    for (const glm::vec4& pixel : read("e.exr").pixels) error += (pixel.r + pixel.g + pixel.b) / (3.0 * 48 * 32);
    EXPECT_NEAR(bias["relative_mse"].get<double>() / error, 1, 1e-4);
    EXPECT_EQ(read("e.png").size, glm::ivec2(48, 32));
    EXPECT_THAT(succeed("compare dim.exr a.exr").out, AllOf(HasSubstr("Relative MSE"), ContainsRegex("Verdict +bias")));
}

TEST_F(Samples, CompareRefusesOtherSizesAndKeepsItsInputs) {
    succeed("render a.toml -o a.exr");
    succeed("render a.toml --resolution 7x5 -o b.exr");
    expect_failure(run("compare a.exr b.exr"), 1, "7x5");
    expect_failure(run("compare a.exr lost.exr"), 1, "lost.exr");
    expect_failure(run("compare a.exr a.exr -o ./a.exr"), 1, "would replace");
}

TEST_F(Samples, NoiseStopsTheRenderNearItsTarget) {
    const double coarse = report("render a.toml --spp 16 -o a.exr")["noise_percent"];
    const Json fine = report(fmt::format("render --resume a.exr --noise {}", coarse / 4));
    EXPECT_GT(fine["spp"], 32);
    EXPECT_LE(fine["noise_percent"], coarse / 4 * 1.0001);
    EXPECT_GT(fine["noise_percent"], coarse / 8);
    EXPECT_EQ(report("render a.toml --noise 0.001 --spp 30 -o b.exr")["spp"], 30);
}

TEST_F(Samples, TheProgressLineShowsNoiseAndTimeLeft) {
    const int process = start("render a.toml --time 20 -o a.exr");
    wait_for_words(" left\n");
    kill(process, SIGINT);
    EXPECT_THAT(finish(process).err, ContainsRegex("spp  noise [0-9.]+%  .* left\n"));
}

TEST_F(Samples, AdaptiveSamplingSpendsTheSameSamplesUnevenly) {
    EXPECT_EQ(report("render a.toml --resolution 64x48 --spp 128 --adaptive -o a.exr")["spp"], 128);
    const Accumulation film = saved("a.exr").accumulation;
    EXPECT_TRUE(film.settings.adaptive);
    const auto [least, most] =
        std::ranges::minmax(layer_image(film, FilmLayer::samples).pixels, {}, [](glm::vec4 pixel) { return pixel.x; });
    EXPECT_LT(least.x, 128);
    EXPECT_GT(most.x, 128);
    EXPECT_EQ(report("render --resume a.exr --spp 160")["spp"], 160);
}

TEST_F(Samples, LayersSurviveResumingAndMergingAndLeaveTheColourAlone) {
    succeed("render a.toml --layers all --spp 16 -o whole.exr");
    EXPECT_EQ(relative_difference(read("whole.exr"), render("a.toml --spp 16")), 0);
    render_shards(2, "--layers all --spp 10");
    succeed("merge s0.exr s1.exr -o parts.exr");
    succeed("render --resume parts.exr --spp 16");

    const Checkpoint whole = saved("whole.exr"), parts = saved("parts.exr");
    EXPECT_EQ(parts.recipe.layers.size(), saved_layers().size());
    for (const FilmLayer layer : {FilmLayer::albedo, FilmLayer::depth, FilmLayer::samples}) {
        EXPECT_LE(relative_difference(layer_image(parts.accumulation, layer), layer_image(whole.accumulation, layer)),
                  same_render);
    }
    EXPECT_THAT(succeed("render a.toml --layers depth -o a.png").err, HasSubstr("only an EXR holds layers"));
    EXPECT_THAT(succeed("render --resume rendered.exr --layers variance").err, HasSubstr("variance layer is all zero"));
}

TEST_F(Samples, DenoisingHelpsThePictureAndLeavesTheSamplesAlone) {
    if (const std::optional<Problem> absence = why_no_denoiser()) {
        ASSERT_FALSE(environment_variable("TINTYPE_TEST_DENOISER")) << describe(*absence);
        GTEST_SKIP() << absence->cause;
    }
    const std::string scene = "a.toml --resolution 64x48 ";
    succeed("render " + scene + "--spp 512 --seed 1 -o truth.exr");
    succeed("render " + scene + "--spp 2 --denoise -o a.exr a.pfm");
    EXPECT_EQ(relative_difference(read("a.exr"), render(scene + "--spp 2")), 0);
    EXPECT_NE(read_file(folder / "a.exr").find("enoised.R"), std::string::npos);
    EXPECT_LT(report("compare a.pfm truth.exr")["relative_error"],
              0.5 * report("compare a.exr truth.exr")["relative_error"].get<double>());

    const std::string absent = "export TINTYPE_OIDN=$PWD";
    expect_failure(run("render --resume a.exr --spp 4", absent), 1, "--no-denoise");
    EXPECT_EQ(run("render --resume a.exr --spp 4 --no-denoise", absent).exit_code, 0);
}

TEST_F(Samples, WithoutTheDenoiserTheOptionSaysHowToGetItBeforeLoading) {
    const std::string absent = "export TINTYPE_OIDN=$PWD";
    expect_failure(run("render lost.toml --denoise -o a.png", absent), 1, "--denoise: ");
    const Outcome doctor = run("doctor", absent);
    EXPECT_EQ(doctor.exit_code, 0);
    EXPECT_THAT(doctor.out, ContainsRegex("no +Denoiser .*\n +fix: "));
}

}  // namespace
}  // namespace tintype::test
