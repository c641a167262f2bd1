// Long renders that are restarted, without a window. A render is made long by resuming an EXR that says it is.

#include <GLFW/glfw3.h>
#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "checkpoint/differences.h"
#include "checkpoint/file.h"
#include "core/files.h"
#include "image/read_image.h"
#include "viewer/files/recovery.h"
#include "viewer/windowless.h"

namespace tintype::viewer {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Keeping : public Windowless {
protected:
    void SetUp() override {
        start_on(write_long_render("my scene", test::corners_scene), {40, 30}, {.limits = {.samples = 4}});
        ASSERT_TRUE(finish_loading());
        recovery.emplace(scratch / "state/viewer.toml");
        first = samples();
    }

    fs::path write_long_render(const std::string& name, std::string_view scene) const {
        return test::write_long_render(scratch, name, scene);
    }

    /// Once the render has finished.
    Accumulation samples() {
        EXPECT_TRUE(finish_loading());
        return workspace->render().capture().get().accumulation;
    }

    /// With a limit of one sample, so that a render that started again could not pass for one that came back.
    Accumulation bring_back() {
        workspace->state.limits.samples = 1;
        tap(GLFW_KEY_K);
        return samples();
    }

    void nudge() {
        controls->move_cursor({5, 5});
        controls->scroll(1);
    }

    void open(const fs::path& file) {
        workspace->open(file);
        workspace->leave_without_saving();
        ASSERT_TRUE(finish_loading());
    }

    void rewrite_scene(std::string_view from, std::string_view to) {
        std::string text = read_file(scratch / "my scene.toml");
        write_file(scratch / "my scene.toml", text.replace(text.find(from), from.size(), to));
        ASSERT_TRUE(run_until([&] { return workspace->loading(); }));
        ASSERT_TRUE(finish_loading());
    }

    Checkpoint save_now() {
        workspace->save();
        EXPECT_TRUE(finish_saving());
        return read_checkpoint(saved);
    }

    /// The seconds of each EXR in the folder whose name starts so, to the nearest hour.
    static std::vector<long> hours_in(const fs::path& folder, const std::string& start) {
        std::vector<long> hours;
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
            const fs::path& file = entry.path();
            if (!file.filename().string().starts_with(start) || file.extension() != ".exr") continue;
            hours.push_back(std::lround(read_checkpoint(file).recipe.seconds / 3600));
        }
        return hours;
    }

    std::vector<long> checkpoints() const { return hours_in(scratch / "state/recovery", "running-"); }
    std::vector<long> saves() const { return hours_in(scratch.path(), "tintype-"); }

    bool has_checkpoints(size_t count) {
        return run_until([&] { return recovery->update(*workspace), checkpoints().size() == count; });
    }

    static testing::AssertionResult same(const Accumulation& a, const Accumulation& b) {
        if (a.settings != b.settings) return testing::AssertionFailure() << "the settings differ";
        if (a.samples != b.samples) return testing::AssertionFailure() << a.samples << " samples, not " << b.samples;
        if (average(a).pixels != average(b).pixels) return testing::AssertionFailure() << "the pixels differ";
        return testing::AssertionSuccess();
    }

    static bool holds(const fs::path& file, const Accumulation& render) {
        const Accumulation read = read_checkpoint(file).accumulation;
        return read.settings == render.settings && read.samples == render.samples &&
               std::get<FloatImage>(read_image(file)).pixels == average(render).pixels;
    }

    /// Whether two more samples give what an uninterrupted render of `scene` would.
    testing::AssertionResult goes_on_in(const Scene& scene) {
        workspace->state.limits.samples = 6;
        const Accumulation longer = samples();
        const FloatImage a = average(longer), b = average(render(scene, longer.settings, 6, cpu_device()));
        for (size_t i = 0; i < a.pixels.size(); ++i) {
            const float apart = glm::distance(a.pixels[i], b.pixels[i]);
            if (!(apart <= 1e-5f * glm::length(b.pixels[i]))) return testing::AssertionFailure() << i << ": " << apart;
        }
        return testing::AssertionSuccess();
    }

