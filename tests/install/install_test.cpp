// What `cmake --install` leaves, used from outside the checkout as a user would.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <sstream>

#include "core/files.h"
#include "core/text.h"
#include "support/program.h"

namespace tintype::test {
namespace {

namespace fs = std::filesystem;

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::UnorderedElementsAre;

#ifdef TINTYPE_SANITIZE
constexpr const char* example_flags = "-fsanitize=address,undefined";
#else
constexpr const char* example_flags = "";
#endif

class Outside : public CommandLine {
protected:
    /// What it printed. Fails the test if the command fails.
    std::string shell(const std::string& command) const {
        const Outcome outcome =
            finish(start_command("bash " + shell_quote(scripts_.write("command", command).string())));
        EXPECT_EQ(outcome.exit_code, 0) << command << "\n" << outcome.out << outcome.err;
        return outcome.out + outcome.err;
    }

    bool has(const std::string& tool) const { return !shell("type -P " + tool + " || true").empty(); }

    /// Builds a copy of the example, and expects it to see a grey ball under a white sky.
    void expect_example_to_render(const fs::path& example, const std::string& options) const {
        fs::copy(example, folder / "example");
        folder.write("ball.toml", ball_scene);
        shell(
            fmt::format("{0} -S example -B example/build -G Ninja -DCMAKE_CXX_COMPILER={1} -DCMAKE_CXX_FLAGS={2} {3}"
                        "&& {0} --build example/build",
                        shell_quote(TINTYPE_CMAKE), shell_quote(TINTYPE_COMPILER), example_flags, options));
        EXPECT_THAT(shell("example/build/render ball.toml ball.exr"), HasSubstr(" samples; in the middle: 0."));
        EXPECT_NEAR(read("ball.exr").at(160, 90).g, 0.5, 0.02);
    }

private:
    Scratch scripts_;
};

class Installed : public Outside {
protected:
    // It is moved afterwards, as an unpacked archive would be. Naming the component spares the manifest of a real
    // installation, which may be root's.
    void SetUp() override {
        shell(fmt::format("{} --install {} --component Unspecified --prefix \"$PWD/first\" && mv first prefix",
                          shell_quote(TINTYPE_CMAKE), shell_quote(TINTYPE_BUILD_DIR)));
    }

    std::vector<std::string> lines_from(const std::string& command) const {
        std::istringstream text(shell(command));
        std::vector<std::string> lines;
        for (std::string line; std::getline(text, line);) lines.push_back(line);
        return lines;
    }

