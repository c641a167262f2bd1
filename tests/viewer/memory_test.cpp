// Running out of memory: at a load, a resize and an edit, in the viewer and on the command line.

#include <gmock/gmock.h>

#include <new>

#include "core/platform/memory.h"
#include "core/platform/process.h"
#include "image/write_image.h"
#include "support/program.h"
#include "viewer/windowless.h"

namespace tintype::viewer {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST_F(Windowless, AnImageTooLargeForMainMemoryGetsFiguresAndASmallerOneRecovers) {
    if (memory_limit_bytes() > uint64_t{120} << 30) GTEST_SKIP() << "this computer could hold the largest image";
    start(test::corners_scene);
    workspace->state.layers = {.sums = {FilmSum::surface, FilmSum::variance}};
    fix_resolution(workspace->state, glm::ivec2(16384));
    workspace->render().capture();  // skips the previews
    ASSERT_TRUE(run_until(Activity::failed));
    EXPECT_THAT(workspace->status().failure,
                AllOf(HasSubstr("of main memory (film "), HasSubstr("lower --resolution")));
    fix_resolution(workspace->state, std::nullopt);
    EXPECT_TRUE(run_until(Activity::finished));
}

TEST_F(Windowless, ALoadThatRunsOutOfMemorySaysSoAndKeepsTheScene) {
    const auto load = [](const std::filesystem::path&) -> OpenedScene { throw std::bad_alloc(); };
    workspace.emplace(test::open_scene_file(scratch.write("a.toml", test::corners_scene)),
                      ViewerOptions{.device = cpu_device(), .resolution = glm::ivec2(8), .limits = {1}, .load = load},
                      WindowMetrics{.size = {400, 300}, .framebuffer = {400, 300}}, [] {});
    workspace->open("b.toml");
    ASSERT_TRUE(finish_loading());
    EXPECT_THAT(workspace->state.notice.value().text, testing::StartsWith("out of memory; "));
    EXPECT_EQ(workspace->state.scene.name, "a.toml");
}

/// Holds all of a GPU's memory but `spare_bytes`.
class Ballast {
public:
    Ballast(const DeviceInfo& gpu, uint64_t spare_bytes) : device_(open_device(gpu)) {
        Device& device = *device_;
        const Device::Memory spare = device.allocate(spare_bytes);
        for (uint64_t bytes = uint64_t{1} << 36; bytes >= 1 << 21;) {
            if (test::error_from([&] { blocks_.push_back(device.allocate(bytes)); }) != "no error") bytes /= 2;
        }
    }

private:
    std::shared_ptr<Device> device_;
    std::vector<Device::Memory> blocks_;
};

/// These would starve any other test on the GPU, so they run only when asked for, and then one at a time.
template <class Base>
class OnAFullGpu : public Base {
protected:
    void SetUp() override {
        if (!gpu) GTEST_SKIP() << "there is no GPU";
        if (!environment_variable("TINTYPE_TEST_FILL_GPU")) GTEST_SKIP() << "TINTYPE_TEST_FILL_GPU is not set";
    }

    static auto has_figures_and(const std::string& remedy) {
        return AllOf(testing::ContainsRegex("the render needs .*iB \\(geometry .*, textures .*, lights .*, film .*, "
                                            "paths .*\\) but .* has .*B free"),
                     HasSubstr(remedy), HasSubstr("--device cpu"));
    }

    const std::optional<DeviceInfo> gpu = test::find_gpu();
};

using FullGpuCommandLine = OnAFullGpu<test::CommandLine>;
using FullGpuViewer = OnAFullGpu<Windowless>;

TEST_F(FullGpuCommandLine, GivesFiguresAndARemedyForASceneAndForAResolution) {
    folder.write("a.toml", test::ball_scene);
    write_image(folder / "sky.hdr", FloatImage({16384, 8192}, glm::vec4(1)));  // 2.5 GiB on the GPU
    const Ballast ballast(*gpu, uint64_t{2} << 30);                            // the program's own context needs some
    for (const auto& [options, remedy] :
         {std::pair("--env sky.hdr", "use smaller textures"), {"--resolution 6000x6000", "lower --resolution"}}) {
        const test::Outcome outcome = run(std::string("render a.toml -o a.png --device cuda ") + options);
        test::expect_failure(outcome, 1, "a.toml: ");
        EXPECT_THAT(outcome.err, has_figures_and(remedy));
    }
}

TEST_F(FullGpuViewer, GivesFiguresAndRecoversAtAResizeAnEditAndALoad) {
    write_image(scratch / "sky.hdr", FloatImage({14000, 7000}, glm::vec4(1)));  // 1.8 GiB on the GPU
    workspace.emplace(
        test::open_scene_file(scratch.write("a.toml", test::corners_scene)),
        ViewerOptions{.device = *gpu, .resolution = glm::ivec2(64), .limits = {4}, .load = test::open_scene_file},
        WindowMetrics{.size = {400, 300}, .framebuffer = {400, 300}}, [] {});
    ASSERT_TRUE(finish_loading());
    const Ballast ballast(*gpu, 256 << 20);

    fix_resolution(workspace->state, glm::ivec2(2000));  // 275 MiB, for which the pool of paths makes room
    ASSERT_TRUE(run_until([&] { return workspace->status().film.full_size.x == 2000; }));
    ASSERT_TRUE(run_until(Activity::finished));
    fix_resolution(workspace->state, glm::ivec2(5400));  // 2 GiB, which is more than both pools can give up
    ASSERT_TRUE(run_until(Activity::failed));
    EXPECT_THAT(workspace->status().failure, has_figures_and("lower --resolution"));
    fix_resolution(workspace->state, glm::ivec2(64));
    ASSERT_TRUE(run_until(Activity::finished));

    workspace->open(scratch / "sky.hdr");
    ASSERT_TRUE(run_until(Activity::failed));
    EXPECT_THAT(workspace->status().failure, has_figures_and("use smaller textures"));
    workspace->editor()->undo();
    ASSERT_TRUE(run_until(Activity::finished));

    workspace->open(scratch.write("b.toml", "environment = 'sky.hdr'"));
    workspace->leave_without_saving();
    ASSERT_TRUE(finish_loading());
    EXPECT_THAT(workspace->state.notice.value().text,
                AllOf(HasSubstr("b.toml: "), has_figures_and("smaller textures")));
    EXPECT_EQ(workspace->state.scene.name, "a.toml");
}

}  // namespace
}  // namespace tintype::viewer
