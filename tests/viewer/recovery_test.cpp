#include "viewer/files/recovery.h"
#include "checkpoint/file.h"
#include "core/platform/process.h"
#include "viewer/windowless.h"

namespace tintype::viewer {
namespace {

TEST_F(Windowless, ARenderThatGoesOnIsCheckpointedAtEachIntervalAndNoSooner) {
    start(test::corners_scene, {8, 6}, {.seconds_worth_saving = 0});
    const std::string name = "recovery/running-" + std::to_string(process_id()) + ".exr";
    constexpr double interval = 0.2;
    Recovery often(scratch / "often/viewer.toml", interval), seldom(scratch / "seldom/viewer.toml", 1e6);
    const auto seconds_saved = [&] {
        often.update(*workspace);
        seldom.update(*workspace);
        return exists(scratch / "often" / name) ? read_checkpoint(scratch / "often" / name).recipe.seconds : 0;
    };

    double first = 0;
    ASSERT_TRUE(run_until([&] { return (first = seconds_saved()) > 0; }));
    EXPECT_GT(first, interval);
    ASSERT_TRUE(run_until([&] { return seconds_saved() > first + interval; }));
    EXPECT_FALSE(exists(scratch / "seldom" / name));
}

}  // namespace
}  // namespace tintype::viewer
