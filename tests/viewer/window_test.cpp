// The real program in a real window, on each display path.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>

#include "checkpoint/file.h"
#include "image/read_image.h"
#include "image/write_image.h"
#include "viewer/panels/find_font.h"
#include "viewer/real_window.h"

namespace tintype::test {
namespace {

using testing::HasSubstr;
using viewer::Rect;

/// Another font moves the fields that some tests click on.
bool has_usual_layout() { return viewer::find_font(viewer::Weight::regular).stem().string().starts_with("Inter"); }

INSTANTIATE_TEST_SUITE_P(, RealWindow, testing::Values("cpu", "interop", "copy"),
                         [](const auto& test) { return test.param; });

TEST_P(RealWindow, ConvergesToWhatRenderWrites) {
    const std::string file = scratch / "reference.png";
    Process render(
        command("render", corners_scene,
                {"--resolution", "240x180", "--spp", "128", "--seed", "7", "--tonemap", "srgb", "-o", file}));
    ASSERT_EQ(render.wait_for_exit(), 0) << render.errors();
    const auto reference = std::get<ByteImage>(read_image(file));

    const double early = difference(render_in_window(2), reference).mean;
    quit();
    const double late = difference(render_in_window(32), reference).mean;
    quit();
    EXPECT_LT(late, early / 2.5);  // 16 times the samples give 4 or more, less the reference's own noise
    EXPECT_LT(late, 1);
}

TEST_P(RealWindow, IsUprightAndADragOrbits) {
    EXPECT_EQ(corner_colors(render_in_window(4)), "r g b rg");
    window->drag({20, 90}, {200, 90});  // the image's height is half a turn
    EXPECT_TRUE(shows([](const ByteImage& picture) { return corner_colors(picture) == "g r rg b"; }));
    window->key("Home");
    EXPECT_TRUE(shows([](const ByteImage& picture) { return corner_colors(picture) == "r g b rg"; }));
    quit();
}

TEST_P(RealWindow, ASceneInMillimetresIsExposedUnlessTheUserHasChosen) {
    const std::string scene = R"(
        camera = { eye = [0, 0, 3000], target = [0, 0, 0] }
        light = [{ type = "point", position = [0, 0, 3000], strength = 10 }]
        box = [{ size = 1000 }])";
    const auto is_lit = [](const ByteImage& picture) { return picture.at(120, 90).g > 80; };
    launch({"--resolution", "240x180", "--spp", "4"}, scene);
    EXPECT_TRUE(shows(is_lit));
    quit();

