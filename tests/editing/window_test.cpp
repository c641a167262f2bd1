// Editing in the real program's window.

#include <gmock/gmock.h>

#include "core/files.h"
#include "viewer/desktop.h"
#include "workshop.h"

namespace tintype::test {
namespace {

constexpr std::string_view lamp_scene = R"(
environment = "none"
camera = { eye = [0, 0, 5] }
sphere = [{ name = "ball", material = { type = "matte", color = 0, emission = [1, 0, 0] } }]
)";

/// In a window of 1280x720, whose image is letterboxed in the 940 pixels beside the panel.
constexpr glm::ivec2 middle{470, 346}, left_of_ball{215, 346};

/// With one row in the outliner.
constexpr glm::ivec2 selected_row{1150, 245}, position_x{1071, 379};

class EditingWindow : public testing::Test {
protected:
    void SetUp() override {
        if (const std::string tool = Desktop::missing_tool(); !tool.empty())
            GTEST_SKIP() << tool << " is not installed";
        desktop.emplace();
        program.emplace(Words{program_path(), scene, "--resolution", "64x48", "--spp", "1", "--tonemap", "srgb"},
                        Words{"XDG_STATE_HOME=" + (scratch / "state").string()}, scratch.path());
        window.emplace(*program);
        ASSERT_TRUE(window->wait_for_title("(finished)"));
        window->resize({1280, 720});
        ASSERT_TRUE(shows(middle, red));
        window->key("ctrl+3");
    }

    /// Whether the picture comes to have that colour there.
    bool shows(glm::ivec2 at, glm::u8vec3 color) {
        return eventually([&] {
            const ByteImage seen = window->screenshot({.origin = at, .size = {1, 1}});
            return !seen.pixels.empty() && glm::distance(glm::vec3(seen.pixels[0]), glm::vec3(color)) < 10;
        });
    }

    /// Whether `action` comes to change the look of the ball's x field, which shows that a frame has taken it in.
    bool changes_field(const std::function<void()>& action) {
        const viewer::Rect field{.origin = position_x, .size = {1, 1}};
        const glm::u8vec4 before = window->screenshot(field).pixels.at(0);
        action();
        return eventually([&] { return window->screenshot(field).pixels.at(0) != before; });
    }

    static void mouse(Words words) {
        words.insert(words.begin(), "xdotool");
        EXPECT_EQ(Process(words).wait_for_exit(), 0);
    }

    static void slide(glm::ivec2 by) {
        mouse({"mousemove_relative", "--", std::to_string(by.x), std::to_string(by.y)});
    }

    static constexpr glm::u8vec3 black{0}, red{255, 0, 0}, green{0, 255, 0}, highlight{60, 60, 65};

    Scratch scratch;
    const std::filesystem::path scene = scratch.write("lamp.toml", lamp_scene);
    std::optional<Desktop> desktop;
    std::optional<Process> program;
    std::optional<RemoteWindow> window;
};

TEST_F(EditingWindow, ClickHideUndoDragSaveAndReload) {
    window->click(middle);
    ASSERT_TRUE(shows(selected_row, highlight));
    window->key("Delete");
    ASSERT_TRUE(shows(middle, black));
    window->key("ctrl+z");
    ASSERT_TRUE(shows(middle, red));

    // A pixel of the drag is a 500th of the scene's radius, so each half takes the ball 0.7 units to the left.
    ASSERT_TRUE(changes_field([] { slide(position_x - middle); }));
    ASSERT_TRUE(changes_field([] { mouse({"mousedown", "1"}); }));
    slide({-200, 0});
    ASSERT_TRUE(shows(left_of_ball, red));
    slide({-200, 0});
    ASSERT_TRUE(shows(middle, black));
    ASSERT_TRUE(changes_field([] { mouse({"mouseup", "1"}); }));
    window->key("ctrl+z");
    ASSERT_TRUE(shows(left_of_ball, black)) << "the drag was one step";
    window->key("ctrl+y");
    ASSERT_TRUE(shows(left_of_ball, red));

    std::string text(lamp_scene);
    write_file(scene, text.replace(text.find("[1, 0, 0]"), 9, "[0, 1, 0]"));
    ASSERT_TRUE(shows(left_of_ball, green)) << "the reload keeps the edit";

    window->key("ctrl+e");
    const std::filesystem::path saved = scratch / "lamp-edited.toml";
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(saved); }));
    EXPECT_LT(load(saved).objects.at(0).to_world[3].x, -0.5);
}

}  // namespace
}  // namespace tintype::test
