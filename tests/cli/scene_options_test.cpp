#include <fmt/core.h>
#include <gmock/gmock.h>

#include "checkpoint/file.h"
#include "core/files.h"
#include "image/write_image.h"
#include "import/edit_files.h"
#include "support/program.h"

// -D, and the options that say which way is up.

namespace tintype::test {
namespace {

using testing::HasSubstr;

class Parameters : public CommandLine {
protected:
    Parameters() {
        folder.write("a.xml", R"(<scene version="3.0.0"><default name="green" value="0.5"/>
            <emitter type="constant"><rgb name="radiance" value="$red,$green,1"/></emitter></scene>)");
    }

    glm::vec3 sky(const std::string& arguments) const {
        return render("--resolution 2x2 --spp 2 " + arguments).pixels[0];
    }
};

TEST_F(Parameters, GiveParametersTheirValuesBeforeTheDefaults) {
    expect_failure(run("render a.xml -o a.png"), 1, "give it a value with -D NAME=VALUE");
    EXPECT_EQ(sky("-D red=2 a.xml"), glm::vec3(2, 0.5, 1));
    EXPECT_EQ(sky("a.xml -Dred=1 --define=green=3 -D red=4"), glm::vec3(4, 3, 1));
    expect_failure(run("render a.xml -D red -o a.png"), 2, "use NAME=VALUE");
}

TEST_F(Parameters, ThatNothingUsesAreNamed) {
    EXPECT_THAT(succeed("info a.xml -D red=1 -D gren=1").out,
                HasSubstr("no parameter \"gren\", so that -D is ignored; did you mean"));
    EXPECT_THAT(succeed("info " + folder.write("a.toml", ball_scene).string() + " -D red=1").out,
                HasSubstr("only a Mitsuba scene"));
}

TEST_F(Parameters, AreKeptByASavedRenderAndByASavedScene) {
    succeed("render a.xml -D red=2 --resolution 2x2 --spp 1 -o a.exr");
    EXPECT_EQ(sky("a.exr"), glm::vec3(2, 0.5, 1));
    expect_failure(run("render a.exr -D red=3"), 1, "-D is red=2 in a.exr, not red=3");

    save_edit_file(folder / "a.toml",
                   {.base = {.file = folder / "a.xml", .import = {.defines = {{"red", "2"}, {"green", "4"}}}}});
    EXPECT_EQ(sky("a.toml"), glm::vec3(2, 4, 1));
    EXPECT_EQ(sky("a.toml -D green=3"), glm::vec3(2, 3, 1));
}

TEST_F(Parameters, ThatArePathsAreSavedAsRelativeOnes) {
    folder.write("work/b.xml",
                 R"(<scene version="3.0.0"><shape type="sphere"/><include filename="$parts/a.xml"/></scene>)");
    std::filesystem::rename(folder / "a.xml", folder / "work/a.xml");
    succeed("render work/b.xml -D red=1 --resolution 2x2 --spp 1 -o work/a.exr -D parts=" + (folder / "work").string());
    EXPECT_THAT(read_file(folder / "work/a.exr"), testing::Not(HasSubstr(folder.path().string())));
    std::filesystem::rename(folder / "work", folder / "moved");
    succeed("render moved/a.exr --spp 2");
    EXPECT_EQ(read_checkpoint(folder / "moved/a.exr").accumulation.samples, 2);
}

/// A floor of albedo 0.5 that faces +Z, and a panorama whose upper half is 1.
class UpAxis : public CommandLine {
protected:
    UpAxis() {
        folder.write("floor.toml", "[[quad]]\nrotation = [90, 0, 0]\nmaterial = { type = 'matte', color = 0.5 }");
        FloatImage panorama({4, 64}, {0, 0, 0, 1});
        std::fill_n(panorama.pixels.begin(), 128, glm::vec4(1));
        write_image(folder / "upper.pfm", panorama);
    }

    float floor(const std::string& arguments) const {
        return render("--resolution 15x15 --filter box --spp 1024 " + arguments).at(7, 7).g;
    }

    const std::string lit = "floor.toml --env upper.pfm ", from_above = "--eye 0,-1,3 --target 0,0,0 ";
};

TEST_F(UpAxis, ASuppliedEnvironmentFollowsUpWhenTheViewIsFramed) {
    EXPECT_NEAR(floor(lit + "--up 0,0,1"), 0.5, 0.01);
    EXPECT_NEAR(floor(lit + "--up-axis z"), 0.5, 0.01);
    EXPECT_NEAR(floor(lit), 0.25, 0.01);
}

TEST_F(UpAxis, WithAnEyeUpOnlyRollsTheCamera) {
    EXPECT_NEAR(floor(lit + from_above + "--up 0,0,1"), 0.25, 0.01);
    EXPECT_NEAR(floor(lit + from_above + "--up-axis z"), 0.5, 0.01);
    EXPECT_NEAR(floor(lit + from_above + "--up-axis Z --up 1,0,0"), 0.5, 0.01);
    expect_failure(run("render floor.toml --up-axis w -o a.png"), 2, "use y or z");
}

TEST_F(UpAxis, TheStudioAndTheSkyLightAZUpModelAsTheyDoAYUpOne) {
    folder.write("upright.toml", "[[quad]]\nmaterial = { type = 'matte', color = 0.5 }");
    for (const std::string environment : {"", "--env sky "}) {
        const float expected = floor("upright.toml " + environment);
        EXPECT_NEAR(floor("floor.toml --up 0,0,1 " + environment), expected, 0.02 * expected);
    }
}

TEST_F(UpAxis, AScenesOwnEnvironmentStaysAsItIs) {
    folder.write("own.toml", "[environment]\nfile = 'upper.pfm'\n[[model]]\nfile = 'floor.toml'");
    EXPECT_NEAR(floor("own.toml --up-axis z"), 0.25, 0.01);
}

TEST_F(UpAxis, IsKeptByASavedRenderAndByASavedScene) {
    succeed("render " + lit + "--up 0,0,1 --resolution 15x15 --filter box --spp 1 -o a.exr");
    EXPECT_NEAR(floor("a.exr"), 0.5, 0.01);
    expect_failure(run("render a.exr --up-axis y"), 1, "--up-axis is 0,0,1 in a.exr, not 0,1,0");

    const SceneOrigin base{
        .file = folder / "floor.toml", .environment = folder / "upper.pfm", .up_axis = glm::dvec3(0, 0, 1)};
    save_edit_file(folder / "a.toml", {.base = base});
    EXPECT_NEAR(floor("a.toml " + from_above), 0.5, 0.01);
    folder.write("b.toml", "base = { file = 'floor.toml', up_axis = [0, 0, 1] }\nedit.environment.use = 'upper.pfm'");
    EXPECT_NEAR(floor("b.toml " + from_above), 0.5, 0.01);
}

}  // namespace
}  // namespace tintype::test
