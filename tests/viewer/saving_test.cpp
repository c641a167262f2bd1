// Saving, resuming and leaving, without a window.

#include <GLFW/glfw3.h>
#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "checkpoint/file.h"
#include "core/platform/process.h"
#include "image/read_image.h"
#include "viewer/files/recovery.h"
#include "viewer/windowless.h"

namespace tintype::viewer {
namespace {

using testing::HasSubstr;

class Saving : public Windowless {
protected:
    std::filesystem::path first(const std::string& ending) const { return scratch / ("tintype-my-scene-001" + ending); }

    void hide_the_grey_ball() {
        ASSERT_TRUE(run_until([&] { return workspace->editor() != nullptr; }));
        workspace->editor()->toggle_visible({PartKind::object, 0});
    }

    /// Whether the file's pixels are those that its recipe gives, as closely as a resumed render must agree.
    static testing::AssertionResult follows_its_recipe(const std::filesystem::path& file) {
        const Accumulation saved = read_checkpoint(file).accumulation;
        const Accumulation again =
            render(test::open_scene_file(file).scene, saved.settings, saved.samples, cpu_device());
        const FloatImage a = average(saved), b = average(again);
        for (size_t i = 0; i < a.pixels.size(); ++i) {
            const float apart = glm::distance(a.pixels[i], b.pixels[i]);
            if (!(apart <= 1e-5f * glm::length(b.pixels[i]))) return testing::AssertionFailure() << i << ": " << apart;
        }
        return testing::AssertionSuccess();
    }
};

TEST_F(Saving, IsOfTheViewAtThatMomentWhateverFollows) {
    start(test::corners_scene, {160, 120});
    ASSERT_TRUE(run_until(Activity::finished));
    std::vector<Camera> cameras;
    for (int i = 0; i < 2; ++i) {
        orbit(workspace->state.rig, {0.1, 0});
        cameras.push_back(workspace->state.rig.camera);
        workspace->save();
    }
    orbit(workspace->state.rig, {0.1, 0});
    hide_the_grey_ball();
    workspace->update();
    workspace.reset();

    for (int i = 0; i < 2; ++i) {
        const auto file = i == 0 ? first(".exr") : scratch / "tintype-my-scene-002.exr";
        EXPECT_TRUE(same_view(read_checkpoint(file).accumulation.settings.camera, cameras[i]));
        EXPECT_TRUE(follows_its_recipe(file));
    }
}

TEST_F(Saving, BeforeTheSceneIsBuiltSurvivesQuitting) {
    start(test::corners_scene);
    workspace->save();
    workspace.reset();
    EXPECT_TRUE(follows_its_recipe(first(".exr")));
}

TEST_F(Saving, AnExrCarriesTheEditsAndTheLookAndGoesOnThroughAResize) {
    start(test::corners_scene);
    hide_the_grey_ball();
    change_exposure(workspace->state, 1.5f);
    ASSERT_TRUE(run_until(Activity::finished));
    workspace->save();
    ASSERT_TRUE(finish_saving());
    EXPECT_NE(read_checkpoint(first(".exr")).recipe.source.edits, "");

    start_on(first(".exr"), {100, 20}, {.limits = {.samples = 6}});
    resize(workspace->state, {.size = {500, 500}, .framebuffer = {500, 500}}, workspace->status());
    ASSERT_TRUE(run_until(Activity::finished));
    EXPECT_FALSE(restarts(
        [&] { resize(workspace->state, {.size = {600, 90}, .framebuffer = {600, 90}}, workspace->status()); }));
    EXPECT_EQ(workspace->state.look.exposure, 1.5f);
    EXPECT_EQ(workspace->status().film.progress.paths, 2u * 80 * 60);
    workspace->save();
    ASSERT_TRUE(finish_saving());
    EXPECT_TRUE(follows_its_recipe(scratch / "tintype-my-scene-002.exr"));
}

TEST_F(Saving, LayersCanBeAskedOfAFinishedRender) {
    start(test::corners_scene);
    EXPECT_FALSE(restarts([&] {
        workspace->state.saving.format = SaveFormat::exr;
        workspace->state.saving.layers = {FilmLayer::albedo, FilmLayer::depth};
        workspace->save_as_chosen();
        ASSERT_TRUE(finish_saving());
    }));
    const Accumulation saved = read_checkpoint(first(".exr")).accumulation;
    EXPECT_NEAR(layer_image(saved, FilmLayer::albedo).at(40, 30).g, 0.8, 1e-3);
    EXPECT_NEAR(std::abs(layer_image(saved, FilmLayer::depth).at(40, 30).r), 9.3, 0.02);
    EXPECT_FALSE(exists(first(".png")));
}

TEST_F(Saving, AnotherSizeAndBackgroundAreRenderedWithTheEditsAndCostNoSamples) {
    start(test::corners_scene);
    hide_the_grey_ball();
    EXPECT_FALSE(restarts([&] {
        SaveChoices& choices = workspace->state.saving;
        choices.resolution = {32, 24};
        choices.transparent = true;
        choices.samples = 3;
        workspace->save_as_chosen();
        ASSERT_TRUE(finish_saving());
    }));
    EXPECT_THAT(workspace->state.notice.value().text, HasSubstr("001.png (3 spp)"));
    const auto picture = std::get<ByteImage>(read_image(first(".png")));
    ASSERT_EQ(picture.size, glm::ivec2(32, 24));
    EXPECT_EQ(picture.at(16, 12).a, 0);
    EXPECT_EQ(picture.at(5, 4).a, 255);
    EXPECT_TRUE(follows_its_recipe(first(".exr")));
}

TEST_F(Saving, ATurntableAndSnapshotsGoIntoFoldersOfTheirOwn) {
    start(test::corners_scene);
    ASSERT_TRUE(run_until(Activity::finished));
    workspace->state.look.tone_map = ToneMap::srgb;
    SaveChoices& choices = workspace->state.saving;
    choices = {.kind = SaveKind::turntable,
               .format = SaveFormat::png,
               .folder = choices.folder,
               .samples = 4,
               .frames = 2,
               .turntable_output = TurntableOutput::frames};
    workspace->save_as_chosen();
    ASSERT_TRUE(finish_saving());
    EXPECT_EQ(test::corner_colors(std::get<ByteImage>(read_image(first("/frame-0000.png")))), "r g b rg");
    EXPECT_EQ(test::corner_colors(std::get<ByteImage>(read_image(first("/frame-0001.png")))), "g r rg b");

    choices.kind = SaveKind::snapshots;
    workspace->save_as_chosen();
    ASSERT_TRUE(finish_saving());
    for (const std::string name : {"render-00001spp.png", "render-00002spp.png", "render.png"}) {
        EXPECT_TRUE(exists(scratch / "tintype-my-scene-002" / name)) << name;
    }
}

TEST_F(Saving, AnExportShowsProgressHoldsUpQuittingAndKeepsItsSamplesWhenCancelled) {
    start(test::corners_scene);
    ASSERT_TRUE(run_until(Activity::finished));
    workspace->state.saving.resolution = {8, 6};
    workspace->state.saving.samples = 1 << 30;
    workspace->save_as_chosen();
    ASSERT_TRUE(run_until([&] { return workspace->work().value().done > 0; }));
    workspace->quit();
    EXPECT_EQ(workspace->state.overlay, Overlay::unsaved);
    workspace->cancel_work();
    ASSERT_TRUE(finish_saving());
    EXPECT_GT(read_checkpoint(first(".exr")).accumulation.samples, 0u);
}

class Leaving : public Saving {
protected:
    void SetUp() override {
        start(test::corners_scene, {40, 30}, {.limits = {.samples = 4}, .seconds_worth_saving = 0});
        ASSERT_TRUE(run_until(Activity::finished));
    }
};

TEST_F(Leaving, AsksAndCanGoBackOrInsist) {
    tap(GLFW_KEY_Q, GLFW_MOD_CONTROL);
    EXPECT_EQ(workspace->state.overlay, Overlay::unsaved);
    tap(GLFW_KEY_ESCAPE);
    tap(GLFW_KEY_Q, GLFW_MOD_CONTROL);
    frame();
    EXPECT_FALSE(workspace->state.quit);
    tap(GLFW_KEY_Q, GLFW_MOD_CONTROL);
    EXPECT_TRUE(workspace->state.quit);
    EXPECT_FALSE(exists(first(".exr")));
}

TEST_F(Leaving, DoesNotAskAboutWhatIsSaved) {
    workspace->save();
    ASSERT_TRUE(finish_saving());
    workspace->quit();
    EXPECT_TRUE(workspace->state.quit);
}

TEST_F(Leaving, StillAsksAfterSavingOnlyAPicture) {
    workspace->state.saving.format = SaveFormat::png;
    workspace->save_as_chosen();
    ASSERT_TRUE(finish_saving());
    workspace->quit();
    EXPECT_EQ(workspace->state.overlay, Overlay::unsaved);
}

TEST_F(Leaving, ACheckpointGoesWithACleanExitAndIsOfferedAfterACrash) {
    const auto preferences = scratch / "state/viewer.toml", folder = scratch / "state/recovery";
    const auto checkpoint = folder / ("running-" + std::to_string(process_id()) + ".exr");
    {
        Recovery recovery(preferences);
        ASSERT_TRUE(run_until([&] { return recovery.update(*workspace), exists(checkpoint); }));
        copy_file(checkpoint, folder / "running-99999999.exr");  // beyond any process's number
    }
    EXPECT_FALSE(exists(checkpoint));
    scratch.write("state/recovery/running-1.exr", "of a viewer that is still running");

    Recovery(preferences).offer_leftovers(*workspace);
    const auto recovered = folder / "tintype-recovered-001.exr";
    EXPECT_THAT(read_preferences(preferences).recent, testing::ElementsAre(recovered));
    EXPECT_THAT(workspace->state.notice.value().text, HasSubstr(recovered.string()));
    EXPECT_EQ(read_checkpoint(recovered).accumulation.samples, 4u);
    EXPECT_TRUE(follows_its_recipe(recovered));
}

TEST_F(Leaving, StaysIfSavingFailsAndGoesOnceItWorks) {
    workspace->state.saving.folder = scratch / "missing";
    workspace->quit();
    tap(GLFW_KEY_ENTER);
    ASSERT_TRUE(finish_saving());
    EXPECT_FALSE(workspace->state.quit);
    EXPECT_TRUE(workspace->state.notice.value().is_error);

    workspace->state.saving.folder = scratch.path();
    workspace->quit();
    tap(GLFW_KEY_ENTER);
    ASSERT_TRUE(run_until([&] { return workspace->state.quit; }));
    EXPECT_EQ(read_checkpoint(first(".exr")).accumulation.samples, 4u);
}

TEST_F(Leaving, OnASignalSavesTheRenderAndTheEditsWithoutAsking) {
    hide_the_grey_ball();
    ASSERT_TRUE(run_until(Activity::finished));
    workspace->rescue();
    workspace.reset();
    EXPECT_FALSE(test::open_scene_file(first(".toml")).scene.objects.at(0).visible);
    EXPECT_TRUE(follows_its_recipe(scratch / "tintype-my-scene-002.exr"));
}

}  // namespace
}  // namespace tintype::viewer
