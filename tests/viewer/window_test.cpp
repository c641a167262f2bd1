// The real program in a real window, on each display path.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <random>

#include "core/stopwatch.h"
#include "image/read_image.h"
#include "image/write_image.h"
#include "viewer/desktop.h"
#include "viewer/fixtures.h"

namespace tintype::test {
namespace {

using testing::HasSubstr;
using viewer::Rect;

const Rect image{.size = {240, 180}};

class RealWindow : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (GetParam() != "cpu" && !find_gpu()) GTEST_SKIP() << "there is no GPU";
        if (const std::string tool = Desktop::missing_tool(); !tool.empty())
            GTEST_SKIP() << tool << " is not installed";
        desktop.emplace();
        if (GetParam() != "interop") return;
        const DisplaySupport support = probe_display(*find_gpu());
        if (!support.interop) GTEST_SKIP() << "no interop: " << support.obstacle << "; " << support.remedy;
    }

    Words command(const char* verb, std::string_view scene, const Words& options) const {
        Words words{program_path(), verb, scratch.write("scene.toml", scene), "--device",
                    GetParam() == "cpu" ? "cpu" : "cuda"};
        words.insert(words.end(), options.begin(), options.end());
        return words;
    }

    void launch(Words options, std::string_view scene = corners_scene) {
        options.emplace_back("--json");
        const Words environment{GetParam() == "copy" ? "TINTYPE_DISPLAY=copy" : "--unset=TINTYPE_DISPLAY"};
        program.emplace(command("view", scene, options), environment, scratch.path());
        window.emplace(*program);
    }

    /// Returns the finished picture.
    ByteImage render_in_window(int samples, const std::string& tone_map = "srgb") {
        launch({"--resolution", "240x180", "--spp", std::to_string(samples), "--tonemap", tone_map});
        EXPECT_TRUE(window->wait_for_title(fmt::format(" {} spp (finished)", samples)));
        return steady_picture();
    }

    /// The title and the picture reach the X server by different routes, so the first is no promise of the second.
    ByteImage steady_picture() {
        EXPECT_TRUE(becomes_idle());
        return window->screenshot(image);
    }

    bool shows(const std::function<bool(const ByteImage&)>& condition, const Rect& part = image) {
        return eventually([&] { return condition(window->screenshot(part)); });
    }

    /// Whether it comes to spend under 5% of a core for half a second.
    bool becomes_idle() {
        Stopwatch quiet;
        double spent = program->cpu_seconds();
        return eventually([&] {
            if (program->cpu_seconds() - spent > 0.025) {
                quiet = {};
                spent = program->cpu_seconds();
            }
            return quiet.seconds() > 0.5;
        });
    }

    ByteImage save(int number) {
        const std::string name = fmt::format("tintype-scene-{:03}.png", number);
        window->key("ctrl+s");
        EXPECT_TRUE(eventually([&] { return program->errors().find(name) != std::string::npos; }));
        return std::get<ByteImage>(read_image(scratch / name));
    }

    /// Also checks that the path under test was the one in use to the end.
    void quit() {
        window->key("ctrl+q");
        EXPECT_EQ(program->wait_for_exit(), 0) << program->errors();
        EXPECT_THAT(program->output(), testing::ContainsRegex(R"("display_path": *")" + GetParam()));
    }

    Scratch scratch;
    std::optional<Desktop> desktop;
    std::optional<Process> program;
    std::optional<RemoteWindow> window;
};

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

TEST_P(RealWindow, MemoryIsFlatThrough500Resizes) {
    launch({"--spp", "1", "--max-bounces", "0"});
    std::mt19937 random(1);
    const auto resize = [&](int times) {
        for (int i = 0; i < times; ++i) {
            const glm::ivec2 size{1 + random() % 280, 1 + random() % 280};
            window->resize(size);
            ASSERT_TRUE(window->wait_for_title(fmt::format(" {}x{} ", size.x, size.y))) << program->errors();
        }
    };
    ASSERT_NO_FATAL_FAILURE(resize(30));
    const double before = program->resident_megabytes();
    ASSERT_NO_FATAL_FAILURE(resize(500));
    // Losing even one 8-bit picture each time would come to 40 MB.
    EXPECT_LT(program->resident_megabytes() - before, 20);
    quit();
    EXPECT_THAT(program->errors(), testing::Not(HasSubstr("error")));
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
    const Stopwatch waited;
    const ByteImage before = window->screenshot(middle);
    window->key("h");
    EXPECT_TRUE(shows([&](const ByteImage& picture) { return difference(picture, before).mean > 40; }, middle));
    window->key("space");
    EXPECT_TRUE(window->wait_for_title("(paused)"));
    quit();
    EXPECT_LT(waited.seconds(), 30);
}

TEST_P(RealWindow, OpensAnotherSceneByTyping) {
    const ByteImage first = render_in_window(2);
    scratch.write("other.toml", white_box_scene);
    window->key("ctrl+o");
    ASSERT_TRUE(shows([&](const ByteImage& picture) { return difference(picture, first).mean > 20; }));
    ASSERT_TRUE(becomes_idle());
    window->type("other");
    window->key("Return");
    EXPECT_TRUE(window->wait_for_title("other.toml - 240x180 - 2 spp"));
    quit();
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
    ASSERT_TRUE(becomes_idle());
    save(2);

    Process resume(
        {program_path(), "render", "--resume", saved, "--device", device, "--spp", "6", "-o", scratch / "b.exr"});
    ASSERT_EQ(resume.wait_for_exit(), 0) << resume.errors();
    const auto pixels_of = [&](const char* name) { return std::get<FloatImage>(read_image(scratch / name)).pixels; };
    EXPECT_TRUE(pixels_of("tintype-scene-002.exr") == pixels_of("b.exr"));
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
    ASSERT_TRUE(becomes_idle());
    for (const char* key : {"ctrl+2", "ctrl+3", "ctrl+4", "ctrl+5", "ctrl+6", "h", "Escape", "ctrl+o", "Escape"}) {
        const ByteImage before = window->screenshot(panel);
        window->key(key);
        EXPECT_TRUE(shows([&](const ByteImage& picture) { return difference(picture, before).mean > 0.5; }, panel))
            << key;
        EXPECT_TRUE(becomes_idle()) << key;
    }
    quit();
}

TEST_P(RealWindow, ALimitIsTypedAndEnteredBetweenTwoFrames) {
    render_in_window(2);
    window->resize({900, 500});
    ASSERT_TRUE(becomes_idle());
    window->click({800, 362});  // Samples, under Stop at
    ASSERT_TRUE(becomes_idle());
    window->key("End");
    ASSERT_TRUE(becomes_idle());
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
