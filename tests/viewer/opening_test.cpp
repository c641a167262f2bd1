// Opening, reloading and what is remembered, without a window.

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "core/files.h"
#include "image/write_image.h"
#include "support/replaced.h"
#include "viewer/windowless.h"

namespace tintype::viewer {
namespace {

using test::replaced;
using testing::ElementsAre;
using testing::HasSubstr;

class Opening : public Windowless {
protected:
    /// Of the finished render, between the two upper balls.
    glm::vec4 sky() {
        EXPECT_TRUE(run_until(Activity::finished));
        glm::vec4 color(-1);
        workspace->with_picture([&](const Renderer& renderer, const FilmStatus& film) {
            color = renderer.read_pixel({film.size().x / 2, 1}).value().color;
        });
        return color;
    }

    bool sky_becomes(float green) {
        return run_until([&] { return std::abs(sky().g - green) < 1e-3; });
    }

    ViewerOptions remembering() const {
        return {.limits = {.samples = 1}, .preferences = scratch / "state/viewer.toml"};
    }
};

TEST_F(Opening, AChangedFileIsReloadedUnderTheSameCameraAndLook) {
    start(test::corners_scene);
    ASSERT_TRUE(sky_becomes(0.2f));
    orbit(workspace->state.rig, {0.01, 0});
    change_exposure(workspace->state, 2);
    const Camera camera = workspace->state.rig.camera;

    scratch.write("my scene.toml", replaced(test::corners_scene, "color = 0.2", "color = 0.6"));
    EXPECT_TRUE(sky_becomes(0.6f));
    EXPECT_EQ(workspace->state.rig.camera, camera);
    EXPECT_EQ(workspace->state.look.exposure, 2);
}

TEST_F(Opening, ABrokenFileLeavesTheLastGoodSceneAndItsSamplesUntilItIsMended) {
    start(test::corners_scene);
    EXPECT_FALSE(restarts([&] {
        scratch.write("my scene.toml", test::corners_scene.substr(0, 40));
        ASSERT_TRUE(run_until([&] { return !workspace->state.reload_failure.empty(); }));
    }));
    EXPECT_THAT(workspace->state.reload_failure, HasSubstr("my scene.toml:3"));

    EXPECT_FALSE(restarts([&] {
        scratch.write("my scene.toml", test::corners_scene);
        ASSERT_TRUE(run_until([&] { return workspace->state.reload_failure.empty(); }));
    }));
    scratch.write("my scene.toml", replaced(test::corners_scene, "color = 0.2", "color = 0.6"));
    EXPECT_TRUE(sky_becomes(0.6f));
}

TEST_F(Opening, AFileThatIsOnlyTouchedKeepsTheSamples) {
    start(test::corners_scene);
    EXPECT_FALSE(restarts([&] {
        write_file(scratch / "my scene.toml", test::corners_scene);
        ASSERT_TRUE(run_until([&] { return workspace->loading(); }));
        ASSERT_TRUE(finish_loading());
    }));
}

TEST_F(Opening, AnImageBecomesTheEnvironmentAndSurvivesAReload) {
    start(test::corners_scene);
    write_image(scratch / "sky.exr", FloatImage({8, 4}, {0, 0.5f, 0, 1}));
    workspace->open(scratch / "sky.exr");
    EXPECT_TRUE(sky_becomes(0.5f));
    EXPECT_TRUE(restarts([&] {
        workspace->state.live_reload = false;
        scratch.write("my scene.toml", replaced(test::corners_scene, "radius = 0.7", "radius = 0.6"));
        tap(GLFW_KEY_R, GLFW_MOD_CONTROL);
        ASSERT_TRUE(finish_loading());
    }));
    EXPECT_NEAR(sky().g, 0.5, 1e-3);
    workspace->editor()->undo();
    EXPECT_TRUE(sky_becomes(0.2f));
}

TEST_F(Opening, ACancelledLoadKeepsTheScene) {
    start(test::corners_scene);
    EXPECT_FALSE(restarts([&] {
        workspace->open(scratch.write("box.toml", test::white_box_scene));
        workspace->update();
        EXPECT_EQ(workspace->work().value().title, "Opening box.toml");
        workspace->cancel_work();
        ASSERT_TRUE(finish_loading());
    }));
    EXPECT_EQ(workspace->state.scene.name, "my scene.toml");
}

TEST_F(Opening, AModelOfAnySizeIsFramedInANarrowWindow) {
    for (const double size : {1e-6, 1.0, 1e7}) {
        const std::string text = fmt::format("v -{0} 0 0\nv {0} 0 0\nv 0 {1} 0\nf 1 2 3\n", size, size / 4);
        start_on(scratch.write("wide.obj", text), {20, 40}, {.limits = {.samples = 1}});
        ASSERT_TRUE(run_until(Activity::finished));
        const Camera& camera = workspace->state.rig.camera;
        double reach = 0;
        for (const double x : {-size, size}) {
            const glm::dvec3 offset = glm::dvec3(x, 0, 0) - camera.eye;
            const double across = glm::dot(offset, axes_of(camera).right) / glm::dot(offset, axes_of(camera).forward);
            reach = std::max(reach, std::abs(across) / half_extent(camera, 0.5).x);
        }
        EXPECT_THAT(reach, testing::AllOf(testing::Gt(0.8), testing::Lt(1))) << size;
    }
}

TEST_F(Opening, TheUpAxisStandsAModelUp) {
    start_on(scratch.write("tower.obj", "v 0 0 0\nv 1 0 0\nv 0 0 9\nf 1 2 3\n"), {40, 30}, {.limits = {.samples = 1}});
    ASSERT_TRUE(run_until(Activity::finished));
    tap(GLFW_KEY_U);
    tap(GLFW_KEY_HOME);
    const CameraAxes axes = axes_of(workspace->state.rig.camera);
    EXPECT_GT(axes.up.z, 0.9);
    EXPECT_NEAR(axes.right.z, 0, 1e-9);
    EXPECT_EQ(workspace->state.rig.upward, glm::dvec3(0, 0, 1));
    EXPECT_EQ(workspace->editor()->edits().count(), 1u) << "the studio";
}

TEST_F(Opening, AClickSelectsOrFocuses) {
    start(test::corners_scene);
    ASSERT_TRUE(run_until(Activity::finished));
    drag(GLFW_MOUSE_BUTTON_LEFT, {6, 5}, {6, 5});
    ASSERT_TRUE(run_until([&] { return workspace->editor()->outline.selected.has_value(); }));
    EXPECT_EQ(workspace->editor()->outline.selected->index, 1u);

    workspace->state.picking_focus = true;
    drag(GLFW_MOUSE_BUTTON_LEFT, {20, 15}, {20, 15});
    ASSERT_TRUE(run_until([&] { return workspace->state.rig.camera.focus_distance.has_value(); }));
    EXPECT_NEAR(focus_depth(workspace->state.rig.camera), 9.3, 0.01);
    EXPECT_EQ(workspace->editor()->outline.selected->index, 1u);
}

TEST(Metering, FollowsTheLightAndIgnoresLampsAndEmptiness) {
    FloatImage picture({48, 48}, glm::vec4(0));
    EXPECT_FALSE(exposure_for(picture));
    std::fill_n(picture.pixels.begin(), 500, glm::vec4(0.35f * 1024));
    std::fill_n(picture.pixels.begin(), 10, glm::vec4(1e9f));
    EXPECT_EQ(exposure_for(picture), -10);
    std::fill(picture.pixels.begin() + 500, picture.pixels.end(), glm::vec4(1e-3f, 1e-3f, 1e-3f, 0.1f));
    EXPECT_EQ(exposure_for(picture), -10) << "nor has the glow on a shadow floor a say";
}

TEST_F(Opening, RecentFilesAndBookmarksOutliveTheViewer) {
    start(test::corners_scene, {40, 30}, remembering());
    orbit(workspace->state.rig, {0.123, 0.045});
    add_bookmark(workspace->state, "a \"name\"\n\\ of two lines");
    const std::vector<Camera> bookmarks = workspace->state.bookmarks;
    workspace->update();
    workspace->open(scratch.write("box.toml", test::white_box_scene));
    ASSERT_TRUE(finish_loading());
    EXPECT_TRUE(workspace->state.bookmarks.empty());

    start(test::corners_scene, {40, 30}, remembering());
    EXPECT_EQ(workspace->state.bookmarks, bookmarks);
    workspace->ask_to_open();
    EXPECT_THAT(workspace->recent(), ElementsAre(scratch / "my scene.toml", scratch / "box.toml"));
}

TEST_F(Opening, DamagedPreferencesLoseNothing) {
    const auto box = scratch.write("box.toml", "");
    const std::string old = fmt::format(
        "tintype-viewer 1\nbookmark \"/a.toml\" \"cut short\" 1 2\n\xff\xfe\nrecent \"{}\"\n", box.string());
    const auto file = scratch.write("state/viewer.txt", old);
    start(test::corners_scene, {40, 30}, remembering());
    workspace->update();
    EXPECT_THAT(workspace->state.notice.value().text, HasSubstr("viewer.txt"));
    EXPECT_THAT(read_preferences(scratch / "state/viewer.toml").recent, ElementsAre(scratch / "my scene.toml", box));
    EXPECT_EQ(read_file(file), old);

    const auto damaged = scratch.write("state/viewer.toml", "version = 2\n[[recent]\n");
    start(test::corners_scene, {40, 30}, remembering());
    workspace->update();
    EXPECT_THAT(workspace->state.notice.value().text, HasSubstr("viewer.toml:2"));
    EXPECT_EQ(read_file(damaged), "version = 2\n[[recent]\n");
}

TEST_F(Opening, PreferencesOfALaterVersionAreLeftAlone) {
    const auto file = scratch.write("state/viewer.toml", "version = 3\nsomething = 'new'\n");
    start(test::corners_scene, {40, 30}, remembering());
    tap(GLFW_KEY_B);
    ASSERT_TRUE(run_until(Activity::finished));
    EXPECT_EQ(workspace->state.bookmarks.size(), 1u);
    EXPECT_EQ(read_file(file), "version = 3\nsomething = 'new'\n");
}

}  // namespace
}  // namespace tintype::viewer