    Scene scene_on_disk() const { return test::open_scene_file(scratch / "my scene.toml").scene; }

    const fs::path saved = scratch / "tintype-my-scene-001.exr";
    std::optional<Recovery> recovery;
    Accumulation first;
};

TEST_F(Keeping, OneKeyUndoesAnyRestart) {
    const Scene scene = scene_on_disk();
    ViewerState& state = workspace->state;
    const std::vector<std::pair<const char*, std::function<void()>>> slips{
        {"the wheel", [&] { nudge(); }},
        {"an edit", [&] { workspace->editor()->toggle_visible({PartKind::object, 0}); }},
        {"undo", [&] { workspace->editor()->undo(); }},
        {"a setting", [&] { state.scene.settings.max_bounces = 0; }},
        {"a size", [&] { fix_resolution(state, glm::ivec2(16, 16)); }},
        {"another scene", [&] { open(scratch.write("box.toml", test::white_box_scene)); }},
        {"a changed file", [&] { rewrite_scene("color = 0.2", "color = 0.6"); }},
        {"a new seed", [&] { rewrite_scene("color = 0.6 }", "color = 0.2 }\nrender = { seed = 5 }"); }}};
    for (const auto& [name, slip] : slips) {
        SCOPED_TRACE(name);
        state.limits.samples = 1;
        slip();
        EXPECT_EQ(samples().samples, 1u);
        ASSERT_EQ(workspace->kept().size(), 1u);
        EXPECT_TRUE(same(bring_back(), first));
        EXPECT_THAT(workspace->kept(), IsEmpty());
        EXPECT_EQ(workspace->editor()->edits(), SceneEdits{});
    }
    EXPECT_TRUE(goes_on_in(scene));
    EXPECT_GT(save_now().recipe.seconds, 3600);
}

TEST_F(Keeping, AShortRenderIsNotKept) {
    nudge();
    samples();
    nudge();
    samples();
    EXPECT_EQ(workspace->kept().size(), 1u);
}

TEST_F(Keeping, ASlipBeforeItHasComeBackLosesNothing) {
    for (int i = 0; i < 20; ++i) {
        nudge();
        tap(GLFW_KEY_K);
        for (int frames = 0; frames < i % 4; ++frames) frame();
    }
    samples();
    nudge();
    EXPECT_TRUE(same(bring_back(), first));
    EXPECT_THAT(workspace->kept(), IsEmpty());
}

TEST_F(Keeping, QuittingAsksAndSavesTheKeptRenderAlone) {
    nudge();
    workspace->quit();  // with no frame in between
    EXPECT_EQ(workspace->state.overlay, Overlay::unsaved);
    tap(GLFW_KEY_ENTER);
    ASSERT_TRUE(run_until([&] { return workspace->state.quit; }));
    EXPECT_THAT(saves(), ElementsAre(1));
    EXPECT_TRUE(holds(saved, first));
}

TEST_F(Keeping, OnceSavedItIsNotAskedAboutButStillComesBack) {
    nudge();
    samples();
    workspace->save_kept(workspace->kept().front().id());
    ASSERT_TRUE(finish_saving());
    EXPECT_FALSE(workspace->unsaved().any());
    EXPECT_TRUE(same(bring_back(), first));
    EXPECT_FALSE(workspace->unsaved().any());
}

TEST_F(Keeping, ASignalSavesItWithItsOwnSceneAndEdits) {
    const Fingerprint fingerprint = workspace->state.scene.recipe.fingerprint;
    workspace->editor()->toggle_visible({PartKind::object, 0});
    rewrite_scene("color = 0.2", "color = 0.6");
    workspace->editor()->undo();
    workspace->rescue();
    EXPECT_TRUE(workspace->wait_for_saves());
    const Checkpoint file = read_checkpoint(saved);
    EXPECT_TRUE(holds(saved, first));
    EXPECT_EQ(file.recipe.fingerprint, fingerprint);
    EXPECT_EQ(file.recipe.source.edits, "");
}

