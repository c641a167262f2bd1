#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "checkpoint/recipe.h"
#include "scene/apply_edits.h"

namespace tintype {
class Renderer;
}

namespace tintype::viewer {

/// A scene that several threads use, each in the state of editing that it wants. Going from one state to another
/// touches only the parts that differ.
class SharedScene {
public:
    explicit SharedScene(Scene scene);

    /// As it was loaded. Reading these never waits.
    const EditRecord& loaded() const { return *loaded_; }

    /// Waits for any other user.
    void use(const SceneEdits& edits, const std::function<void(const Scene&)>& work);

    /// Sets what `show` will show. It never waits for a user of the scene.
    void post(SceneEdits edits);

    /// Brings the one Renderer that was made from the loaded scene up to the edits last posted.
    void show(Renderer& renderer);

private:
    std::shared_ptr<const EditRecord> loaded_;

    std::mutex scene_mutex_;
    Scene scene_;
    SceneEdits shown_;

    std::mutex post_mutex_;
    SceneEdits posted_;
};

/// The scene with the edits of one moment. It is cheap to copy, and for any thread.
class EditedScene {
public:
    /// `file_rewritten`: the scene's own file is one of edits, and has been saved again since it was loaded.
    EditedScene(std::shared_ptr<SharedScene> scene, SceneEdits edits, bool file_rewritten)
        : scene_(std::move(scene)), edits_(std::move(edits)), file_rewritten_(file_rewritten) {}

    /// Later edits reach the picture only once `work` has returned, so it should do no more than make a Renderer.
    void use(const std::function<void(const Scene&)>& work) const { scene_->use(edits_, work); }

    /// `loaded`, the recipe that the scene was opened with, amended to give this scene. It may read the scene's files.
    Recipe recipe(Recipe loaded) const;

private:
    std::shared_ptr<SharedScene> scene_;
    SceneEdits edits_;
    bool file_rewritten_;
};

}  // namespace tintype::viewer
