// --tracer, on cards that are made up, and in the real program on whatever this computer has.

#include <gmock/gmock.h>

#include "render/choose_tracer.h"
#include "support/files.h"
#include "support/program.h"

namespace tintype::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

DeviceInfo card(const std::string& name, int capability) { return {0, name, 1 << 30, capability}; }

class TracerChoice : public testing::Test {
protected:
    std::string choose(const std::string& request, const DeviceInfo& device) {
        const OptixProbe probe{.has_rt_cores =
                                   [&](const DeviceInfo&) {
                                       calls.emplace_back("ask");
                                       if (failure_to_start) throw Error(*failure_to_start);
                                       return has_cores;
                                   },
                               .load =
                                   [&](const DeviceInfo&) {
                                       calls.emplace_back("load");
                                       if (failure_to_load) throw Error(*failure_to_load);
                                   }};
        return choose_tracer(
                   request, device, [&](const std::string& line) { warnings.push_back(line); }, probe)
            .tracer();
    }

    const DeviceInfo geforce = card("NVIDIA GeForce RTX 4070", 89), h100 = card("NVIDIA H100", 90);
    bool has_cores = true;
    std::optional<Problem> failure_to_start, failure_to_load;
    std::vector<std::string> calls, warnings;
};

TEST_F(TracerChoice, AutoTakesOptixWhereThereAreRtCores) {
    for (const int capability : {75, 86, 89, 120, 130}) EXPECT_EQ(choose("auto", card("RTX", capability)), "optix");
    calls.clear();
    has_cores = false;
    EXPECT_EQ(choose("auto", card("NVIDIA T600", 75)), "software");
    EXPECT_THAT(calls, ElementsAre("ask"));
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(TracerChoice, OptixIsNotEvenStartedWhereItWouldNotBeTaken) {
    for (const DeviceInfo& device : {cpu_device(), h100, card("A100", 80), card("B200", 100), card("Tesla P40", 61),
                                     card("NVIDIA GeForce GTX 1660", 75)}) {
        EXPECT_EQ(choose("auto", device), "software") << device.name;
    }
    EXPECT_EQ(choose("software", geforce), "software");
    EXPECT_THAT(calls, IsEmpty());
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(TracerChoice, AutoSaysWhyItLeavesRtCoresIdle) {
    failure_to_load = {"", "it does not compile", ""};
    EXPECT_EQ(choose("auto", geforce), "software");
    failure_to_start = {"", "the driver is too old", "update it"};
    EXPECT_EQ(choose("auto", geforce), "software");
    EXPECT_THAT(warnings,
                ElementsAre("tracing without RT cores: it does not compile; use --tracer software",
                            "tracing without RT cores: the driver is too old; update it, or use --tracer software"));
}

TEST_F(TracerChoice, OptixIsTakenWhenAskedForOrElseIsAnError) {
    has_cores = false;
    EXPECT_EQ(choose("optix", h100), "optix");
    EXPECT_THAT(error_from([&] { choose("optix", card("GTX 1080", 61)); }), HasSubstr("the GTX 1080 is older"));
    failure_to_load = {"", "the driver is too old", "update it"};
    EXPECT_EQ(error_from([&] { choose("optix", geforce); }),
              "the OptiX tracer cannot be used: the driver is too old; update it, or use --tracer software");
    EXPECT_THAT(error_from([&] { choose("embree", geforce); }), HasSubstr("use auto, software or optix"));
}

TEST_F(TracerChoice, OnlyAutoMayLeaveOptixLaterAndThenSaysSo) {
    const OptixProbe probe{.has_rt_cores = [](const DeviceInfo&) { return true; }, .load = [](const DeviceInfo&) {}};
    EXPECT_TRUE(choose_tracer("optix", geforce, {}, probe).insists_on_tracer);
    const DeviceInfo chosen = choose_tracer("auto", geforce, {}, probe);
    EXPECT_FALSE(chosen.insists_on_tracer);
    for (const DeviceInfo& used : {chosen, geforce})
        warn_of_other_tracer(chosen, used, [&](const std::string& line) { warnings.push_back(line); });
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("without RT cores: the GPU has too little memory free")));
}

using TracerOption = CommandLine;

TEST_F(TracerOption, TheCpuTracesInSoftwareAndRefusesOptix) {
    folder.write("a.toml", ball_scene);
    const std::string render = "render a.toml --device cpu --json -o a.png ";
    for (const char* option : {"", "--tracer auto", "--tracer Software"}) {
        EXPECT_THAT(run(render + option).out, ContainsRegex("\"tracer\": ?\"software\""));
    }
    expect_failure(run("render a.toml --device cpu -o b.png --tracer optix"), 1, "it needs an NVIDIA GPU");
}

TEST_F(TracerOption, DoctorSaysWhetherOptixIsBuiltInAndWhereToGetIt) {
    if (!query_cuda().built_in) GTEST_SKIP() << query_cuda().obstacle;
    const std::string report = run("doctor").out;
    EXPECT_THAT(report, Not(HasSubstr("Speed")));
    if (error_from(optix_version) == "no error") {
        EXPECT_THAT(report, ContainsRegex("ok +OptiX +built with version " + optix_version()));
    } else {
        EXPECT_THAT(report,
                    AllOf(ContainsRegex("no +OptiX .*without OptiX"), HasSubstr("github.com/NVIDIA/optix-dev")));
    }
}

TEST_F(TracerOption, DoctorTimesEveryTracerThatWorks) {
    const DeviceInfo device = choose_device("auto");
    const Outcome outcome = run("doctor --speed");
    EXPECT_EQ(outcome.exit_code, 0) << outcome.out;
    const auto is_timed = [&](const std::string& tracer) {
        return ContainsRegex("ok +Speed +" + device.id() + ", --tracer " + tracer + ": [1-9].* samples/s, .* M rays/s");
    };
    EXPECT_THAT(outcome.out, is_timed("software"));
    EXPECT_EQ(testing::Value(outcome.out, is_timed("optix")), !why_no_optix(device).has_value());
}

}  // namespace
}  // namespace tintype::test