    launch({"--resolution", "240x180", "--spp", "4", "--exposure", "0"}, scene);
    ASSERT_TRUE(window->wait_for_title("(finished)"));
    EXPECT_FALSE(is_lit(steady_picture()));
    quit();
}

TEST_P(RealWindow, ExposureAndToneMapKeepTheSamples) {
    const ByteImage first = render_in_window(16);
    window->key("space");  // so that a restart could not hide by catching up
    for (const char* key : {"equal", "equal"}) window->key(key);
    // The sky is 0.2, so 0.4 now, which sRGB encodes as 170.
    EXPECT_TRUE(shows([](const ByteImage& picture) { return std::abs(picture.at(120, 5).g - 170) <= 1; }));
    for (const char* key : {"t", "minus", "t", "t", "minus", "t"}) window->key(key);
    EXPECT_TRUE(shows([&](const ByteImage& picture) { return difference(picture, first).largest == 0; }));
    EXPECT_THAT(window->title(), HasSubstr(" 16 spp (finished)"));
    quit();
}

TEST_P(RealWindow, PausesToIdleAndSavesWhatIsOnScreen) {
    launch({"--resolution", "240x180", "--exposure", "0.7"});
    ASSERT_TRUE(window->wait_for_title(" spp"));
    window->key("space");
    ASSERT_TRUE(window->wait_for_title(" spp (paused)"));
    const ByteImage on_screen = steady_picture();
    const ByteImage saved = save(1);
    EXPECT_LE(difference(on_screen, saved).largest, 1);
    const auto linear = std::get<FloatImage>(read_image(scratch / "tintype-scene-001.exr"));
    EXPECT_EQ(difference(develop(linear, {.exposure = 0.7f}), saved).largest, 0);

    window->key("t");
    EXPECT_GT(difference(on_screen, save(2)).mean, 5);
    quit();
}

TEST_P(RealWindow, FollowsResizesDownToOnePixel) {
    launch({"--spp", "2", "--tonemap", "srgb"});
    for (const glm::ivec2 size : {glm::ivec2(1, 1), {1, 200}, {200, 1}}) {
        window->resize(size);
        ASSERT_TRUE(window->wait_for_title(fmt::format(" {}x{} - 2 spp", size.x, size.y))) << program->errors();
    }
    window->resize(glm::ivec2(400, 300) + viewer::panels_size(1));
    ASSERT_TRUE(window->wait_for_title(" 400x300 - 2 spp"));
    EXPECT_TRUE(shows([](const ByteImage& picture) { return corner_colors(picture) == "r g b rg"; }, {{}, {400, 300}}));
    quit();
}

TEST_P(RealWindow, RespondsWhileAn8kWhiteBoxRenders) {
    launch({"--resolution", "7680x4320"}, white_box_scene);
    window->resize({1280, 720});
    ASSERT_TRUE(window->wait_for_title(" 7680x4320 "));
    const Rect middle{.origin = {400, 260}, .size = {200, 200}};
    ASSERT_TRUE(shows([](const ByteImage& picture) { return difference(picture, ByteImage(picture.size)).mean > 120; },
                      middle));
    const double spent = program->cpu_seconds();
    eventually([&] { return program->cpu_seconds() > spent + 4 || window->title().find(" spp") != std::string::npos; });

    // On a processor a pass takes many minutes, so an answer cannot have waited for one.

    const ByteImage before = window->screenshot(middle);
    window->key("h");
    EXPECT_TRUE(shows([&](const ByteImage& picture) { return difference(picture, before).mean > 40; }, middle));
    window->key("space");
    EXPECT_TRUE(window->wait_for_title("(paused)"));
    quit();
}

TEST_P(RealWindow, OpensAnotherSceneByTyping) {
    const ByteImage first = render_in_window(2);
    scratch.write("other.toml", white_box_scene);
    window->key("ctrl+o");
    ASSERT_TRUE(shows([&](const ByteImage& picture) { return difference(picture, first).mean > 20; }));
    ASSERT_TRUE(program->becomes_idle());
    window->type("other");
    window->key("Return");
    EXPECT_TRUE(window->wait_for_title("other.toml - 240x180 - 2 spp"));
    quit();
}

TEST_P(RealWindow, EnterAndShortcutsWaitForTheTextThatWasTypedBeforeThem) {
    if (!has_usual_layout()) GTEST_SKIP() << "the font Inter is not installed";
    const auto type_at_once = [&](const std::string& text, const char* key) {
        ASSERT_TRUE(program->becomes_idle());
        program->signal(SIGSTOP);  // so that it all arrives between two frames
        window->type(text);
        window->key(key);
        program->signal(SIGCONT);
    };
    launch({"--spp", "1", "--resolution", "64x48"});
    scratch.write("aaa-not-this-one.toml", corners_scene);
    scratch.write("aaa-the-other-one.toml", white_box_scene);
    window->key("ctrl+o");
    type_at_once("aaa-the-other", "Return");
    ASSERT_TRUE(window->wait_for_title("aaa-the-other-one.toml - 64x48 - 1 spp"));

    create_directory(scratch / "somewhere-else");
    window->key("ctrl+6");
    ASSERT_TRUE(program->becomes_idle());
    window->click({820, 215});  // Folder
    type_at_once("somewhere-else", "ctrl+s");
    ASSERT_TRUE(eventually([&] { return program->errors().find(".png") != std::string::npos; })) << program->errors();
    EXPECT_TRUE(exists(scratch / "somewhere-else/tintype-aaa-the-other-one-001.exr")) << program->errors();
    quit();
}

TEST_P(RealWindow, AKeyBringsBackALongRenderAndASignalSavesIt) {
    const std::string device = GetParam() == "cpu" ? "cpu" : "cuda";
    program.emplace(
        Words{program_path(), write_long_render(scratch, "scene", corners_scene), "--device", device, "--spp", "4"},
        Words{}, scratch.path());
    window.emplace(*program);
    ASSERT_TRUE(window->wait_for_title(" 32x24 - 4 spp (finished)")) << program->errors();
    const auto slip = [&] {
        window->drag({20, 90}, {60, 90});
        EXPECT_TRUE(eventually([&] { return window->title().find(" 32x24 ") == std::string::npos; }));
    };
    slip();
    window->key("k");
    ASSERT_TRUE(window->wait_for_title(" 32x24 - 4 spp (finished)"));
    slip();
    program->signal(SIGTERM);
    ASSERT_EQ(program->wait_for_exit(), 143);
    const Checkpoint saved = read_checkpoint(scratch / "tintype-scene-001.exr");
    EXPECT_EQ(saved.accumulation.samples, 4u);
    EXPECT_GT(saved.recipe.seconds, 3600);
}

TEST_P(RealWindow, TakesADroppedEnvironmentAndSceneAndAsksAboutTheEdit) {
    render_in_window(2);
    write_image(scratch / "green sky.hdr", FloatImage({8, 4}, {0, 1, 0, 1}));
    window->drop(scratch / "green sky.hdr");
    EXPECT_TRUE(shows([](const ByteImage& picture) { return picture.at(120, 5) == glm::u8vec4(0, 255, 0, 255); }));

    window->drop(scratch.write("other one.toml", white_box_scene));
    ASSERT_TRUE(shows([](const ByteImage& picture) { return picture.at(5, 5).g < 200; })) << "the question";
    EXPECT_THAT(window->title(), HasSubstr("scene.toml"));
    window->key("Return");
    EXPECT_TRUE(window->wait_for_title("other one.toml - 240x180 - 2 spp"));
    EXPECT_THAT(program->errors(), testing::ContainsRegex("Saved .*toml"));
    quit();
}

TEST_P(RealWindow, ASavedRenderReopensKeepsItsSizeAndResumes) {
    render_in_window(4);
    save(1);
    quit();

    const std::string device = GetParam() == "cpu" ? "cpu" : "cuda", saved = scratch / "tintype-scene-001.exr";
    program.emplace(Words{program_path(), saved, "--device", device, "--spp", "6"}, Words{}, scratch.path());
    window.emplace(*program);
    ASSERT_TRUE(window->wait_for_title("scene.toml - 240x180 - 6 spp (finished)")) << program->errors();
    window->resize({900, 500});
    ASSERT_TRUE(program->becomes_idle());
    save(2);

    Process resume(
        {program_path(), "render", "--resume", saved, "--device", device, "--spp", "6", "-o", scratch / "b.exr"});
    ASSERT_EQ(resume.wait_for_exit(), 0) << resume.errors();
    const auto pixels_of = [&](const char* name) { return std::get<FloatImage>(read_image(scratch / name)).pixels; };
    EXPECT_TRUE(pixels_of("tintype-scene-002.exr") == pixels_of("b.exr"));
}

TEST_P(RealWindow, ShowsASavedRenderWhoseSceneIsGone) {
    const std::filesystem::path saved = write_long_render(scratch, "scene", corners_scene);
    std::filesystem::remove(scratch / "scene.toml");
    program.emplace(Words{program_path(), saved, "--device", GetParam() == "cpu" ? "cpu" : "cuda", "--spp", "4"},
                    Words{}, scratch.path());
    window.emplace(*program);
    ASSERT_TRUE(window->wait_for_title("scene.toml - 32x24 - 2 spp (finished)")) << program->errors();
    EXPECT_THAT(program->errors(), HasSubstr("which is not there"));
    EXPECT_EQ(corner_colors(save(1)), "r g b rg");

    window->drag({20, 90}, {60, 90});
    ASSERT_TRUE(eventually([&] { return window->title().find(" 32x24 ") == std::string::npos; }));
    save(2);
    scratch.write("scene.toml", corners_scene);
    EXPECT_FALSE(open_scene_file(scratch / "tintype-scene-001.exr").closed);
    EXPECT_TRUE(open_scene_file(scratch / "tintype-scene-002.exr").closed) << "it is a picture of nothing";
}

TEST_P(RealWindow, ASaveOutlastsAMoveAndQuitting) {
    launch({"--resolution", "900x600", "--spp", "1"});
    ASSERT_TRUE(window->wait_for_title(" 900x600 "));
    window->drag({20, 90}, {60, 90});
    window->key("ctrl+s");
    quit();
    EXPECT_EQ(size_of(read_image(scratch / "tintype-scene-001.exr")), glm::ivec2(900, 600)) << program->errors();
}

TEST_P(RealWindow, EveryTabAndBoxDrawsAndComesToRest) {
    launch({"--spp", "2", "--resolution", "120x90"});
    window->resize({900, 700});
    ASSERT_TRUE(window->wait_for_title("(finished)"));
    const Rect panel{.origin = {560, 100}, .size = {340, 500}};
    ASSERT_TRUE(program->becomes_idle());
    for (const char* key : {"ctrl+2", "ctrl+3", "ctrl+4", "ctrl+5", "ctrl+6", "h", "Escape", "ctrl+o", "Escape"}) {
        const ByteImage before = window->screenshot(panel);
        window->key(key);
        EXPECT_TRUE(shows([&](const ByteImage& picture) { return difference(picture, before).mean > 0.5; }, panel))
            << key;
        EXPECT_TRUE(program->becomes_idle()) << key;
    }
    quit();
}

TEST_P(RealWindow, ALimitIsTypedAndEnteredBetweenTwoFrames) {
    if (!has_usual_layout()) GTEST_SKIP() << "the font Inter is not installed";
    render_in_window(2);
    window->resize({900, 500});
    ASSERT_TRUE(program->becomes_idle());
    window->click({800, 362});  // Samples, under Stop at
    ASSERT_TRUE(program->becomes_idle());
    window->key("End");
    ASSERT_TRUE(program->becomes_idle());
    window->type("1");
    window->key("Return");
    EXPECT_TRUE(window->wait_for_title(" 21 spp (finished)")) << window->title();
    quit();
}

TEST_P(RealWindow, ExplainsACopyOnceAndEndsOnASignal) {
    render_in_window(2);
    program->signal(SIGTERM);
    EXPECT_EQ(program->wait_for_exit(), 143);
    const std::string errors = program->errors();
    EXPECT_EQ(errors.find("host copy") != std::string::npos, GetParam() == "copy") << errors;
    EXPECT_EQ(errors.find("host copy"), errors.rfind("host copy"));
}

TEST(NoDisplay, TheViewerNamesRenderAndThatWorks) {
    const Scratch scratch;
    const std::string scene = scratch.write("scene.toml", corners_scene);
    // The second names a display in a form that no server can have, so it is refused without trying to connect.
    for (const Words& environment :
         {Words{"--unset=WAYLAND_DISPLAY", "--unset=DISPLAY"}, Words{"--unset=WAYLAND_DISPLAY", "DISPLAY=no-colon"}}) {
        Process view({program_path(), scene}, environment);
        EXPECT_EQ(view.wait_for_exit(), 1);
        EXPECT_THAT(view.errors(), HasSubstr("tintype render"));
        Process render({program_path(), "render", scene, "--resolution", "8x6", "--spp", "1", "-o", scratch / "a.png"},
                       environment);
        EXPECT_EQ(render.wait_for_exit(), 0) << render.errors();
    }
}

}  // namespace
}  // namespace tintype::test
