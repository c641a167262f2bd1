// The main flows of inspection, in the real program's window.

#include <gmock/gmock.h>

#include "denoise/denoiser.h"
#include "image/write_image.h"
#include "inspection/inspected.h"
#include "viewer/desktop.h"

namespace tintype::test {
namespace {

using viewer::Rect;

const Rect image{.size = {480, 360}};
const Rect ball{{200, 140}, {80, 80}};
constexpr glm::ivec2 on_ball(210, 150), on_sky(440, 180);

/// The mean difference between neighbours, in 8-bit steps.
double roughness(const ByteImage& picture) {
    double sum = 0;
    for (size_t i = 1; i < picture.pixels.size(); ++i) sum += std::abs(picture.pixels[i].r - picture.pixels[i - 1].r);
    return sum / static_cast<double>(picture.pixels.size());
}

class InspectingInAWindow : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (GetParam() != "cpu" && !find_gpu()) GTEST_SKIP() << "there is no GPU";
        if (const auto tool = Desktop::missing_tool(); !tool.empty()) GTEST_SKIP() << tool << " is not installed";
        desktop.emplace();
        if (GetParam() == "cpu") return;
        const DisplaySupport support = probe_display(*find_gpu());
        if (!support.interop) GTEST_SKIP() << "no interop: " << support.obstacle;
    }

    void TearDown() override {
        if (!window) return;
        EXPECT_TRUE(window->wait_for_title(" 2 spp (finished)")) << window->title();  // layers may be catching up
        window->key("ctrl+q");
        EXPECT_EQ(program->wait_for_exit(), 0) << program->errors();
        EXPECT_THAT(program->output(), testing::ContainsRegex(R"("display_path": *")" + GetParam()));
    }

    /// Returns the finished picture.
    ByteImage launch(Words environment = {}) {
        environment.insert(environment.begin(),
                           {"--unset=TINTYPE_DISPLAY", "XDG_STATE_HOME=" + scratch.path().string()});
        program.emplace(Words{program_path(), "view", scratch.write("scene.toml", viewer::lamp_scene), "--device",
                              GetParam() == "cpu" ? "cpu" : "cuda", "--resolution", "480x360", "--spp", "2",
                              "--tonemap", "srgb", "--dither", "off", "--json"},
                        environment, scratch.path());
        window.emplace(*program);
        window->fit_to_image(image.size);
        EXPECT_TRUE(window->wait_for_title(" 2 spp (finished)"));
        EXPECT_TRUE(program->becomes_idle());
        return window->screenshot(image);
    }

    bool shows(const std::function<bool(const ByteImage&)>& condition, const Rect& part = image) {
        return eventually([&] { return condition(window->screenshot(part)); });
    }

    bool shows(const ByteImage& expected) {
        return shows([&](const ByteImage& now) { return now.pixels == expected.pixels; });
    }

    bool changes_from(const ByteImage& before, const Rect& part = image) {
        return shows([&](const ByteImage& now) { return now.pixels != before.pixels; }, part);
    }

    Scratch scratch;
    std::optional<Desktop> desktop;
    std::optional<Process> program;
    std::optional<RemoteWindow> window;
};

INSTANTIATE_TEST_SUITE_P(, InspectingInAWindow, testing::Values("cpu", "interop"),
                         [](const auto& test) { return test.param; });

TEST_P(InspectingInAWindow, LayersPathsZoomAndARegionComeAndGo) {
    const ByteImage picture = launch();
    window->key("3");
    EXPECT_TRUE(shows([](const ByteImage& now) { return now.at(240, 180).b > 250; }));
    window->key("Escape");
    EXPECT_TRUE(shows(picture));

    window->key("ctrl+4");
    const Rect between_ball_and_lamp{{130, 70}, {40, 80}};
    const ByteImage without_path = window->screenshot(between_ball_and_lamp);
    window->click(on_ball);
    EXPECT_TRUE(changes_from(without_path, between_ball_and_lamp));
    window->key("Escape");
    EXPECT_TRUE(shows(picture));

    window->key("z");
    EXPECT_TRUE(shows([&](const ByteImage& now) {
        return now.at(on_ball.x + 16, on_ball.y) == picture.at(on_ball.x + 2, on_ball.y) && now.at(470, 20).g < 50;
    }));
    window->key("0");
    EXPECT_TRUE(shows(picture));

    window->key("r");
    window->drag({400, 100}, {450, 150});
    EXPECT_TRUE(shows([](const ByteImage& now) { return now.at(420, 99).r > 200; }));
    EXPECT_TRUE(program->becomes_idle());
    window->key("r");
    EXPECT_TRUE(shows(picture));
}

TEST_P(InspectingInAWindow, ADroppedReferenceIsWipedAndFlipped) {
    launch();
    write_image(scratch / "green.pfm", FloatImage(image.size, {0, 1, 0, 1}));
    const auto is_green = [](const ByteImage& now, int x) { return now.at(x, 300) == glm::u8vec4(0, 255, 0, 255); };
    window->drop(scratch / "green.pfm");
    EXPECT_TRUE(shows([&](const ByteImage& now) { return !is_green(now, 230) && is_green(now, 250); }));
    window->drag({240, 100}, {100, 100});
    EXPECT_TRUE(shows([&](const ByteImage& now) { return !is_green(now, 90) && is_green(now, 110); }));
    window->key("x");
    EXPECT_TRUE(shows([&](const ByteImage& now) { return is_green(now, 10); }));
    window->key("x");
    EXPECT_TRUE(shows([&](const ByteImage& now) { return !is_green(now, on_sky.x); }));
    EXPECT_TRUE(program->becomes_idle());
}

TEST_P(InspectingInAWindow, DenoisingSmoothsThePictureAndThenRests) {
    if (const auto problem = why_no_denoiser()) GTEST_SKIP() << describe(*problem);
    const ByteImage picture = launch();
    const double noisy = roughness(window->screenshot(ball));
    window->key("n");
    EXPECT_TRUE(shows([&](const ByteImage& now) { return roughness(now) < noisy / 2; }, ball));
    EXPECT_TRUE(program->becomes_idle());
    window->key("n");
    EXPECT_TRUE(shows(picture));
}

TEST_P(InspectingInAWindow, WithoutTheDenoiserItSaysHowToGetIt) {
    launch({"TINTYPE_OIDN=" + scratch.path().string()});
    window->key("n");
    EXPECT_TRUE(eventually([&] { return program->errors().find("conda-forge") != std::string::npos; }));
}

}  // namespace
}  // namespace tintype::test
