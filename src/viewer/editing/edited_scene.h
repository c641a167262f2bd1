#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "checkpoint/recipe.h"
#include "scene/edit/apply_edits.h"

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
    SceneEdits opened_edits() const;  // that its source gives, which may have other additions
    const SceneOrigin& origin() const { return origin_; }

    /// Waits for any other user.
    void use(const SceneEdits& edits, const std::function<void(const Scene&)>& work);

    /// Brings the one Renderer that was made from the loaded scene up to `edits`, whichever it had before.
    void show(Renderer& renderer, const SceneEdits& edits);

    /// The same, if it can keep its samples: see Renderer::relight. Returns whether it has.
    bool relight(Renderer& renderer, const SceneEdits& edits);

    /// From now on that Renderer is one that was made with `edits`.
    void replace_renderer(const SceneEdits& edits);

private:
    const SceneOrigin origin_;
    std::shared_ptr<const EditRecord> loaded_;

    std::mutex mutex_;  // guards what follows
    Scene scene_;
    SceneEdits shown_;
};

/// The scene with the edits of one moment. It is cheap to copy, and for any thread.
class EditedScene {
public:
    EditedScene(std::shared_ptr<SharedScene> scene, SceneEdits edits)
        : scene_(std::move(scene)), edits_(std::move(edits)) {}

    /// Later edits reach the picture only once `work` has returned, so it should do no more than make a Renderer.
    void use(const std::function<void(const Scene&)>& work) const { scene_->use(edits_, work); }

    const SceneEdits& edits() const { return edits_; }
    EditedScene with(SceneEdits edits) const { return {scene_, std::move(edits)}; }

    /// Of all that bears on the picture.
    std::string digest() const;

    /// `loaded`, the recipe that the scene was opened with, amended to give this scene. For a file of edits it names
    /// the base, so that saving that file again spoils no render. It may read the scene's files.
    Recipe recipe(Recipe loaded) const;

private:
    std::shared_ptr<SharedScene> scene_;
    SceneEdits edits_;
};

}  // namespace tintype::viewer
