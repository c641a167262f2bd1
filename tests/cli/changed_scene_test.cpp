#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "checkpoint/file.h"
#include "core/files.h"
#include "support/program.h"

// A saved render goes on while its picture is unchanged, whatever has happened to its scene's files or to Tintype.

namespace tintype::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::HasSubstr;

class ChangedScene : public CommandLineWithScene {
protected:
    void replace(const std::string& before, const std::string& after) const {
        std::string text = noisy_scene;
        folder.write("a.toml", text.replace(text.find(before), before.size(), after));
    }

    /// It is refused with those words and left whole, but is still developed, described and compared.
    void expect_closed(const std::string& name, const std::string& words) const {
        const std::string bytes = read_file(folder / name);
        expect_failure(run(fmt::format("render {} --spp 100", name)), 1, words);
        expect_failure(run(fmt::format("render {} --spp 100 -o more.exr", name)), 1, "develops it as it is");

        EXPECT_THAT(succeed(fmt::format("render --resume {} -o copy.exr copy.png", name)).err, HasSubstr(words));
        EXPECT_LE(relative_difference(read("copy.exr"), read(name)), same_render);
        expect_failure(run("render copy.exr --spp 100"), 1, words);
        succeed(fmt::format("merge {} -o merged.exr", name));
        expect_failure(run("render merged.exr --spp 100"), 1, words);
        succeed(fmt::format("compare {} copy.png", name));
        succeed(fmt::format("render --resume {0} --exposure 1 -o {0} again.png", name));
        EXPECT_EQ(read_file(folder / name), bytes);
    }
};

TEST_F(ChangedScene, WhatDoesNotShowLetsTheRenderGoOn) {
    const FloatImage whole = render("a.toml --spp 20");
    const std::vector<std::pair<std::string, std::string>> changes{
        {"camera", "# a comment\r\n\r\ncamera"},
        {"size = 40", "name = 'floor', size = 40.0"},
        {"samples = 12", "samples = 99, exposure = 2"},
        {"{ eye = [0, 3, 4] }", "[{ eye = [1, 1, 1] }, { eye = [0, 3, 4] }]"},
        {"quad", "material.unused = { color = 0.1 }\nquad"}};
    for (const auto& [before, after] : changes) {
        SCOPED_TRACE(after);
        folder.write("a.toml", noisy_scene);
        succeed("render a.toml -o a.exr");
        replace(before, after);
        EXPECT_LE(relative_difference(render("--resume a.exr --spp 20 --strict"), whole), same_render);
    }
}

TEST_F(ChangedScene, ASettingThatAnOptionOverrodeMayChange) {
    succeed("render a.toml --max-bounces 5 -o a.exr");
    replace("samples = 12", "max_bounces = 1");
    succeed("render --resume a.exr --spp 20 --strict -o a.exr");
    EXPECT_EQ(read_checkpoint(folder / "a.exr").accumulation.samples, 20);
}

TEST_F(ChangedScene, ShardsMergeAndFramesStayFinishedAcrossAComment) {
    succeed("render a.toml --shard 0/2 -o a.exr");
    succeed("render a.toml --turntable 2 -o turn.png");
    replace("camera", "# a comment\ncamera");
    succeed("render a.toml --shard 1/2 -o b.exr");
    succeed("merge a.exr b.exr -o all.exr");
    EXPECT_LE(relative_difference(read("all.exr"), render("a.toml")), same_render);
    EXPECT_EQ(Json::parse(succeed("render a.toml --turntable 2 -o turn.png --json").out)["frames"]["skipped"], 2);
}

TEST_F(ChangedScene, WhatShowsIsNamed) {
    succeed("render a.toml -o a.exr");
    for (const auto& [before, after, part] : {std::array{"radius = 0.4", "radius = 0.5", "shapes"},
                                              {"color = 0.7", "color = 0.71", "materials"},
                                              {"quad", "light = [{ type = 'sun' }]\nquad", "lights"},
                                              {"0.3, 0.4", "0.3, 0.3", "environment"},
                                              {"samples = 12", "max_bounces = 1", "bounce limit"},
                                              {"[0, 3, 4]", "[0, 3, 5]", "camera"}}) {
        SCOPED_TRACE(part);
        replace(before, after);
        expect_closed("a.exr", fmt::format("a.toml has changed; the scene differs in its {};", part));
    }
    EXPECT_THAT(succeed("info a.exr").out, HasSubstr("cannot be continued"));
}

