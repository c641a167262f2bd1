#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "viewer/editing/edit_history.h"
#include "viewer/editing/edited_scene.h"
#include "viewer/editing/outline.h"
#include "viewer/editing/render_command.h"
#include "viewer/editing/scene_watch.h"
#include "viewer/workspace/background.h"

namespace tintype::viewer {

/// What has been typed into the Save tab.
struct SaveForm {
    std::string name;
    fs::path to_replace;  // a file that is there, until the user has confirmed
};

/// A scene and its reload give the same picture when they have these edits.
struct SameScene {
    SceneEdits earlier_edits, edits;

    bool operator==(const SameScene&) const = default;
};

/// One loaded scene and the user's edits of it, without any drawing. Make it on any thread, make the Renderer from its
/// `snapshot` before the first edit, and from then on use it on one thread.
class Editor {
public:
    /// `wake` is called from other threads when `update` or `wants_reload` has news.
    Editor(Scene scene, std::function<void()> wake);

    struct News {
        bool changed = false;  // something is worth drawing
        std::string error, warning;
    };

    /// Takes in an environment that has been read. With `follow_files`, reads it again when its file changes.
    News update(bool follow_files = true);

    /// What brings the Renderer up to date, for the thread that drives it; empty if nothing has changed. If several
    /// are queued, only the last need run.
    std::function<void(Renderer&)> take_update();

    /// What may be tried in place of the last update. It keeps the samples, and returns whether it could.
    std::function<bool(Renderer&)> relighting() const;

    /// In place of `take_update`, when the Renderer is replaced by one that was made from the present edits.
    std::function<void(Renderer&)> take_new_renderer();

    EditedScene snapshot() const { return snapshot(shown_edits()); }
    EditedScene snapshot(SceneEdits edits) const { return {scene_, std::move(edits)}; }

    // Editing. Changes to one part join into one step of the history until `finish_step`.

    const SceneParts& parts() const { return *scene_->loaded().parts; }
    const SceneEdits& edits() const { return history_.current(); }

    /// The same, but with the additions that its parts have. Others take effect by a reload.
    SceneEdits shown_edits() const;
    const EditHistory& history() const { return history_; }

    /// Is ignored if it would flatten the object, or put it out of range.
    void edit_object(uint32_t object, const ObjectEdit& edit);
    void edit_material(uint32_t material, const MaterialEdit& edit);
    void edit_light(uint32_t light, const LightEdit& edit);
    void edit_environment(const EnvironmentEdit& edit);

    ObjectEdit object_edit(uint32_t object) const { return edit_of(edits().objects, parts().object_names[object]); }
    LightEdit light_edit(uint32_t light) const { return edit_of(edits().lights, parts().light_names[light]); }
    MaterialEdit material_edit(uint32_t material) const {
        return edit_of(edits().materials, parts().material_names[material]);
    }

    /// Reads it in the background, and then makes it a step. `choice` is as for `--env`.
    void set_environment(const std::string& choice);
    bool reading_environment() const { return reading_.has_value(); }

    /// Tilts the environment so that its top lies along `up`. It goes with the camera, so undo leaves it alone.
    void set_environment_up(glm::dvec3 up);

    /// As `--env` would name it; empty for the scene's own. The second is as the scene was opened.
    const std::string& lighting() const;
    const std::string& first_lighting() const { return first_lighting_; }

    /// By that many degrees.
    void turn_environment(double angle);

    /// What lights the scene from afar, before it is turned or dimmed. It may lack its image.
    const LoadedEnvironment& surroundings() const;

    /// Any change, which joins the last step if that is unfinished and has the same description.
    void change(SceneEdits edits, const std::string& description) { history_.change(std::move(edits), description); }

    /// Hides or shows an object or a light, as one step.
    void toggle_visible(Part part);
    void reset_all();

    /// Goes back to the edits of a kept render, as one step.
    void restore(SceneEdits edits);

    void finish_step() { history_.finish_step(); }
    void undo() { history_.undo(); }
    void redo() { history_.redo(); }

    /// Also has the outliner show it.
    void select_object(std::optional<uint32_t> object);

    // Saving.

    /// Whether closing would lose work. A tilt, which follows the up axis, is none.
    bool has_unsaved_edits() const;

    /// The file of edits that was last saved or opened, or else a name that is free in `folder`.
    fs::path suggested_file(const fs::path& folder = {}) const;
    const fs::path& saved_file() const { return saved_.file; }

    /// Writes the edits and the view as a scene that refers to the original. Throws Error.
    void save(const fs::path& file, const SavedView& view);

    RenderCommand command(const SavedView& view) const;

    // Live reload: when this wants one, load the scene again, make a new Editor and have that take over.

    bool wants_reload() { return watch_.take_change(); }

    /// Whether the edits have additions that its parts lack, or the other way round.
    bool awaits_additions() const { return edits().additions != scene_->loaded().edits.additions; }

    /// For a reload to put in the place of those that the scene's source gives. Unset if they are the same.
    std::optional<std::string> own_additions() const;

    /// After a reload has failed on them.
    void abandon_additions();

    /// Finds, on any thread, whether a new Editor would show the present picture once it has taken over.
    using Comparison = std::function<std::optional<SameScene>(const Editor& reloaded)>;
    Comparison comparison() const;

    /// Carries on the edits, history and selection of `earlier`, laid over any that the scene's file now has. Throws
    /// Error, and leaves `earlier` as it was, if a file that was sound has been found broken. If an edited part has
    /// gone, or may be another of the same name, `update` says so.
    void take_over(Editor& earlier);

    /// For any failure of a reload, that of `take_over` too.
    void reload_failed(const std::exception& error) { watch_.reload_failed(error); }

    Outline outline;
    SaveForm save_form;
    std::string awaited_part;  // the addition to select, once a reload has brought it

private:
    /// The last state that a file holds.
    struct Saved {
        fs::path file;  // empty while that is the original, with no edits
        SceneEdits edits;
        std::vector<Camera> cameras;
        bool transparent = false;
    };
    struct Reading {
        std::shared_ptr<const LoadedEnvironment> surroundings;
        std::string warning;
    };
    struct Request {
        std::string choice;
        std::shared_ptr<const LoadedEnvironment> stale;  // if set, an earlier reading that this is to take the place of
    };

    void follow_environment_file();
    void start_reading();
    void adopt_reading(const Reading& reading);

    const std::function<void()> wake_;
    const bool transparent_;  // as the scene was loaded
    const std::string first_lighting_;
    const std::vector<Camera> cameras_;
    SceneWatch watch_;
    const std::shared_ptr<SharedScene> scene_;

    EditHistory history_;
    SceneEdits posted_;      // to the Renderer
    SceneEdits file_edits_;  // what loading the scene's own file again would bring
    Saved saved_;
    std::string warning_;  // for the next `update`

    Request request_;
    std::optional<Request> next_request_;
    std::optional<Background<Reading>> reading_;
    fs::path environment_file_;  // chosen here, so not among those that `watch_` knows
    std::optional<FileWatcher> environment_watcher_;
};

}  // namespace tintype::viewer
