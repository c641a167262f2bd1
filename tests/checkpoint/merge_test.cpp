#include <gmock/gmock.h>

#include "checkpoint/differences.h"
#include "checkpoint/merge.h"
#include "checkpoint/project.h"
#include "core/digest.h"
#include "core/files.h"

namespace tintype::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Project : public testing::Test {
protected:
    /// How the scene on disk differs from the one that was loaded at first.
    std::vector<std::string> changes(const SceneSource& now) const {
        return scene_differences({job.recipe}, "a.exr", load_job(now).recipe);
    }

    void append(const fs::path& name, std::string_view bytes) const {
        scratch.write(name, read_file(scratch / name) + std::string(bytes));
    }

    /// Changes the last texel of a PFM.
    void repaint(const fs::path& name) const {
        std::string bytes = read_file(scratch / name);
        bytes[bytes.size() - 2] ^= 1;
        scratch.write(name, bytes);
    }

    void keep(const Checkpoint& checkpoint, const fs::path& name) const {
        save(scratch / name, checkpoint.accumulation, checkpoint.recipe);
    }

    Checkpoint shard(uint32_t samples, uint32_t index, uint32_t count) {
        const SampleRange range = shard_of(job.settings.seed, samples, index, count);
        job.recipe.target = {.samples = samples};
        job.recipe.shard = {index, count};
        job.recipe.seconds = 1;
        keep(job.render(range.count, range.first), "shard.exr");
        return read_checkpoint(scratch / "shard.exr");
    }

    const Scratch scratch;
    const SceneSource source = copy_project(scratch / "project");
    Job job = load_job(source);
};
using Fingerprints = Project;
using Differences = Project;
using Places = Project;
using Merging = Project;

TEST_F(Fingerprints, AreTheDigestsOfTheFiles) {
    const Fingerprint& fingerprint = job.recipe.fingerprint;
    EXPECT_EQ(fingerprint.scene, digest_of(read_file(*source.file)));
    EXPECT_EQ(fingerprint.environment, digest_of(read_file(*source.environment)));
    EXPECT_THAT(
        fingerprint.files,
        ElementsAre(FileDigest{"textures/tiles.pfm", digest_of(read_file(scratch / "project/textures/tiles.pfm"))}));
    EXPECT_EQ(load_job({}).recipe.fingerprint.scene, digest_of(read_file(source_path("scenes/default.toml"))));
}

TEST_F(Fingerprints, DescribeWhatWasLoadedThoughTheFilesChange) {
    const ReadLog log;
    Warnings warnings;
    const Scene scene = load_source(source, warnings);
    append("project/scene.toml", "\n");
    append("project/textures/tiles.pfm", "\n");
    EXPECT_THAT(changes(source), IsEmpty());
    repaint("project/sky.pfm");
    EXPECT_THAT(changes(source), ElementsAre("scene.toml has changed", "textures/tiles.pfm has changed",
                                             "sky.pfm has changed", "the scene differs in its environment"));
    EXPECT_EQ(fingerprint_of(source, scene, log), job.recipe.fingerprint);
}

TEST_F(Fingerprints, SurviveMovingAndRenaming) {
    SceneSource moved = copy_project(scratch / "far/away");
    fs::rename(*moved.file, scratch / "far/away/renamed.toml");
    moved.file = fs::relative(scratch / "far/away/renamed.toml");
    moved.environment = source.environment;
    EXPECT_THAT(changes(moved), IsEmpty());
    EXPECT_EQ(digest_of(load_job(moved).recipe.fingerprint), digest_of(job.recipe.fingerprint));
}

TEST_F(Fingerprints, AllowForATextureThatStaysWhileItsSceneMoves) {
    const std::string text = "[camera]\neye = [0, 1, 1]\ntarget = [0, 0, 0]\n[material.a]\ncolor = '" +
                             (scratch / "project/textures/tiles.pfm").string() + "'\n[[quad]]\nmaterial = 'a'\n";
    job = load_job({.file = scratch.write("one/a.toml", text)});
    EXPECT_THAT(changes({.file = scratch.write("two/deep/a.toml", text)}), IsEmpty());
}

