#include <GLFW/glfw3.h>
#include <gmock/gmock.h>

#include "support/mock_driver.h"
#include "viewer/desktop.h"
#include "viewer/windowless.h"

namespace tintype::viewer {
namespace {

TEST_F(Windowless, WhyTheGpuIsNotUsedIsShownOnce) {
    start(test::corners_scene, {40, 30}, {.device_warning = "the driver is too old", .limits = {.samples = 4}});
    ASSERT_TRUE(
        run_until([&] { return workspace->state.notice && workspace->state.notice->text == "the driver is too old"; }));
    tap(GLFW_KEY_ESCAPE);
    frame();
    EXPECT_FALSE(workspace->state.notice);
}

TEST(ViewerOnAnOldDriver, SaysWhyItUsesTheCpu) {
    if (const std::string tool = test::Desktop::missing_tool(); !tool.empty())
        GTEST_SKIP() << tool << " is not installed";
    const test::Desktop desktop;
    const test::Scratch scratch;
    const std::filesystem::path scene = scratch.write("scene.toml", test::corners_scene);
    test::Process program({test::program_path(), "view", scene, "--spp", "1"}, test::mock_driver(11040),
                          scratch.path());
    const test::RemoteWindow window(program);
    EXPECT_THAT(program.errors(), testing::HasSubstr("warning: rendering on the CPU: "));
}

}  // namespace
}  // namespace tintype::viewer
