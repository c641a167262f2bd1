// A file of preferences that a person, or an accident, has been at.

#include <gmock/gmock.h>

#include "core/files.h"
#include "support/caps.h"
#include "support/files.h"
#include "viewer/files/preferences.h"

namespace tintype::viewer {
namespace {

Preferences migrate(const std::string& version_1) {
    const test::Scratch scratch;
    const std::filesystem::path old = scratch.write("viewer.txt", version_1);
    const auto damage =
        change_preferences(scratch / "viewer.toml", [](Preferences& kept) { add_recent(kept, "new.toml"); }).damage;
    EXPECT_EQ(read_file(old), version_1);
    remove(old);
    Preferences read = read_preferences(scratch / "viewer.toml");
    read.damage = damage;
    return read;
}

TEST(PreferencesFile, ThatOfVersion02IsCarriedOverWhole) {
    const Preferences read = migrate(
        "tintype-viewer 1\n"
        "recent \"/scenes/caf\xe9.toml\"\n"
        "recent \"/scenes/\\\"a\\\\b\\n\\\".glb\"\n"
        "bookmark \"\" \"Top\" 0 9 0.1 0 0 0 0 0 -1 1 1 1 40 7.25 0 0 0.5\n"
        "bookmark \"/scenes/caf\xe9.toml\" \"T\xc3\xbcr\" 0.1 0.30000000000000004 1.5 0 0 0 0 1 0 0 0 4 179.9 2 0.05 3 "
        "0\n");
    EXPECT_FALSE(read.damage);
    EXPECT_THAT(read.recent, testing::ElementsAre("new.toml", "/scenes/caf\xe9.toml", "/scenes/\"a\\b\n\".glb"));
    const Camera top{.name = "Top",
                     .eye = {0, 9, 0.1},
                     .up = {0, 0, -1},
                     .mirrored = true,
                     .projection = Projection::orthographic,
                     .fov_axis = FovAxis::horizontal,
                     .orthographic_extent = 7.25,
                     .near_clip = 0.5};
    const Camera door{.name = "T\xc3\xbcr",
                      .eye = {0.1, 0.1 + 0.2, 1.5},
                      .fov_axis = FovAxis::diagonal,
                      .fov_degrees = 179.9,
                      .aperture_radius = 0.05,
                      .focus_distance = 3};
    EXPECT_EQ(read.bookmarks.at(""), std::vector{top});
    EXPECT_EQ(read.bookmarks.at("/scenes/caf\xe9.toml"), std::vector{door});
}

TEST(PreferencesFile, MayBeSavedByAWindowsEditor) {
    const Preferences old = migrate(
        "\xef\xbb\xbftintype-viewer 1\r\n\r\nrecent\t\"a.toml\" \r\n"
        "bookmark \"a.toml\" \"Door\" 0 0 1.5 0 0 0 0 1 0 0 0 0 40 2 0 0 0");
    EXPECT_FALSE(old.damage);
    EXPECT_THAT(old.recent, testing::ElementsAre("new.toml", "a.toml"));
    EXPECT_EQ(old.bookmarks.at("a.toml").at(0).eye.z, 1.5);

    const test::Scratch scratch;
    const auto file = scratch.write("viewer.toml", "\xef\xbb\xbfversion = 2\r\n[[recent]]\r\nscene = 'a.toml'\r\n");
    EXPECT_THAT(read_preferences(file).recent, testing::ElementsAre("a.toml"));
}

TEST(PreferencesFile, AnAbsurdBookmarkIsLeftBehind) {
    for (const std::string z : {"0", "nan", "inf", "1e300", "1e999", "1,5"}) {
        const Preferences read = migrate(R"(bookmark "a" "b" 0 0 )" + z + " 0 0 0 0 1 0 0 0 0 40 2 0 0 0");
        EXPECT_TRUE(read.bookmarks.empty()) << z;
        EXPECT_TRUE(read.damage) << z;
    }
}

TEST(PreferencesFile, AHugeOneIsNeitherReadNorReplaced) {
    constexpr uint64_t bytes = uint64_t{1} << 36;
    const test::Scratch scratch;
    const std::filesystem::path file = scratch.write("viewer.toml", "");
    resize_file(file, bytes);
    const auto add = [&] { change_preferences(file, [](Preferences& kept) { add_recent(kept, "a.toml"); }); };
    EXPECT_THAT(test::refusal_under_caps(add), testing::HasSubstr("viewer.toml: it is over 8.0 MiB"));
    EXPECT_EQ(file_size(file), bytes);
}

}  // namespace
}  // namespace tintype::viewer