TEST_F(Differences, NameAFileThatHasGoneOrAppeared) {
    fs::remove(scratch / "project/textures/tiles.pfm");
    EXPECT_THAT(changes(source), ElementsAre("textures/tiles.pfm is missing", "the scene differs in its materials"));
    EXPECT_THAT(scene_differences({load_job(source).recipe}, "a.exr", job.recipe),
                ElementsAre("textures/tiles.pfm was not read for a.exr", "the scene differs in its materials"));
}

TEST_F(Differences, NameTheSceneAndItsOptions) {
    EXPECT_THAT(changes({}),
                ElementsAre("the scene is scene.toml in a.exr, not the built-in scene", HasSubstr("shapes")));
    EXPECT_THAT(changes({.file = source.file, .environment = "sky"}),
                ElementsAre(testing::EndsWith("sky.pfm in a.exr, not sky"), HasSubstr("environment")));
    Recipe other = job.recipe;
    other.source.import.frame_time = 0.5;
    other.source.edits = "# an edit";
    EXPECT_THAT(scene_differences({job.recipe}, "a.exr", other), IsEmpty()) << "they changed nothing that was loaded";
    other.fingerprint.loaded.parts["shapes"] = "moved";
    EXPECT_THAT(scene_differences({job.recipe}, "a.exr", other),
                ElementsAre("--frame-time was not given for a.exr, but is 0.5 now",
                            "a.exr has no edits from the viewer", "the scene differs in its shapes"));
}

TEST_F(Differences, EditsAreTheSameHoweverTheyAreSpaced) {
    Recipe saved, wanted;
    saved.source.edits = "[[edit.object]]\nname = \"a\"\nmove = [1, 2, 3]\n";
    wanted.source.edits = "[[edit.object]]\nmove = [ 1, 2, 3 ]\nname = 'a'\n";
    EXPECT_THAT(scene_differences({saved}, "a.exr", wanted), IsEmpty());
    wanted.source.edits += "visible = false\n";
    EXPECT_THAT(scene_differences({saved}, "a.exr", wanted), ElementsAre("a.exr has other edits from the viewer"));
}

TEST_F(Differences, NameEverySettingThatAffectsTheImage) {
    const RenderSettings saved{.camera = {.aperture_radius = 0.5}, .max_bounces = 8};
    const auto after = [&](void (*change)(RenderSettings&)) {
        RenderSettings wanted = saved;
        change(wanted);
        return list_differences(settings_differences(saved, "a.exr", wanted));
    };
    EXPECT_EQ(after([](auto& s) { s.max_bounces = 16; }), "--max-bounces is 8 in a.exr, not 16");
    EXPECT_EQ(after([](auto& s) { s.max_bounces.reset(); }), "--max-bounces is 8 in a.exr, not none");
    EXPECT_EQ(after([](auto& s) { s.resolution.y = 9; }), "--resolution is 1280x720 in a.exr, not 1280x9");
    EXPECT_EQ(after([](auto& s) { s.seed = 3; }), "--seed is 0 in a.exr, not 3");
    EXPECT_EQ(after([](auto& s) { s.sampler = SamplerKind::philox; }), "--sampler is sobol in a.exr, not philox");
    EXPECT_EQ(after([](auto& s) { s.filter = PixelFilter::box; }), "--filter is gaussian in a.exr, not box");
    EXPECT_EQ(after([](auto& s) { s.transparent = true; }), "--transparent is off in a.exr, not on");
    EXPECT_EQ(after([](auto& s) { s.repair_normals = false; }), "--repair-normals is on in a.exr, not off");
    EXPECT_EQ(after([](auto& s) { s.adaptive = true; }), "--adaptive is off in a.exr, not on");
    EXPECT_THAT(after([](auto& s) { s.camera.eye.x = 1e-6; }), HasSubstr("--eye is 0,0,1 in a.exr, not 1e-06,0,1"));
    EXPECT_THAT(after([](auto& s) { s.camera.target.y = 1; }), HasSubstr("--target"));
    EXPECT_THAT(after([](auto& s) { s.camera.up.x = 1; }), HasSubstr("--up"));
    EXPECT_THAT(after([](auto& s) { s.camera.fov_degrees = 41; }), HasSubstr("--fov is 40"));
    EXPECT_THAT(after([](auto& s) { s.camera.fov_axis = FovAxis::longer; }), HasSubstr("axis"));
    EXPECT_THAT(after([](auto& s) { s.camera.mirrored = true; }), HasSubstr("mirroring"));
    EXPECT_THAT(after([](auto& s) { s.camera.projection = Projection::orthographic; }), HasSubstr("projection"));
    EXPECT_THAT(after([](auto& s) { s.camera.aperture_radius = 0; }), HasSubstr("--aperture"));
    EXPECT_THAT(after([](auto& s) { s.camera.focus_distance = 2; }), HasSubstr("--focus is 1"));
    EXPECT_THAT(after([](auto& s) { s.camera.near_clip = 0.1; }), HasSubstr("clipping"));
    EXPECT_EQ(after([](auto& s) { s.camera.name = "other"; }), "");
    EXPECT_EQ(after([](auto& s) { s.camera.eye.z += 2e-16; }), "");
}

