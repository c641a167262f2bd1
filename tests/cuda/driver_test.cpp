// The real program and library, with CUDA's real runtime, on a driver that cannot be used.

#include <gmock/gmock.h>

#include "render/choose_device.h"
#include "support/mock_driver.h"
#include "support/program.h"

namespace tintype::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr int too_old = 11040, no_device = 100, version_mismatch = 803, unknown_error = 999;

class MockDriver : public CommandLine {
protected:
    MockDriver() { folder.write("a.toml", ball_scene); }

    /// What it says, apart from the name of the saved file.
    std::string complaint(const std::string& preamble, const std::string& options = "") const {
        const Outcome outcome = run("render a.toml --quiet --json -o a.png " + options, preamble);
        EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
        EXPECT_THAT(outcome.out, HasSubstr("\"cpu\""));
        return outcome.err;
    }

    const CudaSupport cuda = query_cuda();
    const std::string old_driver = export_mock_driver(too_old);
    const std::string reason = cuda.built_in ? "the NVIDIA driver supports CUDA 11.4" : "built without CUDA";
    const std::string fix = cuda.built_in ? "update the driver to 5" : "install the CUDA Toolkit";
};

TEST_F(MockDriver, RenderSaysWhyItUsesTheCpuAndStrictLetsIt) {
    EXPECT_THAT(complaint(old_driver, "--strict"),
                AllOf(HasSubstr("warning: rendering on the CPU: "), HasSubstr(reason), HasSubstr(fix)));
}

TEST_F(MockDriver, AskingForTheCpuIsSilent) {
    EXPECT_THAT(complaint(old_driver, "--device cpu"), Not(HasSubstr("warning")));
}

TEST_F(MockDriver, AComputerWithoutADriverIsSilent) {
    if (std::filesystem::exists("/dev/nvidiactl") || !cuda.driver_version.empty()) GTEST_SKIP() << "it has a driver";
    EXPECT_THAT(complaint("true"), Not(HasSubstr("warning")));
}

TEST_F(MockDriver, AskingForTheGpuIsAnError) {
    expect_failure(run("render a.toml --device cuda -o a.png", old_driver), 1, reason);
}

TEST_F(MockDriver, DoctorSaysTheSame) {
    EXPECT_THAT(run("doctor", old_driver).out, AllOf(HasSubstr(reason), HasSubstr("fix: " + fix)));
}

TEST_F(MockDriver, TheLibraryWarnsToo) {
    const auto example = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "api/example_render";
    folder.write("sky.toml", "environment = [1, 1, 1]");
    const Outcome outcome = finish(start_command(shell_quote(example.string()) + " sky.toml a.png", old_driver));
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("warning: rendering on the CPU: "), HasSubstr(reason)));
}

// The driver is the oldest of the runtime's major version, so each of these also shows that it is not refused for that.
TEST_F(MockDriver, EveryOtherFailureHasItsOwnFix) {
    if (!cuda.built_in) GTEST_SKIP() << cuda.obstacle;
    const int oldest = 1000 * std::stoi(cuda.runtime_version);
    const std::string no_card = export_mock_driver(oldest, no_device);
    EXPECT_THAT(complaint(no_card + " && unset CUDA_VISIBLE_DEVICES"), HasSubstr("finds no GPU; check nvidia-smi"));
    EXPECT_THAT(complaint(no_card + " CUDA_VISIBLE_DEVICES="), HasSubstr("CUDA_VISIBLE_DEVICES=\"\"; unset"));
    EXPECT_THAT(complaint(export_mock_driver(oldest, version_mismatch)), HasSubstr("different versions; restart"));
    EXPECT_THAT(complaint(export_mock_driver(oldest, unknown_error)), HasSubstr("could not start (unknown error)"));
    EXPECT_THAT(complaint(export_mock_driver(0)), HasSubstr("libcuda.so.1, is missing or broken"));
}

}  // namespace
}  // namespace tintype::test
