#include <GLFW/glfw3.h>
#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "core/files.h"
#include "image/read_image.h"
#include "viewer/windowless.h"

namespace tintype::viewer {
namespace {

using testing::HasSubstr;

TEST_F(Windowless, MovingRestartsAndLookingDoesNot) {
    start(test::corners_scene);
    EXPECT_TRUE(restarts([&] { drag(GLFW_MOUSE_BUTTON_LEFT, {5, 5}, {20, 5}); }));
    EXPECT_TRUE(restarts([&] { drag(GLFW_MOUSE_BUTTON_MIDDLE, {5, 5}, {20, 5}); }));
    EXPECT_TRUE(restarts([&] { drag(GLFW_MOUSE_BUTTON_RIGHT, {5, 5}, {5, 20}); }));
    EXPECT_TRUE(restarts([&] { controls->scroll(1); }));
    for (const int key : {GLFW_KEY_W, GLFW_KEY_F, GLFW_KEY_HOME}) EXPECT_TRUE(restarts([&] { tap(key); })) << key;
    EXPECT_EQ(workspace->state.rig.camera.eye, glm::dvec3(0, 0, 10));

    for (const int key : {GLFW_KEY_EQUAL, GLFW_KEY_T, GLFW_KEY_H, GLFW_KEY_ESCAPE}) {
        EXPECT_FALSE(restarts([&] { tap(key); })) << key;
    }
    EXPECT_EQ(workspace->state.look.exposure, 0.5f);
    EXPECT_EQ(workspace->state.look.tone_map, ToneMap::aces);
    EXPECT_FALSE(restarts([&] { drag(GLFW_MOUSE_BUTTON_LEFT, {5, 5}, {6, 6}); })) << "a shaky click";
    EXPECT_FALSE(restarts([&] { drag(GLFW_MOUSE_BUTTON_LEFT, {100, 5}, {5, 5}); })) << "a drag from the panel";
    EXPECT_FALSE(restarts([&] { tap(GLFW_KEY_S, GLFW_MOD_CONTROL); }));
    EXPECT_FALSE(restarts([&] { tap(GLFW_KEY_TAB); }));
}

TEST_F(Windowless, ShiftTurnsAnOrbitIntoAPan) {
    start(test::corners_scene);
    drag(GLFW_MOUSE_BUTTON_LEFT, {5, 5}, {20, 5}, GLFW_MOD_SHIFT);
    const Camera& camera = workspace->state.rig.camera;
    EXPECT_LT(camera.eye.x, -1);
    EXPECT_EQ(axes_of(camera).forward, glm::dvec3(0, 0, -1));
}

TEST_F(Windowless, ADoubleClickPicksThePixelUnderTheCursorAtTwiceTheDensity) {
    start(test::corners_scene, {80, 60});
    ASSERT_TRUE(run_until(Activity::finished));
    const uint64_t serial = workspace->status().film.serial;
    for (int click = 0; click < 2; ++click) drag(GLFW_MOUSE_BUTTON_LEFT, {13, 49}, {13, 49});
    ASSERT_TRUE(run_until([&] { return workspace->state.rig.camera.focus_distance.has_value(); }));

    const glm::dvec3 pivot = workspace->state.rig.pivot;
    const double half_height = std::tan(glm::radians(10.0)) * (10 - pivot.z);
    EXPECT_NEAR(glm::distance(pivot, glm::dvec3(-1.6, -1.1, 0)), 0.5, 1e-3);
    EXPECT_NEAR(80 + pivot.x / half_height * 60, 26.5, 0.1);
    EXPECT_NEAR(60 - pivot.y / half_height * 60, 98.5, 0.1);
    frame();
    EXPECT_EQ(workspace->status().activity, Activity::finished);
    EXPECT_EQ(workspace->status().film.serial, serial);
}

TEST_F(Windowless, AnArbitraryTargetGivesWayToTheSurfaceInTheMiddle) {
    std::string scene(test::corners_scene);
    scene.replace(scene.find("target = [0, 0, 0]"), 18, "target = [0, 0, 9]");
    start(scene);
    const Camera camera = workspace->state.rig.camera;
    EXPECT_TRUE(run_until([&] { return std::abs(workspace->state.rig.pivot.z - 0.7) < 1e-3; }));
    EXPECT_EQ(workspace->state.rig.camera, camera);
}

TEST_F(Windowless, EndlessDraggingKeepsThePicturesComing) {
    start(test::white_box_scene, {400, 300}, {});
    int pictures = 0;
    uint64_t last_view = 0;
    // The view changes at every look, however soon that comes.
    EXPECT_TRUE(run_until([&] {
        orbit(workspace->state.rig, {1e-4, 0});
        if (shown.view != std::exchange(last_view, shown.view)) ++pictures;
        return pictures == 4;
    }));
    EXPECT_TRUE(shown.is_preview());
}

TEST_F(Windowless, PausingAndMinimisingKeepTheSamples) {
    start(test::corners_scene, {40, 30}, {});
    ASSERT_TRUE(run_until([&] { return shown.full_samples() > 1; }));
    const WindowMetrics window = workspace->state.window;
    const uint64_t serial = shown.serial;
    const std::function<void()> pause = [&] { tap(GLFW_KEY_SPACE); };
    const std::function<void()> minimise = [&] {
        resize(workspace->state, workspace->state.window.minimised() ? window : WindowMetrics{});
    };
    for (const auto& toggle : {pause, minimise}) {
        toggle();
        ASSERT_TRUE(run_until(Activity::paused));
        const uint32_t kept = workspace->status().film.progress.samples;
        toggle();
        ASSERT_TRUE(run_until([&] { return shown.progress.samples > kept; }));
        EXPECT_EQ(shown.serial, serial);
    }
}

TEST_F(Windowless, ASaveWaitsForAFullPassEvenWhenPaused) {
    start(test::corners_scene, {160, 120}, {});
    tap(GLFW_KEY_SPACE);
    ASSERT_TRUE(run_until(Activity::paused));
    ASSERT_TRUE(shown.is_preview());
    workspace->save();
    ASSERT_TRUE(run_until([&] { return !workspace->saving(); }));
    EXPECT_EQ(size_of(read_image(scratch / "tintype-my-scene-001.exr")), glm::ivec2(320, 240));
}

TEST_F(Windowless, SavesNeverOverwriteAndSurviveQuitting) {
    start(test::corners_scene);
    ASSERT_TRUE(run_until(Activity::finished));
    scratch.write("tintype-my-scene-001.png", "mine");
    workspace->save();
    workspace->save();
    const RenderSettings settings = request_of(workspace->state).settings;
    drag(GLFW_MOUSE_BUTTON_LEFT, {5, 5}, {20, 5});
    workspace->update();
    workspace.reset();

    EXPECT_EQ(read_file(scratch / "tintype-my-scene-001.png"), "mine");
    const Scene scene = test::open_scene_file(scratch / "my scene.toml").scene;
    const FloatImage expected = average(render(scene, settings, 4, cpu_device()));
    for (const std::string name : {"tintype-my-scene-002", "tintype-my-scene-003"}) {
        EXPECT_TRUE(std::get<FloatImage>(read_image(scratch / (name + ".exr"))).pixels == expected.pixels);
        EXPECT_TRUE(exists(scratch / (name + ".png")));
    }
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 6);
}

TEST_F(Windowless, AFailedSaveIsShown) {
    start(test::corners_scene);
    remove_all(scratch.path());
    workspace->save();
    ASSERT_TRUE(run_until([&] { return workspace->state.notice.has_value(); }));
    EXPECT_TRUE(workspace->state.notice->is_error);
    EXPECT_THAT(workspace->state.notice->text, HasSubstr("tintype-my-scene-001.exr: cannot be written"));
}

TEST_F(Windowless, AFailedLoadKeepsTheSceneAndAGoodOneReplacesIt) {
    start(test::corners_scene);
    EXPECT_FALSE(restarts([&] {
        workspace->open(scratch.write("broken.toml", "[camera"));
        ASSERT_TRUE(run_until([&] { return !workspace->loading(); }));
    }));
    EXPECT_EQ(workspace->state.scene.name, "my scene.toml");
    EXPECT_THAT(workspace->state.notice.value().text, HasSubstr("broken.toml:1"));

    workspace->open(scratch.write("box.toml", test::white_box_scene));
    ASSERT_TRUE(run_until([&] { return workspace->state.scene.name == "box.toml" && !workspace->loading(); }));
    EXPECT_EQ(workspace->state.rig.camera.eye.z, 1.5);
    workspace->focus_at({20, 20});
    EXPECT_TRUE(run_until([&] { return std::abs(workspace->state.rig.pivot.z + 2) < 1e-3; })) << "the far wall";
}

TEST_F(Windowless, ARenderFailureIsReportedAndTheNextViewRecovers) {
    start(test::corners_scene);
    workspace->state.rig.camera.eye.z = 1e30;
    ASSERT_TRUE(run_until(Activity::failed));
    EXPECT_THAT(workspace->status().failure, HasSubstr("camera"));
    tap(GLFW_KEY_HOME);
    EXPECT_TRUE(run_until(Activity::finished));
}

}  // namespace
}  // namespace tintype::viewer
