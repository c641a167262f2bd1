#include <gmock/gmock.h>

#include <atomic>
#include <ctime>
#include <fstream>

#include "core/file_watcher.h"
#include "core/files.h"
#include "workshop.h"

namespace tintype::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::HasSubstr;
using viewer::Editor;

class Watching : public testing::Test {
protected:
    void watch(const fs::path& watched) { poller.emplace(std::vector{watched}, FilePoller::Time::max()); }

    /// A change is reported once, at the second poll that sees it.
    bool notices() { return !poller->poll() && poller->poll() && !poller->poll(); }

    Scratch scratch;
    const fs::path file = scratch.write("models/scene.obj", "one");
    std::optional<FilePoller> poller;
};

TEST_F(Watching, SeesEveryWayOfSaving) {
    watch(file);
    std::ofstream(file) << "in place";
    EXPECT_TRUE(notices());
    for (const char* text : {"by rename", "by rename again"}) {
        fs::rename(scratch.write("models/.scene.obj.swp", text), file);
        EXPECT_TRUE(notices()) << text;
    }
    fs::remove(file);
    EXPECT_TRUE(notices());
    std::ofstream(file) << "back";
    EXPECT_TRUE(notices());
    scratch.write("export/scene.obj", "with its folder");
    fs::rename(scratch / "models", scratch / "old");
    fs::rename(scratch / "export", scratch / "models");
    EXPECT_TRUE(notices());
}

TEST_F(Watching, SeesAFileAppearInAFolderThatWasNotThereAndTheTargetOfALink) {
    watch(scratch / "textures/wood/oak.png");
    scratch.write("textures/wood/oak.png", "new");
    EXPECT_TRUE(notices());

    fs::create_symlink(file, scratch / "link.obj");
    watch(scratch / "link.obj");
    std::ofstream(file) << "through the link";
    EXPECT_TRUE(notices());
}

TEST_F(Watching, SeesWhatChangedWhileTheSceneWasLoading) {
    FileWatcher watcher({file}, stamp_of(file).changed - 1s, [] {});
    EXPECT_TRUE(eventually([&] { return watcher.take_change(); }));
}

TEST_F(Watching, WaitsWhileAFileKeepsChanging) {
    watch(file);
    std::ofstream slow(file);
    for (int part = 0; part < 3; ++part) {
        slow << "more" << std::flush;
        EXPECT_FALSE(poller->poll());
    }
    EXPECT_TRUE(poller->poll());
}

TEST_F(Watching, IgnoresNeighboursAndReaders) {
    watch(file);
    scratch.write("models/render.png", "unrelated");
    read_file(file);
    for (int i = 0; i < 3; ++i) EXPECT_FALSE(poller->poll());
}

class Reloading : public testing::Test {
protected:
    void open(const fs::path& scene) {
        opened = scene;
        editor = std::make_unique<Editor>(load(opened), [] {});
    }

    /// As the workspace does. Returns the error.
    std::string reload() {
        if (!eventually([&] { return editor->wants_reload(); })) return "the change was not seen";
        try {
            auto fresh = std::make_unique<Editor>(load(opened), [] {});
            fresh->take_over(*editor);
            editor = std::move(fresh);
        } catch (const Error& error) {
            editor->reload_failed(error);
            return error.what();
        }
        return "";
    }

    void replace_in(const fs::path& file, const std::string& from, const std::string& to) {
        std::string text = read_file(file);
        write_file(file, text.replace(text.find(from), from.size(), to));
    }

    uint32_t object(const char* name) const { return index_of(editor->parts().object_names, name); }

    Scratch scratch;
    const fs::path room = write_room(scratch);
    fs::path opened;
    std::unique_ptr<Editor> editor;
};

TEST_F(Reloading, EditsHistoryAndSelectionFollowTheirPartsByName) {
    open(room);
    editor->edit_object(object("post"), {.move = {1, 0, 0}});
    editor->select_object(object("post"));
    const uint32_t before = object("post");
    replace_in(room, "sphere = [", "sphere = [{ name = 'new' }, ");
    ASSERT_EQ(reload(), "");
    EXPECT_EQ(object("post"), before + 1);
    EXPECT_EQ(editor->outline.selected->index, object("post"));
    EXPECT_TRUE(editor->take_update());

    replace_in(room, "\"post\"", "\"pole\"");
    ASSERT_EQ(reload(), "");
    EXPECT_EQ(editor->object_edit(object("pole")), ObjectEdit{});
    EXPECT_THAT(editor->update().warning, HasSubstr("post is no longer in the scene"));
    replace_in(room, "\"pole\"", "\"post\"");
    ASSERT_EQ(reload(), "");
    EXPECT_EQ(editor->object_edit(object("post")).move.x, 1) << "an edit waits for its part to come back";
    editor->undo();
    EXPECT_EQ(editor->edits(), SceneEdits{});
}

