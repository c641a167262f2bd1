#include "core/files.h"

#include <gmock/gmock.h>

#include "support/files.h"

namespace tintype::test {
namespace {

using testing::HasSubstr;

TEST(Files, WritingReplacesTheFileAndLeavesNothingElse) {
    const Scratch folder;
    write_file(folder / "a.bin", "old");
    check_writable(folder / "a.bin");
    write_file(folder / "a.bin", std::string_view("n\0w", 3));
    EXPECT_EQ(read_file(folder / "a.bin"), std::string_view("n\0w", 3));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, FailuresNameTheFileAndTheCause) {
    const Scratch folder;
    EXPECT_THAT(error_from([&] { read_file(folder / "gone.obj"); }), HasSubstr("gone.obj: cannot read: no such file"));
    EXPECT_THAT(error_from([&] { read_file(folder.path()); }), HasSubstr("is a directory"));
    EXPECT_THAT(error_from([&] { check_writable(folder / "no/a.png"); }), HasSubstr("create its folder"));
    EXPECT_THAT(error_from([&] { check_writable(folder.path()); }), HasSubstr("is a directory"));
}

TEST(Files, TextLosesItsByteOrderMark) {
    const Scratch folder;
    EXPECT_EQ(read_text_file(folder.write("8", "\xef\xbb\xbfv 1")), "v 1");
    EXPECT_EQ(read_text_file(folder.write("16", {"\xff\xfev\0\xe9\0\x3d\xd8\x00\xde", 10})), "v\u00e9\U0001f600");
    EXPECT_EQ(read_text_file(folder.write("16be", {"\xfe\xff\0v\x27\x64", 6})), "v\u2764");
}

TEST(Files, NamesFromOtherComputersAreFound) {
    const Scratch folder;
    const auto wood = folder.write("tex/my wood.png", "");
    EXPECT_TRUE(find_file(folder.path(), "tex\\my wood.png")->as_written);
    for (const char* name : {"Tex\\My Wood.PNG", R"(C:\Models\tex\my wood.png)", "/home/artist/tex/my wood.png"}) {
        const auto found = find_file(folder.path(), name);
        ASSERT_TRUE(found) << name;
        EXPECT_EQ(found->path, wood);
        EXPECT_FALSE(found->as_written);
    }
    EXPECT_FALSE(find_file(folder.path(), "tex/stone.png"));
    EXPECT_FALSE(find_file(folder.path(), "tex"));
}

}  // namespace
}  // namespace tintype::test
