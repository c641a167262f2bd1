#include <gtest/gtest.h>

#include <cmath>

#include "support/files.h"
#include "viewer/render/frame_pacer.h"
#include "viewer/workspace/readouts.h"

namespace tintype::viewer {
namespace {

ViewerState state_in(const WindowMetrics& window) {
    ViewerState state;
    show_scene(state, facts_of({.name = "empty.toml"}));
    resize(state, window);
    follow_image_area(state);
    return state;
}

const WindowMetrics plain_window{.size = {1040, 628}, .framebuffer = {1040, 628}};  // 700x600 beside the panels

TEST(Layout, TheImageFillsAFramebufferTwiceTheWindowsSize) {
    ViewerState state = state_in({.size = {1040, 628}, .framebuffer = {2080, 1256}, .content_scale = 2});
    EXPECT_EQ(state.resolution, glm::ivec2(1400, 1200));
    EXPECT_EQ(image_rect(state), (Rect{.size = {1400, 1200}}));
    EXPECT_EQ(glm::ivec2(*image_position(state, {100, 550}) * glm::vec2(state.resolution)), glm::ivec2(200, 1100));
    EXPECT_FALSE(image_position(state, {700, 10}));

    toggle_panel(state, {});
    follow_image_area(state);
    EXPECT_EQ(image_rect(state), (Rect{.size = {2080, 1256}}));
}

TEST(Layout, AFixedResolutionIsLetterboxed) {
    ViewerState state{.window = plain_window, .resolution = {1400, 400}, .resolution_fixed = true};
    follow_image_area(state);
    EXPECT_EQ(image_rect(state), (Rect{.origin = {0, 200}, .size = {700, 200}}));
    EXPECT_FALSE(image_position(state, {350, 190}));
    EXPECT_NEAR(image_position(state, {350, 250})->y, 0.25, 0.005);
}

TEST(Layout, TheFirstWindowFitsTheScreen) {
    EXPECT_EQ(first_framebuffer({640, 360}, true, {1920, 1080}, 1), glm::ivec2(980, 668));
    EXPECT_EQ(first_framebuffer({1280, 720}, true, {1920, 1080}, 1), glm::ivec2(1620, 748));
    EXPECT_EQ(first_framebuffer({8, 6}, true, {3840, 2160}, 2), glm::ivec2(1880, 1336)) << "room for the dialogs";
    EXPECT_EQ(first_framebuffer({7680, 4320}, true, {1920, 1080}, 1), glm::ivec2(1920, 1080));
    EXPECT_EQ(first_framebuffer({800, 800}, false, {3840, 2160}, 2), glm::ivec2(2120, 1496));
    EXPECT_EQ(first_framebuffer({1920, 1080}, false, {1280, 720}, 1), glm::ivec2(1280, 668));
}

TEST(ViewerState, MinimisingKeepsTheSettingsAndOnePixelIsEnough) {
    ViewerState state = state_in(plain_window);
    const RenderSettings before = request_of(state).settings;
    resize(state, {});
    follow_image_area(state);
    EXPECT_TRUE(request_of(state).hidden);
    EXPECT_EQ(request_of(state).settings, before);

    resize(state, plain_window);
    resize(state, {.size = {1, 1}, .framebuffer = {1, 1}});
    follow_image_area(state);
    EXPECT_EQ(state.resolution, glm::ivec2(1, 1));
}

TEST(ViewerState, HidingThePanelKeepsALongRenderUntilTheCameraMoves) {
    ViewerState state = state_in(plain_window);
    toggle_panel(state, {.activity = Activity::rendering, .film = {.progress = {.seconds = 3600}}});
    follow_image_area(state);
    EXPECT_EQ(image_rect(state), (Rect{.origin = {153, 0}, .size = {733, 628}}));
    orbit(state.rig, {0.1, 0});
    follow_image_area(state);
    EXPECT_EQ(state.resolution, glm::ivec2(1040, 628));
}

TEST(ViewerState, ResizingKeepsAPausedRender) {
    ViewerState state = state_in(plain_window);
    state.paused = true;
    resize(state, {.size = {500, 500}, .framebuffer = {500, 500}});
    follow_image_area(state);
    EXPECT_EQ(state.resolution, glm::ivec2(700, 600));
}

TEST(ViewerState, ResizingKeepsALongRenderUntilItIsToFit) {
    ViewerState state = state_in(plain_window);
    resize(state, {.size = {540, 228}, .framebuffer = {540, 228}}, {.film = {.progress = {.seconds = 3600}}});
    follow_image_area(state);
    EXPECT_EQ(state.resolution, glm::ivec2(700, 600));
    fix_resolution(state, std::nullopt);
    follow_image_area(state);
    EXPECT_EQ(state.resolution, glm::ivec2(200, 200));
}

TEST(ViewerState, ALongRenderKeepsItsSizeIfTheWindowComesBackAtAnother) {
    ViewerState state = state_in(plain_window);
    const RenderStatus status{.film = {.progress = {.seconds = 3600}}};
    resize(state, {}, status);
    resize(state, {.size = {540, 228}, .framebuffer = {540, 228}}, status);
    follow_image_area(state);
    EXPECT_EQ(state.resolution, glm::ivec2(700, 600));
}

TEST(ViewerState, BookmarksFollowTheCamerasAndKeepTheirView) {
    ViewerState state = state_in(plain_window);
    const Camera first = state.rig.camera;
    orbit(state.rig, {0.1, 0});
    add_bookmark(state, "");
    const Camera second = state.rig.camera;
    orbit(state.rig, {0.1, 0});
    add_bookmark(state, "side");
    step_camera(state, 1);
    EXPECT_TRUE(same_view(state.rig.camera, first));
    step_camera(state, 1);
    EXPECT_TRUE(same_view(state.rig.camera, second));
    step_camera(state, 1);
    remove_bookmark(state, 0);
    EXPECT_EQ(camera_at(state, state.chosen_camera).name, "side");
    add_bookmark(state, "");
    EXPECT_EQ(state.bookmarks.back().name, "Bookmark 2");
}

TEST(ViewerState, ListsTheOpeningCameraOnce) {
    OpenedScene opened;
    opened.scene.cameras = {{.name = "front"}, {.eye = {3, 0, 0}}};
    opened.settings.camera = opened.scene.cameras[1];
    EXPECT_EQ(facts_of(opened).cameras.size(), 2u);
    EXPECT_EQ(facts_of(opened).first_camera, 1u);
    opened.settings.camera.fov_degrees = 10;
    EXPECT_EQ(facts_of(opened).cameras.at(facts_of(opened).first_camera).fov_degrees, 10);
}

const FilmStatus preview{.serial = 1, .view = 1, .full_size = {1920, 1080}, .divisor = 8, .quick = true};

FilmStatus with_pass(FilmStatus film, bool shown) {
    film.progress = {.samples = 1, .paths = 1000, .seconds = 0.03};
    film.shown = shown;
    return film;
}

TEST(Schedule, AQuickPassIsFinishedAndShownBeforeTheNextView) {
    const Demand moved{.view = 2};
    EXPECT_EQ(next_step(preview, moved, 0.02), Step::advance);
    EXPECT_EQ(next_step(with_pass(preview, false), moved, 0.04), Step::wait);
    EXPECT_EQ(next_step(with_pass(preview, true), moved, 0.05), Step::start_quick);
}

TEST(Schedule, SlowWorkOnAnOldViewIsDroppedUnlessNothingIsCoarser) {
    EXPECT_EQ(next_step({.view = 1, .full_size = {1920, 1080}}, {.view = 2}, 0.01), Step::start_quick);
    EXPECT_EQ(next_step(preview, {.view = 2}, 5), Step::start_quick);
    FilmStatus coarsest = preview;
    coarsest.divisor = quick_divisor(preview.full_size, 1, 1);
    EXPECT_EQ(next_step(coarsest, {.view = 2}, 5), Step::advance);
}

TEST(Schedule, FinerFilmsFollowARest) {
    const FilmStatus film = with_pass(preview, true);
    EXPECT_EQ(next_step(film, {.view = 1, .changed = 1}, 1 + rest_seconds / 2), Step::advance);
    EXPECT_EQ(next_step(film, {.view = 1, .changed = 1}, 1 + rest_seconds), Step::refine);
    EXPECT_EQ(next_step(film, {.view = 1, .limits = {.samples = 1}}, 9), Step::refine);
    EXPECT_EQ(next_step(film, {.view = 1, .paused = true}, 9), Step::wait);
    EXPECT_EQ(next_step(film, {.view = 1, .paused = true, .needs_full_pass = true}, 9), Step::refine);
}

TEST(Schedule, APreviewKeepsItsSizeThoughSmallPassesAreLessEfficient) {
    EXPECT_EQ(quick_divisor({1920, 1080}, 40e6, 2), 3);
    EXPECT_EQ(quick_divisor({1920, 1080}, 25e6, 3), 3);
}

TEST(Schedule, AQuickDeviceHardlyRests) {
    FilmStatus film{.full_size = {1920, 1080}, .divisor = 3, .progress = {.paths = 230'400, .seconds = 0.012}};
    EXPECT_LT(rest_for(film), 0.04);
    film.progress.seconds = 0.03;
    EXPECT_EQ(rest_for(film), rest_seconds);
}

TEST(Schedule, StopsAtALimitButNeverBeforeAWholePass) {
    const FilmStatus full{.view = 1, .full_size = {64, 64}, .progress = {.paths = 10, .seconds = 5}};
    EXPECT_EQ(next_step(full, {.view = 1, .limits = {.seconds = 0.01}}, 9), Step::advance);
    EXPECT_EQ(next_step(with_pass(full, true), {.view = 1, .limits = {.seconds = 0.01}}, 9), Step::wait);
    EXPECT_EQ(next_step(with_pass(full, true), {.view = 1, .limits = {.samples = 2}}, 9), Step::advance);
    EXPECT_EQ(next_step(with_pass(full, true), {.view = 1, .hidden = true}, 9), Step::wait);
}

TEST(Schedule, StopsAtANoiseOnlyOnceItCanBeTrusted) {
    FilmStatus film{.view = 1, .full_size = {64, 64}, .progress = {.samples = 2}, .noise = Noise{0.5}, .shown = true};
    const Demand demand{.view = 1, .limits = {.noise_percent = 1}};
    EXPECT_EQ(next_step(film, demand, 9), Step::advance);
    film.progress.samples = samples_to_trust_noise;
    EXPECT_EQ(next_step(film, demand, 9), Step::wait);
    film.noise = Noise{1.5};
    EXPECT_EQ(next_step(film, demand, 9), Step::advance);
}

TEST(Readouts, TheTimeLeftIsToTheNearestLimit) {
    const FilmStatus film{.full_size = {10, 10}, .progress = {.samples = 20, .paths = 2000, .seconds = 10}};
    NoiseForecast forecast;
    for (const double samples : {5.0, 10.0, 20.0}) forecast.add({samples / 2, samples, 20 / std::sqrt(samples)});
    EXPECT_FALSE(estimate_for({}, film, forecast));
    EXPECT_DOUBLE_EQ(estimate_for({.samples = 80}, film, forecast)->seconds_left, 30);
    EXPECT_DOUBLE_EQ(estimate_for({.samples = 80}, film, forecast)->done, 0.25);
    EXPECT_DOUBLE_EQ(estimate_for({.samples = 80, .seconds = 15}, film, forecast)->seconds_left, 5);
    EXPECT_NEAR(estimate_for({.samples = 800, .noise_percent = 2}, film, forecast)->seconds_left, 40, 4);
}

TEST(Readouts, BiasIsNamed) {
    ViewerState state;
    EXPECT_TRUE(badges_of(state).empty());
    state.scene.settings = {.max_bounces = 3, .adaptive = true};
    std::vector<std::string> names;
    for (const Badge& badge : badges_of(state)) names.push_back(badge.text);
    EXPECT_EQ(names, (std::vector<std::string>{"3 bounces", "Adaptive"}));
}

TEST(Schedule, ThePreviewIsAsFineAsTheDeviceAllows) {
    EXPECT_EQ(quick_divisor({1920, 1080}, 500e6, 4), 1);
    EXPECT_EQ(quick_divisor({1920, 1080}, 150e6, 4), 2);
    EXPECT_EQ(quick_divisor({1920, 1080}, 1e6, 1), 8);
    EXPECT_EQ(quick_divisor({1, 1}, 1, 1), 1);
    EXPECT_EQ(finer_divisor(finer_divisor(8)), 1);
    // On the borderline it stays as it was.
    EXPECT_EQ(quick_divisor({1920, 1080}, 280e6, 1), 1);
    EXPECT_EQ(quick_divisor({1920, 1080}, 280e6, 2), 2);
}

TEST(FramePacer, DrawsNewsAtOnceProgressLaterAndNothingElse) {
    RenderStatus status{.activity = Activity::rendering, .film = with_pass(preview, false)};
    FramePacer pacer;
    ASSERT_TRUE(pacer.wants_picture(status, 0));
    while (pacer.seconds_until_frame(status, 0.01)) {
        pacer.fetched(status.film, 0);
        pacer.drew(status, 0, 0.01);
    }
    EXPECT_FALSE(pacer.wants_picture(status, 100));

    status.film.progress = {.samples = 2, .paths = 2000};
    EXPECT_GT(pacer.seconds_until_frame(status, 0.02), 0.05);
    EXPECT_FALSE(pacer.wants_picture(status, 0.02));
    EXPECT_TRUE(pacer.wants_picture(status, 1));

    status.activity = Activity::finished;
    EXPECT_EQ(pacer.seconds_until_frame(status, 0.02), 0);
    EXPECT_TRUE(pacer.wants_picture(status, 0.02));
}

TEST(FileChooser, ListsFiltersAndOpens) {
    const test::Scratch scratch;
    for (const char* name : {"b.obj", "A.gltf", ".hidden", "models/Teapot.ply"}) scratch.write(name, "");
    FileChooser chooser = browse(scratch.path());
    std::vector<std::string> names;
    for (const FolderEntry* entry : matches(chooser)) names.push_back(entry->name);
    EXPECT_EQ(names, (std::vector<std::string>{"..", "models", "A.gltf", "b.obj"}));

    chooser.typed = "MOD";
    EXPECT_FALSE(choose_typed(chooser));
    chooser.typed = "tea";
    EXPECT_EQ(choose_typed(chooser), canonical(scratch / "models/Teapot.ply"));
    EXPECT_EQ(choose(chooser, (scratch / "b.obj").string()), scratch / "b.obj");
    EXPECT_NE(browse(scratch / "missing").problem, "");
}

}  // namespace
}  // namespace tintype::viewer
