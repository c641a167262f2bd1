// Which card is chosen, on computers that are described rather than present.

#include <gmock/gmock.h>

#include <algorithm>

#include "core/files.h"
#include "device/gpu_code.h"
#include "render/choose_device.h"
#include "support/files.h"

namespace tintype::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int cuda_12_0 = 12000, cuda_12_8 = 12080, cuda_13_0 = 13000;

std::string verdict(int capability, std::string_view architectures, int toolkit = cuda_12_8, int driver = cuda_12_8) {
    const auto problem = why_no_code_for({0, "the card", 0, capability}, {architectures, toolkit}, driver);
    return problem ? describe(*problem) : "runs";
}

TEST(GpuCode, MachineCodeServesLaterCardsOfItsMajorVersionAlone) {
    for (const int card : {86, 89}) EXPECT_EQ(verdict(card, "86-real"), "runs") << card;
    for (const int card : {75, 80, 90, 120}) {
        EXPECT_THAT(verdict(card, "86-real"), AllOf(HasSubstr("no code for the card"), HasSubstr("build anew")))
            << card;
    }
    EXPECT_EQ(verdict(61, "61 86"), "runs");
}

TEST(GpuCode, SuffixesNarrowIt) {
    EXPECT_EQ(verdict(100, "100a"), "runs");
    EXPECT_THAT(verdict(103, "100a"), HasSubstr("no code"));
    EXPECT_EQ(verdict(103, "100f"), "runs");
    EXPECT_THAT(verdict(120, "100f"), HasSubstr("no code"));
}

TEST(GpuCode, PtxServesLaterCardsIfTheDriverIsAsNewAsTheToolkit) {
    for (const char* architectures : {"75", "75-virtual", "86-virtual 90-real"}) {
        EXPECT_EQ(verdict(86, architectures), "runs");
        EXPECT_EQ(verdict(120, architectures, cuda_12_8, cuda_13_0), "runs");
        EXPECT_THAT(verdict(86, architectures, cuda_12_8, cuda_12_0),
                    AllOf(HasSubstr("only CUDA 12.8's PTX"), HasSubstr("driver supports CUDA 12.0"),
                          HasSubstr("update the driver")));
    }
}

TEST(GpuCode, ACardBeforeTuringIsToldWhichToolkitKnowsIt) {
    EXPECT_THAT(verdict(61, "75-virtual 90-real", cuda_13_0, cuda_13_0),
                AllOf(HasSubstr("(sm_61)"), HasSubstr("with CUDA 12")));
    EXPECT_THAT(verdict(35, "75"), HasSubstr("GTX 900"));
}

TEST(GpuCode, UnknownArchitecturesRefuseNoCard) { EXPECT_EQ(verdict(61, ""), "runs"); }

TEST(GpuCode, ThePackagesRunOnDriver525WithoutPtx) {
    const std::string presets = read_file(source_path("CMakePresets.json"));
    const std::string key = R"("CMAKE_CUDA_ARCHITECTURES": ")";
    const size_t first = presets.find(key) + key.size();
    std::string architectures = presets.substr(first, presets.find('"', first) - first);
    std::ranges::replace(architectures, ';', ' ');
    for (const int card : {75, 80, 86, 89, 90, 100, 120}) {
        EXPECT_EQ(verdict(card, architectures, cuda_12_8, cuda_12_0), "runs") << card;
    }
    EXPECT_EQ(verdict(130, architectures, cuda_12_8, cuda_13_0), "runs") << "a later card, through PTX";
}

TEST(GpuCode, AnOldDriverIsToldTheOldestThatWillDo) {
    EXPECT_EQ(describe(driver_too_old(cuda_12_8, 11040)),
              "the NVIDIA driver supports CUDA 11.4 and this program needs 12.0; update the driver to 525 or later");
    EXPECT_THAT(driver_too_old(cuda_13_0, 12040).fix, AllOf(HasSubstr("580"), HasSubstr("build with CUDA 12")));
}

class DeviceChoice : public testing::Test {
protected:
    std::string choose(const std::string& request) {
        return choose_device(request, cuda, [&](const std::string& line) { warnings.push_back(line); }).id();
    }

    CudaSupport cuda{.built_in = true,
                     .has_driver = true,
                     .gpus = {{1, "the new card", 0, 86}},
                     .unusable_gpus = {{"cuda:0", "no code", "build anew"}}};
    std::vector<std::string> warnings;
};

TEST_F(DeviceChoice, ACardWithoutCodeIsPassedOverAndNamed) {
    EXPECT_EQ(choose("auto"), "cuda:1");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("cuda:0 is not used: no code; build anew")));
}

TEST_F(DeviceChoice, AskingForItIsAnErrorThatSaysWhy) {
    EXPECT_EQ(error_from([&] { choose("cuda:0"); }), "cuda:0: no code; build anew");
}

TEST_F(DeviceChoice, NamingADeviceThatWorksIsSilent) {
    EXPECT_EQ(choose("cuda"), "cuda:1");
    EXPECT_EQ(choose("cuda:1"), "cuda:1");
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(DeviceChoice, TheCpuIsExplainedOnlyWhereThereIsADriver) {
    cuda = {.built_in = true, .obstacle = "the cause", .remedy = "the fix"};
    EXPECT_EQ(choose("auto"), "cpu");
    EXPECT_THAT(warnings, IsEmpty());
    cuda.has_driver = true;
    EXPECT_EQ(choose("auto"), "cpu");
    EXPECT_THAT(warnings, ElementsAre("rendering on the CPU: the cause; the fix, or use --device cpu"));
}

}  // namespace
}  // namespace tintype::test
