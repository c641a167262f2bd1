#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "image/read_image.h"
#include "viewer/desktop.h"
#include "viewer/fixtures.h"

namespace tintype::test {

/// The real program in a real window. The parameter is the display path: "cpu", "interop" or "copy".
class RealWindow : public testing::TestWithParam<std::string> {
protected:
    static inline const viewer::Rect image{.size = {240, 180}};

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
        if (std::ranges::count(options, "240x180") > 0) window->fit_to_image(image.size);
    }

    /// Returns the finished picture.
    ByteImage render_in_window(int samples, const std::string& tone_map = "srgb") {
        launch({"--resolution", "240x180", "--spp", std::to_string(samples), "--tonemap", tone_map});
        EXPECT_TRUE(window->wait_for_title(fmt::format(" {} spp (finished)", samples)));
        return steady_picture();
    }

    /// The title and the picture reach the X server by different routes, so the first is no promise of the second.
    ByteImage steady_picture() {
        EXPECT_TRUE(program->becomes_idle());
        return window->screenshot(image);
    }

    bool shows(const std::function<bool(const ByteImage&)>& condition, const viewer::Rect& part = image) {
        return eventually([&] { return condition(window->screenshot(part)); });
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

}  // namespace tintype::test
