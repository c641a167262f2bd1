#include <gmock/gmock.h>

#include <array>

#include "core/atomic_file.h"
#include "core/digest.h"
#include "core/files.h"
#include "core/folder_listings.h"
#include "core/read_log.h"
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

TEST(Files, NewContentsAppearOnlyWhenCommitted) {
    const Scratch folder;
    const auto file = folder.write("a.bin", "old");
    AtomicFile(file).write("abandoned");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);

    AtomicFile replacement(file);
    replacement.write("few");
    replacement.seek(0);
    replacement.write("n");
    EXPECT_EQ(read_file(file), "old");
    replacement.commit();
    EXPECT_EQ(read_file(file), "new");
}

TEST(Files, ALogKeepsEachFilesFirstDigest) {
    const Scratch folder;
    const ReadLog log;
    read_file(folder.write("a", ""));
    read_file(folder.write("a", "later"));
    EXPECT_EQ(log.digest(folder / "./a"), "99aa06d3014798d86001c324468d497f");  // xxHash's own value for no bytes
    EXPECT_NE(log.digest(folder / "a"), digest_of("later"));
    EXPECT_EQ(log.bytes_read(), 5);
    EXPECT_FALSE(log.digest(folder.write("unread", "")));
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
    EXPECT_EQ(read_text_file(folder.write("damaged", {"\xff\xfev\0\x3d\xd8w\0x", 9})), "vw");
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
    EXPECT_FALSE(find_file(folder.path(), std::string("tex/my wood.png") + '\0' + ".obj"));
}

TEST(Files, TheLastSixteenFoldersAreRepaired) {
    const Scratch folder;
    std::string folders;
    for (int i = 0; i < 16; ++i) folders += "a/";
    const auto file = folder.write(folders + "b.png", "");
    folder.write("a/" + folders + "c.png", "");
    EXPECT_EQ(find_file(folder.path(), "/elsewhere/" + folders + "B.PNG").value().path, file);
    EXPECT_FALSE(find_file(folder.path(), "a/" + folders + "C.PNG"));
}

TEST(Files, AccentsMatchHoweverEitherSideStoresThem) {
    const std::array spellings{"Caf\u00e9 \u20ac", "CAFE\u0301 \u20ac", "caf\xc9 \x80"};  // Linux, macOS, old Windows
    for (const char* stored : spellings) {
        const Scratch folder;
        const auto file = folder.write(stored, "");
        for (const char* name : spellings) EXPECT_EQ(find_file(folder.path(), name).value().path, file);
        EXPECT_FALSE(find_file(folder.path(), "cafe \u20ac"));
    }
}

TEST(Files, AFolderIsListedAgainOnceItsListingsAreGone) {
    const Scratch folder;
    {
        const FolderListings listings;
        EXPECT_FALSE(find_file(folder.path(), "A"));
        folder.write("a", "");
        EXPECT_FALSE(find_file(folder.path(), "A"));
    }
    EXPECT_TRUE(find_file(folder.path(), "A"));
}

}  // namespace
}  // namespace tintype::test