TEST_F(Differences, StopAChangedSceneFromBeingResumed) {
    keep(job.render(2), "a.exr");
    repaint("project/textures/tiles.pfm");
    EXPECT_THAT(error_from([&] { resume(scratch / "a.exr", 4); }),
                HasSubstr("a.exr: it cannot be continued: textures/tiles.pfm has changed"));
}

TEST_F(Places, AreFoundWhenTheRenderOrBothHaveMoved) {
    fs::create_directories(scratch / "project/out");
    keep(job.render(2), "project/out/a.exr");
    const auto scene_for = [&](const fs::path& name) {
        EXPECT_EQ(resume(scratch / name, 4).accumulation.samples, 4);
        return read_checkpoint_header(scratch / name)
            ->recipe.source.file->lexically_relative(fs::canonical(scratch.path()));
    };
    fs::copy(scratch / "project/out/a.exr", scratch / "alone.exr");
    EXPECT_THAT(error_from([&] { resume(scratch / "alone.exr", 4); }), HasSubstr("scene.toml: cannot read"));

    fs::copy(scratch / "project", scratch / "copy", fs::copy_options::recursive);
    EXPECT_EQ(scene_for("copy/out/a.exr"), "copy/scene.toml");
    append("copy/scene.toml", "\n");
    EXPECT_EQ(scene_for("copy/out/a.exr"), "copy/scene.toml");

    fs::rename(scratch / "project", scratch / "moved");
    EXPECT_EQ(scene_for("moved/out/a.exr"), "moved/scene.toml");
    fs::create_symlink(scratch / "moved/out/a.exr", scratch / "link.exr");
    EXPECT_EQ(scene_for("link.exr"), "moved/scene.toml");
    fs::rename(scratch / "alone.exr", scratch / "moved/beside.exr");
    EXPECT_EQ(scene_for("moved/beside.exr"), "moved/scene.toml");
}

TEST_F(Places, TheBuiltInSceneNeedsNone) {
    keep(load_job({.environment = "0.5,0.5,1"}).render(1), "a.exr");
    const Checkpoint resumed = resume(scratch / "a.exr", 2);
    EXPECT_FALSE(resumed.recipe.source.file);
    EXPECT_EQ(resumed.recipe.source.environment, "0.5,0.5,1");
}

