#include "core/text.h"

#include <gmock/gmock.h>

#include <array>

#include "core/warnings.h"

namespace tintype::test {
namespace {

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
}

TEST(Text, BytesGetAUnit) {
    EXPECT_EQ(format_bytes(512), "512 B");
    EXPECT_EQ(format_bytes(uint64_t{3} << 29), "1.5 GiB");
}

TEST(Warnings, EachCauseIsNamedOnceAndCannotDriveATerminal) {
    Warnings warnings;
    warnings.add({"a.obj:1", "no material \x1b[2J", "add it"});
    warnings.add({"a.obj:9", "no material \x1b[2J", "add it"});
    EXPECT_THAT(warnings.lines(), testing::ElementsAre("a.obj:1: no material \\x1b[2J; add it"));
}

}  // namespace
}  // namespace tintype::test
