#include "viewer/editing/edited_scene.h"

#include <algorithm>
#include <utility>

#include "import/edit_files.h"
#include "render/renderer.h"

namespace tintype::viewer {

SharedScene::SharedScene(Scene scene) : scene_(std::move(scene)) {
    shown_ = posted_ = begin_editing(scene_).edits;
    loaded_ = scene_.edited;
}

void SharedScene::use(const SceneEdits& edits, const std::function<void(const Scene&)>& work) {
    const std::scoped_lock lock(scene_mutex_);
    apply_edits(scene_, edits);
    work(scene_);
}

void SharedScene::post(SceneEdits edits) {
    const std::scoped_lock lock(post_mutex_);
    posted_ = std::move(edits);
}

void SharedScene::show(Renderer& renderer) {
    const std::scoped_lock lock(scene_mutex_);
    std::unique_lock post_lock(post_mutex_);
    const SceneEdits wanted = posted_;
    post_lock.unlock();
    if (wanted == shown_) return;
    apply_edits(scene_, wanted);
    // Noted first: a Renderer that fails starts afresh at its next update, which an undo must therefore bring.
    const SceneEdits before = std::exchange(shown_, wanted);
    renderer.update(scene_, changes_between(*loaded_->parts, before, wanted));
}

Recipe EditedScene::recipe(Recipe loaded) const {
    const EditRecord& record = scene_->loaded();
    if (edits_ != record.edits || file_rewritten_) loaded.source.edits = edits_text(edits_);
    const std::shared_ptr<const Surroundings>& replacement = edits_.environment.replacement;
    if (replacement == record.edits.environment.replacement && !file_rewritten_) return loaded;

    std::vector<std::filesystem::path> sources = record.sources;
    if (replacement && !replacement->file.empty()) sources.push_back(replacement->file);
    const Fingerprint on_disk = fingerprint_of(loaded.source, sources, ReadLog());
    Fingerprint& fingerprint = loaded.fingerprint;
    if (file_rewritten_) fingerprint.scene = on_disk.scene;
    // What was loaded stands, since the files may have changed since.
    const std::vector<FileDigest> known = std::exchange(fingerprint.files, on_disk.files);
    for (FileDigest& file : fingerprint.files) {
        if (const auto same = std::ranges::find(known, file.name, &FileDigest::name); same != known.end()) file = *same;
    }
    return loaded;
}

}  // namespace tintype::viewer
