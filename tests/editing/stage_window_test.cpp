// From a model to a product shot, in the real program's window.

#include <gmock/gmock.h>

#include "image/read_image.h"
#include "viewer/desktop.h"
#include "workshop.h"

namespace tintype::test {
namespace {

/// In a window of 1280x720.
constexpr glm::ivec2 corner{60, 20}, middle{470, 346}, white_button{990, 484}, on_green_handle{470, 280};

class StageWindow : public testing::Test {
protected:
    void SetUp() override {
        if (const std::string tool = Desktop::missing_tool(); !tool.empty())
            GTEST_SKIP() << tool << " is not installed";
        desktop.emplace();
    }

    void launch(const std::string& name, std::string_view text) {
        program.emplace(Words{program_path(), scratch.write(name, text), "--resolution", "64x48", "--spp", "2"},
                        Words{"XDG_STATE_HOME=" + (scratch / "state").string()}, scratch.path());
        window.emplace(*program);
    }

    bool shows(glm::ivec2 at, glm::u8vec4 color) {
        return eventually(
            [&] { return window->screenshot({.origin = at, .size = {1, 1}}).pixels == std::vector{color}; });
    }

    bool saves(const std::string& name) {
        return eventually([&] { return std::filesystem::exists(scratch / name); });
    }

    Scratch scratch;
    std::optional<Desktop> desktop;
    std::optional<Process> program;
    std::optional<RemoteWindow> window;
};

TEST_F(StageWindow, OneClickAndOneKeyGiveAPngOnWhite) {
    launch("wedge.obj", "v -1 0 1\nv 1 0 1\nv 0 0 -1\nv 0 2 0\nf 1 2 4\nf 2 3 4\nf 3 1 4\nf 3 2 1\n");
    ASSERT_TRUE(window->wait_for_title("(finished)"));
    window->resize({1280, 720});
    ASSERT_TRUE(shows(corner, {0xf2, 0xf2, 0xf2, 255}));
    window->click(white_button);
    ASSERT_TRUE(shows(corner, glm::u8vec4(255)));
    ASSERT_TRUE(program->becomes_idle());
    window->key("ctrl+s");
    ASSERT_TRUE(saves("tintype-wedge-001.png"));
    const auto picture = std::get<ByteImage>(read_image(scratch / "tintype-wedge-001.png"));
    EXPECT_EQ(picture.pixels.front(), glm::u8vec4(255));
    EXPECT_LT(picture.at(32, 24).r, 200);

    window->key("ctrl+e");
    ASSERT_TRUE(saves("wedge-edited.toml"));
    const Words render{program_path(), "render", "wedge-edited.toml", "--spp", "2", "-o", "again.png"};
    ASSERT_EQ(Process(render, {}, scratch.path()).wait_for_exit(), 0);
    EXPECT_LE(difference(std::get<ByteImage>(read_image(scratch / "again.png")), picture).largest, 1);
}

TEST_F(StageWindow, AHandleMovesTheSelectionAndADuplicateIsSaved) {
    launch("ball.toml", "camera = { eye = [0, 0, 9] }\nsphere = { name = 'ball' }");
    ASSERT_TRUE(window->wait_for_title("(finished)"));
    window->resize({1280, 720});
    window->key("ctrl+3");
    ASSERT_TRUE(program->becomes_idle());
    window->click(middle);
    ASSERT_TRUE(program->becomes_idle());
    window->drag(on_green_handle, on_green_handle - glm::ivec2(0, 100));
    ASSERT_TRUE(program->becomes_idle());
    window->key("ctrl+d");
    ASSERT_TRUE(program->becomes_idle());
    window->key("ctrl+e");
    ASSERT_TRUE(saves("ball-edited.toml"));
    const Scene scene = load(scratch / "ball-edited.toml");
    ASSERT_EQ(scene.objects.size(), 2);
    for (const Object& object : scene.objects) EXPECT_NEAR(object.to_world[3].y, 0.95, 0.1);
}

TEST_F(StageWindow, ASceneThatCannotBeReadLeavesTheWindowOpenForAnother) {
    launch("broken.toml", "[[sphere]]\nradius = 'big'");
    ASSERT_TRUE(eventually([&] { return program->errors().find("broken.toml:2") != std::string::npos; }));
    window->drop(scratch.write("sound.toml", "[[sphere]]"));
    EXPECT_TRUE(window->wait_for_title("(finished)"));
    EXPECT_THAT(window->title(), testing::HasSubstr("sound.toml"));
}

}  // namespace
}  // namespace tintype::test
