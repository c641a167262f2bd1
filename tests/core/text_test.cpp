#include <gmock/gmock.h>

#include <array>
#include <cstdlib>

#include "core/files.h"
#include "core/text.h"
#include "core/warnings.h"
#include "support/files.h"

namespace tintype::test {
namespace {

const std::string right_to_left_override{'\xe2', '\x80', '\xae'};

TEST(Text, ANumberMustBeTheWholeTextAndFinite) {
    EXPECT_EQ(parse_double("+1.5e2"), 150);
    EXPECT_EQ(parse_integer("-7"), -7);
    for (const char* bad : {"", "1,5", "1.5x", "nan", "inf", "1e999", "+-1"}) EXPECT_FALSE(parse_double(bad)) << bad;
    EXPECT_FALSE(parse_integer("1.0"));
}

TEST(Text, OnlyACloseWordIsSuggested) {
    constexpr std::array<std::string_view, 2> keys{"roughness", "metallic"};
    EXPECT_EQ(nearest_word("Rougness", keys), "roughness");
    EXPECT_FALSE(nearest_word("position", keys));
    EXPECT_EQ(suggest("metalic", keys), "did you mean \"metallic\"?");
    EXPECT_EQ(suggest("position", keys), "use one of roughness, metallic");
}

TEST(Text, BytesGetAUnit) {
    EXPECT_EQ(format_bytes(512), "512 B");
    EXPECT_EQ(format_bytes(uint64_t{3} << 29), "1.5 GiB");
}

TEST(Text, FiguresAreWrittenForPeople) {
    EXPECT_EQ(format_count(1'002'030), "1,002,030");
    EXPECT_EQ(format_speed(840), "840 samples/s");
    EXPECT_EQ(format_speed(999.7e3), "1.00 M samples/s");
    EXPECT_EQ(format_speed(182.4e6), "182 M samples/s");
    EXPECT_EQ(format_duration(4.24), "4.2 s");
    EXPECT_EQ(format_duration(59.97), "1 min 00 s");
    EXPECT_EQ(format_duration(3723), "1 h 02 min");
}

TEST(Warnings, EachCauseIsNamedOnceAndCannotDriveATerminal) {
    Warnings warnings;
    warnings.add({"a.obj:1", "no material \x1b[2J", "add it"});
    warnings.add({"a.obj:9", "no material \x1b[2J", "add it"});
    EXPECT_THAT(warnings.lines(), testing::ElementsAre("a.obj:1: no material \\x1b[2J; add it"));
}

TEST(Text, OnlyWhatCanBeShownIsPrintable) {
    EXPECT_EQ(printable("café 日本 שלום \U0001f600"), "café 日本 שלום \U0001f600");
    EXPECT_EQ(printable("\x7f \u009b \u2028"), R"(\x7f \xc2\x9b \xe2\x80\xa8)");
    EXPECT_EQ(printable(right_to_left_override + "gnp.exe"), R"(\xe2\x80\xaegnp.exe)");
    EXPECT_EQ(printable("caf\xe9 \x9b \xc0\x8a \xed\xa0\x80 \xe2\x82"),
              R"(caf\xe9 \x9b \xc0\x8a \xed\xa0\x80 \xe2\x82)");
}

TEST(Text, AMessageKeepsBothEndsOfAVeryLongPart) {
    const std::string name(1'000'000, 'n');
    const std::string line = describe({"a.obj:1", "no material " + name + " here", "add it"});
    EXPECT_THAT(line, testing::MatchesRegex("a.obj:1: no material n+[.]{3}n+ here; add it"));
    EXPECT_LT(line.size(), 500);
    EXPECT_THAT(suggest("position", std::vector<std::string_view>(1000, "a")), testing::EndsWith("a or 940 others"));
}

TEST(Text, QuotedWordsReachAProgramUnchanged) {
    EXPECT_EQ(shell_quote("out/a-1.exr"), "out/a-1.exr");
    const Scratch folder;
    for (const std::string word : {"", "my file", "it's $(date) `id` \\ *", "~", "a\n1\x1b'\\", "caf\u00e9", "caf\xe9",
                                   "\u009b2J", right_to_left_override.c_str()}) {
        const std::string quoted = shell_quote(word);
        EXPECT_EQ(printable(quoted), quoted);
        const auto script = folder.write("script", "printf '[%s]' " + quoted + " > \"$0.out\"");
        ASSERT_EQ(std::system(("bash " + shell_quote(script.string())).c_str()), 0);
        EXPECT_EQ(read_file(folder / "script.out"), "[" + word + "]");
    }
}

}  // namespace
}  // namespace tintype::test
