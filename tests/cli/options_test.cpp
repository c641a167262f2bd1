// Absurd values, for every option of every command.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "cli/arguments.h"
#include "core/platform/memory.h"
#include "support/caps.h"
#include "support/program.h"

namespace tintype::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Words = std::vector<std::string>;

/// The message that ends the program with the code for wrong usage, or "accepted".
std::string usage_error(const std::string& command, const std::string& option, const std::string& value) {
    Words words{"tintype", command, "a.exr"};
    if (command == "compare") words.emplace_back("b.exr");
    if (command == "render" || command == "merge") words.emplace_back("--output=c.exr");
    if (command == "render" || command == "view") words[2] = "missing.toml";
    words.insert(words.end(), {option, value});
    try {
        cli::parse_arguments(words, cli::tintype_syntax);
    } catch (const cli::UsageError& error) {
        return error.what();
    }
    return "accepted";
}

/// Calls `visit(command, option)` for each option that takes a value.
template <class Visit>
void for_each_option(const Visit& visit) {
    cli::Options unused;
    for (const cli::CommandSyntax& command : cli::tintype_syntax(unused).commands) {
        for (const cli::Section& section : command.sections) {
            for (const cli::OptionSyntax& option : section.options) {
                if (option.takes == cli::Takes::nothing || !option.name.starts_with('-')) continue;
                visit(command.name, option.name.substr(0, option.name.find(',')));
            }
        }
    }
}

TEST(Options, EachRefusesNonsenseByName) {
    const std::set<std::string> take_any_name{"--camera",  "--cameras", "--motion-to",
                                              "--variant", "--resume",  "--animation"};
    const std::set<std::string> take_zero{"--aperture",    "--env",      "--exposure",     "--frame-time",
                                          "--max-bounces", "--seed",     "--env-rotation", "--env-strength",
                                          "--smooth",      "--backdrop", "--floor-color",  "--floor-height"};
    int options = 0;
    for_each_option([&](const std::string& command, const std::string& option) {
        ++options;
        Words values{""};
        if (!take_any_name.contains(option)) {
            values.insert(values.end(),
                          {"nan", "inf", "-inf", "1e999", "99999999999999999999999", "1,5", "nan,0,0", "0,1e999,0"});
            if (option != "--floor-height") values.emplace_back("-1000");
            if (!take_zero.contains(option)) values.emplace_back("0");
        }
        for (const std::string& value : values) {
            EXPECT_THAT(usage_error(command, option, value),
                        StartsWith(fmt::format("{}: \"{}\" is not ", option, value)))
                << command;
        }
    });
    EXPECT_GT(options, 50);
    for (const std::string& option : take_zero) EXPECT_EQ(usage_error("render", option, "0"), "accepted");
}

TEST(Options, EachHasItsOwnRange) {
    const std::map<std::string, std::vector<std::string>> refused{
        {"--spp", {"0", "-1", "1.5", "many", "2147483648", "99999999999999999999999", ""}},
        {"--time", {"0", "-3", "nan", "inf", "1,5"}},
        {"--resolution", {"0x10", "100", "10x", "-4x4", "40000x10", "32768x32768", "4x4x4"}},
        {"--max-bounces", {"-1", "1e9"}},
        {"--device", {"gpu", "cuda:", "cuda:-1"}},
        {"--tracer", {"embree", "rtx"}},
        {"--seed", {"-1", "18446744073709551616"}},
        {"--sampler", {"halton"}},
        {"--filter", {"sinc"}},
        {"--env", {"1,1", "-1,0,0", "nan,0,0", "-2", ""}},
        {"--eye", {"1,2", "1,2,3,4", "1,,3", "1e99,0,0", "nan,0,0"}},
        {"--up", {"0,0,0"}},
        {"--fov", {"0", "180", "-40"}},
        {"--aperture", {"-1"}},
        {"--focus", {"0"}},
        {"--exposure", {"1000", "nan"}},
        {"--tonemap", {"filmic"}},
        {"--frame-time", {"-1"}},
        {"--repair-normals", {"maybe"}},
        {"--noise", {"0", "-1", "101", "1%"}},
        {"--layers", {"albedo,,depth", "shadow", ""}},
        {"--shard", {"4/4", "0/0", "-1/4", "2", "1/2/3"}},
        {"--checkpoint", {"0", "never"}},
        {"--turntable", {"0", "1.5", "1000001"}},
        {"--animate", {"0", "-24"}},
    };
    for (const auto& [option, values] : refused) {
        for (const std::string& value : values) {
            EXPECT_THAT(usage_error("render", option, value), StartsWith(option + ": ")) << value;
        }
    }
}

