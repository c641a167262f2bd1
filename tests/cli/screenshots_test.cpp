// `compare` as an engine's CI job uses it.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/program.h"

namespace tintype::test {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Screenshots : public CommandLineWithScene {
protected:
    Json compare(const std::string& arguments) const { return Json::parse(succeed("compare --json " + arguments).out); }
};

TEST_F(Screenshots, OnlyLinearImagesAreDeveloped) {
    succeed("render a.toml --tonemap aces --exposure 1 -o a.exr a.pfm a.png");
    for (const char* arguments : {"a.png a.pfm --tonemap aces --exposure 1 --dither on", "a.exr a.png --exposure 1"}) {
        const Json same = compare(arguments);
        EXPECT_EQ(same["relative_mse"], 0) << arguments;
        EXPECT_EQ(same["flip"], 0);
        EXPECT_EQ(same["ssim"], 1);
        EXPECT_TRUE(same.at("psnr").is_null());
    }
    EXPECT_GT(compare("a.png a.exr --exposure 0 --strict")["flip"], 0.1);

    const Json saved = compare("a.png a.exr");  // the saved look, for the displayed figures alone
    EXPECT_EQ(saved["tonemap"], "aces");
    EXPECT_EQ(saved["flip"], 0);
    EXPECT_GT(saved["relative_mse"], 0.01);
    EXPECT_EQ(compare("a.pfm a.exr")["flip_kind"], "hdr");
    EXPECT_EQ(compare("a.pfm a.exr --tonemap srgb")["flip_kind"], "ldr");
}

TEST_F(Screenshots, ATransparentRenderIsDevelopedAsTheOtherWas) {
    folder.write("ball.toml", ball_scene);
    succeed("render ball.toml --transparent -o a.exr a.png a.pfm");  // the PFM is over black
    EXPECT_EQ(compare("a.png a.exr --tonemap agx")["relative_mse"], 0);
    EXPECT_EQ(compare("a.pfm a.exr --tonemap agx")["relative_mse"], 0);
}

TEST_F(Screenshots, AFigureBeyondItsLimitExitsWithThree) {
    succeed("render a.toml -o a.exr");
    succeed("render a.toml --exposure 1 -o bright.png");
    const Outcome outcome =
        run("compare bright.png a.exr --tonemap agx --json -q -o error.png --fail-above flip=0.01 --fail-below psnr=5 "
            "--fail-below ssim=0.999 --fail-above relative_mse=9 --fail-above relative_error=9 "
            "--fail-above brightness_ratio=9 --fail-above skipped_pixels=0");
    EXPECT_EQ(outcome.exit_code, 3);
    EXPECT_THAT(outcome.err, AllOf(ContainsRegex("error: flip is 0\\.[0-9]+, above the limit of 0\\.01\n"),
                                   HasSubstr("below the limit of 0.999"), Not(HasSubstr("psnr"))));
    EXPECT_TRUE(exists("error.png"));
    const Json report = Json::parse(outcome.out);
    EXPECT_EQ(report["passed"], false);
    ASSERT_EQ(report["limits"].size(), 7);
    for (const Json& limit : report["limits"]) {
        const std::string metric = limit["metric"];
        EXPECT_EQ(limit["value"], report.at(metric));
        EXPECT_EQ(limit["passed"], metric != "flip" && metric != "ssim") << metric;
    }
    EXPECT_EQ(compare("a.exr a.exr --fail-above flip=0 --fail-below psnr=99 --fail-below ssim=1")["passed"], true);

    succeed("render a.toml --resolution 12x8 -o small.exr");
    const Outcome small = run("compare small.exr a.exr --fail-below ssim=-1");
    EXPECT_EQ(small.exit_code, 3);
    EXPECT_THAT(small.err, HasSubstr("ssim cannot be computed"));
}

TEST_F(Screenshots, AMistakenLimitIsAUsageError) {
    for (const auto& [limit, words] : {std::pair{"above filp=0.1", "did you mean \"flip\"?"},
                                       {"above psnr=30", "use --fail-below"},
                                       {"below flip=0.1", "use --fail-above"},
                                       {"above flip=0,1", "with a point, not a comma"},
                                       {"above flip=5", "from 0 to 1"},
                                       {"above flip=nan", "from 0 to 1"},
                                       {"above relative_error=5%", "not a percentage"},
                                       {"above flip=0.1,relative_mse=1", "repeat --fail-above"}}) {
        expect_failure(run(std::string("compare a.exr b.exr --fail-") + limit), 2, words);
    }
}

}  // namespace
}  // namespace tintype::test