TEST_F(ChangedScene, ARenderIsDevelopedThoughItsSceneIsBrokenOrGone) {
    succeed("render a.toml -o a.exr");
    replace("radius = 0.4", "radius = -1");
    expect_closed("a.exr", "a.toml:7");
    fs::remove(folder / "a.toml");
    expect_closed("a.exr", "which is not there");
    expect_failure(run("render a.exr --max-bounces 1 -o a.png"), 1, "--max-bounces");
}

TEST_F(ChangedScene, ARefusalQuotesTheApertureAsItWasGiven) {
    succeed("render a.toml --aperture 0.3 -o a.exr");
    expect_failure(run("render a.exr --aperture 0.5"), 1, "--aperture is 0.3 in a.exr, not 0.5");
}

/// Files that Tintype 0.2 wrote, which are never rewritten. It drew plain.obj rightly, and ignored painted.obj's paint.
class FromRelease02 : public ChangedScene {
protected:
    FromRelease02() { fs::copy(source_path("tests/cli/release-0.2"), folder.path()); }

    const std::string options = " --resolution 8x6 --spp 4 ";
};

TEST_F(FromRelease02, ARenderWhosePictureIsUnchangedGoesOn) {
    EXPECT_LE(relative_difference(render("--resume plain.exr --spp 9"), render("plain.obj" + options + "--spp 9")),
              1e-3);
    succeed("render plain.obj --seed 1 -o new.exr" + options);
    succeed("merge new.exr plain.exr -o sum.exr");
    succeed("render sum.exr --spp 9");
}

TEST_F(FromRelease02, ARenderOfAMisreadSceneIsNeverMixedWithTheRightOne) {
    const std::string words = "an earlier Tintype ignored an OBJ's ZBrush paint";
    expect_closed("painted.exr", words);
    succeed("render painted.obj --seed 1 -o new.exr" + options);
    expect_failure(run("merge new.exr painted.exr -o sum.exr"), 1, words);
    expect_failure(run("merge painted.exr new.exr -o sum.exr"), 1, words);
    succeed("render new.exr --spp 9");
}

TEST_F(FromRelease02, AFrameStaysFinishedUnlessItWasMisread) {
    const auto skipped = [&](const std::string& name) {
        return Json::parse(succeed(fmt::format("render {0}.obj --turntable 1 --json -o {0}.png {1}", name, options))
                               .out)["frames"]["skipped"];
    };
    EXPECT_EQ(skipped("plain"), 1);
    EXPECT_EQ(skipped("painted"), 0);
    EXPECT_EQ(skipped("painted"), 1);
}

TEST_F(FromRelease02, ARenderThatKeptItsEnvironmentOnItsSideGoesOnAsItWas) {
    const FloatImage resumed = render("plain.obj --up 0,0,1 --resume sideways.exr --spp 9");
    EXPECT_LE(relative_difference(resumed, read("sideways-9.pfm")), 1e-3);
}

TEST_F(ChangedScene, OnlyTheCorrectionsSinceARendersReleaseCount) {
    folder.write("a.pbrt", R"(WorldBegin Shape "trianglemesh" "point3 P" [0 0 1 1 0 1 0 1 1] "point2 uv" [0 1 1 1 0 0]
                              "vector3 S" [1 0 0 1 0 0 1 0 0])");
    succeed("render a.pbrt --resolution 8x6 --spp 2 -o a.exr");
    const auto save_as = [&](Drawing drawing) {
        Checkpoint saved = read_checkpoint(folder / "a.exr");
        saved.recipe.fingerprint.drawing = std::move(drawing);
        save(folder / "a.exr", saved.accumulation, saved.recipe);
    };
    save_as({.revision = 0});
    expect_closed("a.exr", "where pbrt's tangents meet mirrored UVs");
    save_as({.revision = current_revision + 1, .corrections = {"caustics"}});
    expect_closed("a.exr", "a later Tintype draws this scene differently (caustics)");
    for (const int revision : {1, current_revision + 1}) {
        save_as({.revision = revision});
        succeed("render a.exr --spp 3");
    }
}

}  // namespace
}  // namespace tintype::test