TEST_F(Reloading, AnEditThatMayHaveChangedHandsIsPointedOut) {
    open(scratch.write("balls.toml", "[[sphere]]\n"));
    editor->toggle_visible({viewer::PartKind::object, 0});
    write_file(opened, "[[sphere]]\nposition = [3, 0, 0]\n[[sphere]]\n");
    ASSERT_EQ(reload(), "");
    EXPECT_THAT(editor->update().warning, HasSubstr("sphere 1 has moved in the file, or is another object"));
}

TEST_F(Reloading, ABrokenSceneOrTextureIsRefusedUntilItIsMended) {
    open(room);
    const std::string whole = read_file(room);
    write_file(room, whole.substr(0, whole.size() / 2));
    EXPECT_THAT(reload(), HasSubstr("room.toml:"));
    write_file(room, whole);
    EXPECT_EQ(reload(), "");

    write_file(scratch / "wood.pfm", grey_pfm(0.9f).substr(0, 14));
    EXPECT_THAT(reload(), HasSubstr("wood.pfm"));
    fs::remove(scratch / "wood.pfm");
    EXPECT_THAT(reload(), HasSubstr("wood.pfm: it is missing"));
    write_file(scratch / "wood.pfm", grey_pfm(0.9f));
    EXPECT_EQ(reload(), "");
}

TEST_F(Reloading, FilesThatWereMissingAreAwaited) {
    fs::remove(scratch / "wood.pfm");
    open(room);
    const RenderSettings settings = view_of(load(room)).settings;
    const FloatImage bare = picture_of(*editor, settings);
    scratch.write("wood.pfm", grey_pfm(0.2f));
    ASSERT_EQ(reload(), "");
    EXPECT_GT(pixels_that_differ(picture_of(*editor, settings), bare), 0);

    write_file(room, read_file(room) + "model = { file = 'parts/chair.toml' }\n");
    EXPECT_THAT(reload(), HasSubstr("chair.toml\" is missing"));
    scratch.write("parts/chair.toml", "[[box]]");
    EXPECT_EQ(reload(), "");
}

TEST_F(Reloading, AChosenEnvironmentIsWatchedToo) {
    open(room);
    ASSERT_EQ(set_environment(*editor, (scratch / "sky.pfm").string()), "");
    write_file(scratch / "sky.pfm", grey_pfm(7));
    ASSERT_TRUE(eventually([&] { return editor->update().changed; }));
    EXPECT_EQ(editor->surroundings().environment->image.pixels.front().r, 7);

    const SceneEdits read = editor->edits();
    write_file(scratch / "sky.pfm", grey_pfm(7));
    ASSERT_TRUE(eventually([&] { return editor->update().changed; }));
    EXPECT_EQ(editor->edits(), read) << "the same bytes restart nothing";

    write_file(scratch / "sky.pfm", "PF");
    Editor::News news;
    ASSERT_TRUE(eventually([&] { return (news = editor->update()).changed; }));
    EXPECT_THAT(news.error, HasSubstr("sky.pfm"));
    EXPECT_EQ(editor->surroundings().environment->image.pixels.front().r, 7);
    editor->undo();
    EXPECT_EQ(editor->edits(), SceneEdits{}) << "reading it again was no step";
}

TEST_F(Reloading, TheUsersEditsLieOverThoseOfTheFileAndSavingCausesNoReload) {
    open(scratch.write("edited.toml", "base = 'room.toml'\nedit.object = [{ name = 'ball', scale = 2 }]\n"));
    editor->edit_object(object("post"), {.visible = false});
    replace_in(opened, "scale = 2", "scale = 3");
    ASSERT_EQ(reload(), "");
    EXPECT_EQ(editor->object_edit(object("ball")).scale, glm::dvec3(3));
    EXPECT_FALSE(editor->object_edit(object("post")).visible);
    EXPECT_TRUE(editor->has_unsaved_edits());

    editor->save(opened, view_of(load(room)));
    // A watcher that starts later, and has a change to report, is a sign that the editor's has had its chance.
    FileWatcher later({opened}, {}, [] {});
    ASSERT_TRUE(eventually([&] { return later.take_change(); }));
    EXPECT_FALSE(editor->wants_reload());
    replace_in(room, "size = 9", "size = 8");
    ASSERT_EQ(reload(), "");
    EXPECT_FALSE(editor->has_unsaved_edits());
}

}  // namespace
}  // namespace tintype::test