TEST_F(Keeping, ItComesBackThoughItsFilesAreGoneAndCanBeEdited) {
    Scene scene = scene_on_disk();
    rewrite_scene("radius = 0.7", "radius = 0.1");
    fs::remove(scratch / "my scene.toml");
    ASSERT_TRUE(run_until([&] { return !workspace->state.reload_failure.empty(); }));
    EXPECT_TRUE(same(bring_back(), first));
    EXPECT_THAT(workspace->state.notice.value().text, HasSubstr("Ctrl+R"));
    EXPECT_TRUE(goes_on_in(scene));

    workspace->editor()->toggle_visible({PartKind::object, 0});
    scene.objects[0].visible = false;
    EXPECT_TRUE(goes_on_in(scene));
}

TEST_F(Keeping, LongRendersTakeTurnsEachWithItsOwnCheckpointAndAllAreSaved) {
    open(write_long_render("box", test::white_box_scene));
    const Accumulation second = samples();
    open(write_long_render("ball", "[[sphere]]"));
    const Accumulation third = samples();
    for (const Accumulation* expected : std::array<const Accumulation*, 4>{&second, &first, &third, &second}) {
        EXPECT_TRUE(same(bring_back(), *expected));
        EXPECT_EQ(workspace->kept().size(), 2u);
    }
    EXPECT_TRUE(has_checkpoints(3));
    workspace->rescue();
    EXPECT_TRUE(workspace->wait_for_saves());
    EXPECT_THAT(saves(), ElementsAre(1, 1, 1));
    recovery.reset();
    EXPECT_THAT(checkpoints(), IsEmpty());
}

TEST_F(Keeping, GoingBackToAnotherSceneAsksAboutTheEditsOfThisOne) {
    open(scratch.write("box.toml", test::white_box_scene));
    workspace->editor()->toggle_visible({PartKind::object, 1});
    tap(GLFW_KEY_K);
    ASSERT_EQ(workspace->state.overlay, Overlay::unsaved);
    tap(GLFW_KEY_ENTER);
    ASSERT_TRUE(run_until([&] { return workspace->state.scene.name == "my scene.toml"; }));
    EXPECT_TRUE(same(samples(), first));
    EXPECT_TRUE(exists(scratch / "tintype-box-001.toml"));
}

TEST_F(Keeping, TheOldestOfTooManyIsSavedBeforeItGoes) {
    const fs::path other = write_long_render("box", test::white_box_scene);
    for (size_t i = 0; i <= KeptRenders::most; ++i) {
        EXPECT_THAT(saves(), IsEmpty());
        open(other);
    }
    ASSERT_TRUE(run_until([&] { return workspace->kept().size() == KeptRenders::most; }));
    EXPECT_THAT(saves(), ElementsAre(1));
    EXPECT_TRUE(holds(saved, first));
}

TEST_F(Keeping, ARenderThatCannotBeSavedOnASignalIsOfferedNextTime) {
    open(write_long_render("box", test::white_box_scene));
    nudge();
    workspace->state.saving.folder = scratch / "missing";
    workspace->rescue();
    ASSERT_FALSE(workspace->wait_for_saves());
    recovery->preserve(*workspace);
    recovery.emplace(scratch / "state/viewer.toml");
    recovery->offer_leftovers(*workspace);
    EXPECT_THAT(hours_in(scratch / "state/recovery", "tintype-recovered-"), ElementsAre(1, 1));
}

TEST_F(Keeping, TheRenderThatFollowsLeavesItsCheckpointAlone) {
    start_on(scratch / "my scene.exr", {40, 30}, {.limits = {.samples = 4}, .seconds_worth_saving = 0});
    ASSERT_TRUE(finish_loading() && has_checkpoints(1));
    nudge();
    ASSERT_TRUE(finish_loading() && has_checkpoints(2));
    EXPECT_THAT(checkpoints(), UnorderedElementsAre(1, 0));
}

