// A file of preferences that a person, or an accident, has been at.

#include "viewer/state/preferences.h"

#include <gmock/gmock.h>

#include "support/caps.h"
#include "support/files.h"

namespace tintype::viewer {
namespace {

TEST(PreferencesFile, MayBeSavedByAWindowsEditor) {
    const test::Scratch scratch;
    const Preferences read =
        read_preferences(scratch.write("viewer.txt",
                                       "\xef\xbb\xbftintype-viewer 1\r\n\r\nrecent\t\"a.toml\" \r\n"
                                       "bookmark \"a.toml\" \"Door\" 0 0 1.5 0 0 0 0 1 0 0 0 0 40 2 0 0 0"));
    EXPECT_THAT(read.unread, testing::IsEmpty());
    EXPECT_THAT(read.recent, testing::ElementsAre("a.toml"));
    EXPECT_EQ(read.bookmarks.at("a.toml").at(0).eye.z, 1.5);
    EXPECT_TRUE(read_preferences(scratch.write("later.txt", "tintype-viewer 2\r\n")).too_new);
}

TEST(PreferencesFile, AnAbsurdBookmarkIsSetAside) {
    const test::Scratch scratch;
    for (const std::string z : {"0", "nan", "inf", "1e300", "1e999", "1,5"}) {
        const Preferences read = read_preferences(
            scratch.write("viewer.txt", R"(bookmark "a" "b" 0 0 )" + z + " 0 0 0 0 1 0 0 0 0 40 2 0 0 0"));
        EXPECT_TRUE(read.bookmarks.empty()) << z;
        EXPECT_EQ(read.unread.size(), 1) << z;
    }
}

TEST(PreferencesFile, AHugeOneIsNeitherReadNorReplaced) {
    constexpr uint64_t bytes = uint64_t{1} << 36;
    const test::Scratch scratch;
    const std::filesystem::path file = scratch.write("viewer.txt", "");
    resize_file(file, bytes);
    const auto add = [&] { change_preferences(file, [](Preferences& kept) { add_recent(kept, "a.toml"); }); };
    EXPECT_THAT(test::refusal_under_caps(add), testing::HasSubstr("viewer.txt: it is over 4.0 MiB"));
    EXPECT_EQ(file_size(file), bytes);
}

}  // namespace
}  // namespace tintype::viewer
