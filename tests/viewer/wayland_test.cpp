// The real program under a Wayland compositor of the test's own.

#include <GLFW/glfw3.h>
#include <gmock/gmock.h>

#include <csignal>

#include "checkpoint/file.h"
#include "viewer/desktop.h"
#include "viewer/fixtures.h"

namespace tintype::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

#ifdef GLFW_PLATFORM_WAYLAND
constexpr bool glfw_has_wayland = true;
#else
constexpr bool glfw_has_wayland = false;
#endif

class UnderSway : public testing::Test {
protected:
    void SetUp() override {
        if (!glfw_has_wayland) GTEST_SKIP() << "this GLFW is older than 3.4, and has no Wayland";
        if (!is_installed("sway")) GTEST_SKIP() << "sway is not installed";
        const fs::path config = runtime.write("config", "xwayland disable\nswaybg_command -\n");
        sway.emplace(Words{"sway", "--unsupported-gpu", "--config", config},
                     Words{"--unset=DISPLAY", "--unset=WAYLAND_DISPLAY", "--unset=SWAYSOCK", runtime_variable,
                           "WLR_BACKENDS=headless", "WLR_RENDERER=pixman"});
        ASSERT_TRUE(eventually([&] { return sway->exit_code() || !socket("sway-ipc.").empty(); }));
        ASSERT_FALSE(sway->exit_code()) << sway->errors();
    }

    /// Empty until sway has made it.
    fs::path socket(const std::string& start) const {
        for (const fs::directory_entry& file : fs::directory_iterator(runtime.path())) {
            if (file.is_socket() && file.path().filename().string().starts_with(start)) return file;
        }
        return {};
    }

    std::string swaymsg(Words words) const {
        words.insert(words.begin(), {"swaymsg", "--raw", "--socket", socket("sway-ipc.")});
        Process tool(words);
        EXPECT_EQ(tool.wait_for_exit(), 0) << tool.errors();
        return tool.output();
    }

    /// As the title has it; 0 before there are any.
    int samples() const {
        const std::string tree = swaymsg({"--type", "get_tree"});
        const size_t end = tree.find(" spp");
        return end == std::string::npos ? 0 : std::stoi(tree.substr(tree.rfind(' ', end - 1)));
    }

    void launch(const fs::path& file) {
        program.emplace(Words{program_path(), "view", file, "--device", "cpu", "--spp", "1000000000"},
                        Words{"--unset=DISPLAY", runtime_variable, "WAYLAND_DISPLAY=" + socket("wayland-").string(),
                              "XDG_STATE_HOME=" + scratch.path().string()},
                        scratch.path());
        ASSERT_TRUE(eventually([&] { return program->exit_code() || samples() > 2; }));
        ASSERT_FALSE(program->exit_code()) << program->errors();
    }

    Scratch scratch, runtime;
    const std::string runtime_variable = "XDG_RUNTIME_DIR=" + runtime.path().string();
    std::optional<Process> sway, program;
};

TEST_F(UnderSway, AHiddenWindowRestsGoesOnWhenShownAndEndsOnASignal) {
    ASSERT_NO_FATAL_FAILURE(launch(write_long_render(scratch, "scene", corners_scene)));
    EXPECT_THAT(swaymsg({"--type", "get_tree"}), HasSubstr(R"("app_id": "tintype")"));

    swaymsg({"workspace", "2"});
    ASSERT_TRUE(program->becomes_idle());
    const int hidden_at = samples();
    swaymsg({"workspace", "1"});
    ASSERT_TRUE(eventually([&] { return samples() > hidden_at; }));

    swaymsg({"workspace", "2"});
    ASSERT_TRUE(program->becomes_idle());
    program->signal(SIGTERM);
    EXPECT_EQ(program->wait_for_exit(), 143) << program->errors();
}

TEST_F(UnderSway, AHiddenWindowCheckpointsAndSavesARenderThatAReloadRestarts) {
    ASSERT_NO_FATAL_FAILURE(launch(write_long_render(scratch, "scene", corners_scene)));
    swaymsg({"workspace", "2"});
    ASSERT_TRUE(program->becomes_idle());
    const auto shown = static_cast<uint32_t>(samples());

    scratch.write("scene.toml", white_box_scene);
    const fs::path checkpoint = scratch / "tintype/recovery" / ("running-" + std::to_string(program->id()) + ".exr");
    ASSERT_TRUE(eventually([&] { return exists(checkpoint); }));
    program->signal(SIGTERM);
    ASSERT_EQ(program->wait_for_exit(), 143) << program->errors();
    EXPECT_GE(read_checkpoint(scratch / "tintype-scene-001.exr").accumulation.samples, shown);
}

}  // namespace
}  // namespace tintype::test