TEST(Options, ADecimalCommaIsNamedAsTheCause) {
    const std::map<std::string, std::string> mistyped{{"--time", "1,5"},        {"--exposure", "-0,5"},
                                                      {"--checkpoint", "2,5"},  {"--env", "0,5"},
                                                      {"--eye", "1,5,2,0,3,5"}, {"--up", "0,0,5,1"}};
    for (const auto& [option, value] : mistyped) {
        EXPECT_THAT(usage_error("render", option, value), HasSubstr("with a point, not a comma")) << option;
    }
    EXPECT_THAT(usage_error("render", "--eye", "1,2"), Not(HasSubstr("not a comma")));
}

TEST(Options, ANameIsTakenAsItIs) {
    for (const std::string name : {"-x", "--spp", "[a,b]", "a=b", "'a'", "%s {}"}) {
        const auto options = cli::parse_arguments({"tintype", "--variant=" + name}, cli::tintype_syntax);
        EXPECT_EQ(options->import.variant, name);
    }
}

using AbsurdOptions = CommandLineWithScene;

TEST_F(AbsurdOptions, ExitWithTwoBeforeAnyFileIsRead) {
    expect_failure(run("render missing.toml -o a.png --spp 0"), 2, "--spp: \"0\" is not valid");
    expect_failure(run("view missing.toml --resolution 0x0"), 2, "--resolution: ");
}

TEST_F(AbsurdOptions, ThatLeaveTheScenesCameraWithoutAViewAreNamed) {
    EXPECT_THAT(succeed("render a.toml -o a.png --up 0,3,4").err, HasSubstr("warning: --up: it lies along the view"));
    expect_failure(run("render a.toml -o a.png --aperture 1 --focus 1e-300"), 1,
                   "its lens is too wide for its focus; change --aperture, --focus");
    expect_failure(run("render a.toml -o a.png --eye 9e14,9e14,0 --target 0,0,0"), 1, "limit is 1e+15; change --eye");
    EXPECT_THAT(succeed("render a.toml -o a.png --spp 1 --eye 0,1e9,1e9 --target 0,0,0 --fov 0.001").err,
                HasSubstr("rounding will distort the image"));
}

TEST_F(AbsurdOptions, AnImageThatCouldNotBeSavedIsRefusedBeforeLoading) {
    if (memory_limit_bytes() > uint64_t{120} << 30) GTEST_SKIP() << "this computer could hold the largest image";
    expect_failure(run("render missing.toml -o a.exr --device cpu --resolution 16384x16384 --layers albedo,variance"),
                   1, "--resolution: the image needs 122.7 GiB of main memory (film 46.0 GiB, saving it 76.7 GiB)");
}

TEST_F(AbsurdOptions, ALimitOnMemoryIsRespectedWhoeverAsksForTheSize) {
#ifdef TINTYPE_SANITIZE
    GTEST_SKIP() << "AddressSanitizer cannot run under a limit on memory";
#endif
    // The film alone would fit.
    folder.write("poster.toml", "render = { resolution = [6000, 6000] }\n[[sphere]]");
    const Outcome outcome = run("render poster.toml -o a.exr --device cpu", "ulimit -d 4194304");
    expect_failure(outcome, 1, "poster.toml: the image needs");
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("there is 4.0 GiB"), HasSubstr("lower --resolution")));

    std::filesystem::resize_file(folder.write("huge.stl", ""), uint64_t{3} << 29);
    expect_failure(run("info huge.stl", "ulimit -d 1048576"), 1, "memory");
}

}  // namespace
}  // namespace tintype::test