TEST_F(Merging, ShardsInAnyOrderEqualTheWholeRender) {
    job.recipe.layers = {FilmLayer::albedo, FilmLayer::variance};
    for (const uint32_t samples : {3, 22}) {  // with three, some shards are empty
        const Accumulation whole = job.render(samples).accumulation;
        Merger merger;
        for (const uint32_t index : {3, 0, 4, 1, 2}) merger.add(shard(samples, index, 5), "shard.exr");
        const auto& [recipe, merged] = merger.result();
        EXPECT_EQ(merged.held, whole.held);
        EXPECT_EQ(recipe.target, StopLimits{.samples = samples});
        EXPECT_FALSE(recipe.shard);
        EXPECT_EQ(recipe.seconds, 5);
        EXPECT_LT(worst_difference(average(merged), average(whole)), 1e-6);
        EXPECT_LT(worst_difference(layer_image(merged, FilmLayer::albedo), layer_image(whole, FilmLayer::albedo)),
                  1e-6);
        EXPECT_LT(worst_difference(layer_image(merged, FilmLayer::variance), layer_image(whole, FilmLayer::variance)),
                  1e-4);
        EXPECT_NEAR(noise_of(merged)->percent, noise_of(whole)->percent, 1e-4);
    }
}

TEST_F(Merging, ResumingTheResultRendersALostShard) {
    Merger merger;
    for (const uint32_t index : {2, 0}) merger.add(shard(12, index, 3), "shard.exr");
    keep(merger.result(), "merged.exr");
    const Accumulation finished = resume(scratch / "merged.exr", *merger.result().recipe.target.samples).accumulation;
    EXPECT_LT(worst_difference(average(finished), average(job.render(12).accumulation)), 1e-6);
}

TEST_F(Merging, SeedsAddUpAndTheNoiseFallsAsItShould) {
    job.settings.resolution = {64, 48};
    std::array<Merger, 2> pairs;
    double single_noise = 0;
    for (const uint64_t seed : {4, 1, 3, 2}) {
        job.settings.seed = seed;
        const Checkpoint run = shard(16, 0, 1);
        single_noise += noise_of(run.accumulation)->percent / 4;
        pairs[seed % 2].add(run, "run.exr");
    }
    Merger all;
    for (const Merger& pair : pairs) {
        keep(pair.result(), "pair.exr");
        all.add(read_checkpoint(scratch / "pair.exr"), "pair.exr");
    }
    EXPECT_EQ(all.result().accumulation.samples, 64);
    EXPECT_EQ(all.result().recipe.target.samples, 64);
    EXPECT_NEAR(noise_of(all.result().accumulation)->percent / single_noise, 0.5, 0.05);

    keep(all.result(), "all.exr");
    EXPECT_THAT(
        resume(scratch / "all.exr", 70).accumulation.held.ranges,
        ElementsAre(SampleRange{1, 0, 22}, SampleRange{2, 0, 16}, SampleRange{3, 0, 16}, SampleRange{4, 0, 16}));
}

TEST_F(Merging, RefusalsNameTheFilesAndChangeNothing) {
    Merger merger;
    merger.add(job.render(4), "a.exr");
    merger.add(job.render(4, 4), "b.exr");
    const FloatImage before = average(merger.result().accumulation);
    const auto refusal = [&](uint32_t first) { return error_from([&] { merger.add(job.render(4, first), "c.exr"); }); };

    EXPECT_THAT(refusal(6), HasSubstr("c.exr: it repeats samples 6 to 7 of seed 0, which b.exr has too"));
    job.settings.max_bounces = 2;
    EXPECT_THAT(refusal(8), HasSubstr("c.exr: it has other options than a.exr: --max-bounces is none in a.exr, not 2"));
    repaint("project/textures/tiles.pfm");
    job = load_job(source);
    EXPECT_THAT(refusal(8), HasSubstr("c.exr: it has a different scene than a.exr: textures/tiles.pfm has changed"));
    EXPECT_EQ(merger.result().accumulation.samples, 8);
    EXPECT_EQ(average(merger.result().accumulation).pixels, before.pixels);
}

}  // namespace
}  // namespace tintype::test