    /// What bash offers for the last of `words`.
    std::vector<std::string> bash_offers(const std::string& words) const {
        return lines_from(fmt::format(R"(source prefix/share/bash-completion/completions/tintype
            COMP_WORDS=(tintype {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _tintype tintype "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
            for word in "${{COMPREPLY[@]}}"; do echo "$word"; done)",
                                      words));
    }

    std::vector<std::string> fish_offers(const std::string& line) const {
        const std::string script =
            "source prefix/share/fish/vendor_completions.d/tintype.fish; complete -C " + shell_quote(line);
        return lines_from("HOME=$PWD/home fish --no-config -c " + shell_quote(script) + " | cut -f1");
    }
};

TEST_F(Installed, TheProgramRendersItsOwnScenesWithNothingOfTheBuild) {
    shell(
        "prefix/bin/tintype render prefix/share/doc/tintype/scenes/cornell-box.toml --resolution 16x16 --spp 2 -o "
        "a.exr");
    const std::string original = shell_quote(source_path("scenes/cornell-box.toml").string());
    EXPECT_EQ(relative_difference(read("a.exr"), render(original + " --resolution 16x16 --spp 2")), 0);
    EXPECT_THAT(shell("ldd prefix/bin/tintype"),
                testing::Not(testing::AnyOf(HasSubstr(TINTYPE_BUILD_DIR), HasSubstr("libcuda"), HasSubstr("libGL"))));
}

TEST_F(Installed, TheExampleFindsThePackageAndRenders) {
    expect_example_to_render(folder / "prefix/share/doc/tintype/examples/render",
                             "-DCMAKE_PREFIX_PATH=\"$PWD/prefix\"");
}

TEST_F(Installed, TheLibraryExportsItsInterfaceAndNoMoreOfOurs) {
    const auto exported = lines_from(
        "nm --dynamic --defined-only --demangle --just-symbols $(find prefix -name libtintype.so) | grep '^tintype::'");
    EXPECT_THAT(exported, testing::Contains("tintype::version()"));
    EXPECT_THAT(exported, testing::Each(testing::ContainsRegex("^tintype::(Render::|Viewpoint::|version)")));
}

TEST_F(Installed, TheManPageIsSoundAndHasEveryOption) {
    if (!has("groff")) GTEST_SKIP() << "groff is not installed";
    const std::string page = shell("groff -man -ww -Tascii -P-cbou prefix/share/man/man1/tintype.1");
    EXPECT_THAT(page, testing::Not(HasSubstr("warning:")));
    const auto options = lines_from(
        "for c in view render merge compare info; do prefix/bin/tintype $c --help; done | grep -oE -- '--[a-z-]+'");
    EXPECT_THAT(options, testing::Contains("--spp"));
    for (const std::string& option : options) EXPECT_THAT(page, HasSubstr(option));
}

TEST_F(Installed, TheDesktopEntryIsValidAndItsIconIsThere) {
    if (!has("desktop-file-validate")) GTEST_SKIP() << "desktop-file-utils is not installed";
    EXPECT_EQ(shell("desktop-file-validate prefix/share/applications/tintype.desktop"), "");
    EXPECT_TRUE(exists("prefix/share/icons/hicolor/scalable/apps/tintype.svg"));
}

TEST_F(Installed, BashCompletesCommandsOptionsValuesAndFiles) {
    folder.write("my scene.toml", "");
    folder.write("sunset.hdr", "");
    EXPECT_THAT(bash_offers("m"), UnorderedElementsAre("merge", "my scene.toml"));
    EXPECT_THAT(bash_offers("render --sh"), ElementsAre("--shard"));
    EXPECT_THAT(bash_offers("a.glb --s"), UnorderedElementsAre("--spp", "--seed", "--sampler", "--strict", "--smooth"));
    EXPECT_THAT(bash_offers("render --tonemap a"), ElementsAre("agx", "aces"));
    EXPECT_THAT(bash_offers("render --tonemap = n"), ElementsAre("neutral"));
    EXPECT_THAT(bash_offers("render --env s"), UnorderedElementsAre("studio", "softbox", "sky", "sunset.hdr"));
    EXPECT_THAT(bash_offers("render --spp ''"), testing::IsEmpty());
}

TEST_F(Installed, FishCompletesTheSame) {
    if (!has("fish")) GTEST_SKIP() << "fish is not installed";
    EXPECT_THAT(fish_offers("tintype "), IsSupersetOf({"render", "doctor", "prefix/"}));
    EXPECT_THAT(fish_offers("tintype render --sha"), ElementsAre("--shard"));
    EXPECT_THAT(fish_offers("tintype a.glb --filter "), UnorderedElementsAre("box", "tent", "gaussian"));
}

// zsh completes only at a terminal, which its module zpty provides.
TEST_F(Installed, ZshCompletesTheSame) {
    if (!has("zsh")) GTEST_SKIP() << "zsh is not installed";
    folder.write("type.zsh", R"(zmodload zsh/zpty
        zpty typist zsh -f
        zpty -w typist 'fpath=(prefix/share/zsh/site-functions $fpath); autoload -U compinit; compinit -uD'
        zpty -w typist 'tintype() { print -r -- "$@" > typed }; print ready-$?'
        zpty -r typist seen '*ready-0*'
        zpty -w typist $'tintype ren\t--tonem\tne\t--env no\ttype.z\t; exit'
        zpty -r typist >/dev/null
        cat typed)");
    EXPECT_EQ(shell("TERM=vt100 timeout 60 zsh -f type.zsh"), "render --tonemap neutral --env none type.zsh\n");
}

// It fetches the last commit, not the working tree.
TEST_F(Outside, AProjectThatFetchesTheRepositoryBuildsAndRenders) {
    if (std::getenv("TINTYPE_TEST_FETCH") == nullptr) GTEST_SKIP() << "it takes minutes; set TINTYPE_TEST_FETCH=1";
    const fs::path checkout = fs::canonical(source_path("."));
    if (!fs::exists(checkout / ".git") || !has("git")) GTEST_SKIP() << "this is not a git checkout";
    expect_example_to_render(checkout / "examples/render",
                             fmt::format("-DTINTYPE_REPOSITORY=file://{0} -DTINTYPE_TAG=$(git -C {0} rev-parse HEAD)",
                                         shell_quote(checkout.string())));
    EXPECT_THAT(shell("find example/build -name 'libtintype_*.a'"), testing::Not(HasSubstr("viewer")));
}

}  // namespace
}  // namespace tintype::test