TEST_F(Keeping, AReloadOfTheSameSceneRestartsNothingAndASaveNamesTheNewFiles) {
    workspace->state.limits.samples = 1;
    EXPECT_FALSE(restarts([&] { rewrite_scene("version", "# A comment.\nversion"); }));
    EXPECT_FALSE(restarts([&] { rewrite_scene("{ radius = 0.7,", "{ name = 'ball', radius = 0.70,"); }));
    EXPECT_FALSE(restarts([&] { rewrite_scene("fov = 20", "fov = 30"); })) << "the view is the user's";
    EXPECT_FALSE(restarts([&] { workspace->reload(), finish_loading(); }));
    EXPECT_THAT(workspace->kept(), IsEmpty());
    EXPECT_TRUE(workspace->editor()->parts().object_names.find({"ball"}));
    EXPECT_EQ(camera_at(workspace->state, 0).fov_degrees, 30);
    EXPECT_TRUE(same(samples(), first));
    EXPECT_TRUE(goes_on_in(scene_on_disk()));

    const Recipe recipe = save_now().recipe;
    EXPECT_EQ(recipe.fingerprint, test::open_scene_file(scratch / "my scene.toml").recipe.fingerprint);
    EXPECT_GT(recipe.seconds, 3600);
}

TEST_F(Keeping, ARenamingRestartsOnlyIfItUndoesAnEdit) {
    rewrite_scene("{ radius = 0.7,", "{ name = 'ball', radius = 0.7,");
    workspace->editor()->toggle_visible({PartKind::object, 0});
    Scene scene = scene_on_disk();
    scene.objects[0].visible = false;
    EXPECT_FALSE(restarts([&] { rewrite_scene("version", "# A comment.\nversion"); }));
    EXPECT_TRUE(goes_on_in(scene));
    EXPECT_TRUE(restarts([&] { rewrite_scene("'ball'", "'globe'"); }));
    EXPECT_TRUE(goes_on_in(scene_on_disk()));
}

TEST_F(Keeping, AKeptRenderFollowsAReloadOfTheSameScene) {
    nudge();
    rewrite_scene("version", "# A comment.\nversion");
    EXPECT_TRUE(same(bring_back(), first));
    EXPECT_EQ(save_now().recipe.fingerprint, test::open_scene_file(scratch / "my scene.toml").recipe.fingerprint);
}

TEST_F(Keeping, AnEditedRenderResumesAfterACommentButNotAsTheUneditedScene) {
    workspace->editor()->edit_material(0, {.color = glm::vec3(0.1, 0.7, 1 / 3.0)});
    samples();
    const Checkpoint edited = save_now();
    const Recipe unedited = test::open_scene_file(scratch / "my scene.toml").recipe;
    EXPECT_FALSE(is_same_render(edited, unedited, edited.accumulation.settings));
    rewrite_scene("version", "# A comment.\nversion");
    EXPECT_FALSE(test::open_scene_file(saved).closed);
}

TEST_F(Keeping, ARenderOfAChangedSceneIsShownAndSavedAsItWas) {
    const fs::path file = write_long_render("changed", test::corners_scene);
    const Checkpoint original = read_checkpoint(file);
    scratch.write("changed.toml", test::white_box_scene);
    workspace->state.saving.layers = {FilmLayer::albedo};
    open(file);
    EXPECT_THAT(workspace->state.notice.value().text, HasSubstr("changed.toml has changed"));
    EXPECT_TRUE(same(samples(), original.accumulation));

    nudge();
    EXPECT_EQ(samples().samples, 4u) << "a new view is of the scene as it is now";
    tap(GLFW_KEY_K);
    EXPECT_TRUE(same(samples(), original.accumulation));

    workspace->save();
    ASSERT_TRUE(finish_saving());
    const fs::path copy = scratch / "tintype-changed-001.exr";
    EXPECT_TRUE(holds(copy, original.accumulation));
    EXPECT_EQ(read_checkpoint(copy).recipe.fingerprint, original.recipe.fingerprint);
}

}  // namespace
}  // namespace tintype::viewer
