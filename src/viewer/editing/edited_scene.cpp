#include "viewer/editing/edited_scene.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/files.h"
#include "import/edit_files.h"
#include "render/renderer.h"
#include "scene/edit/relighting.h"
#include "scene/scene_digest.h"

namespace tintype::viewer {
namespace {

/// Files of edits come first among the sources, before the base's own.
void drop_edit_files(std::vector<fs::path>& sources, const fs::path& base) {
    const auto is_of_the_base = [&](const fs::path& file) {
        return lower_extension(file) != ".toml" || fs::absolute(file) == base;
    };
    sources.erase(sources.begin(), std::ranges::find_if(sources, is_of_the_base));
}

/// Calls `visit(path, digest)` for the files of a recipe, bar an environment given apart.
template <class Visit>
void for_each_digest(Recipe& recipe, const Visit& visit) {
    const fs::path scene = fs::absolute(recipe.source.file.value_or("/")).lexically_normal();
    visit(scene, recipe.fingerprint.scene);
    for (FileDigest& file : recipe.fingerprint.files) {
        visit((scene.parent_path() / file.name).lexically_normal(), file.digest);
    }
}

}  // namespace

SharedScene::SharedScene(Scene scene) : origin_(scene.origin), scene_(std::move(scene)) {
    shown_ = begin_editing(scene_).edits;
    loaded_ = scene_.edited;
}

SceneEdits SharedScene::opened_edits() const {
    SceneEdits edits = loaded_->edits;
    edits.additions = loaded_->opened_additions.value_or(edits.additions);
    return edits;
}

void SharedScene::use(const SceneEdits& edits, const std::function<void(const Scene&)>& work) {
    const std::scoped_lock lock(mutex_);
    apply_edits(scene_, edits);
    work(scene_);
}

void SharedScene::show(Renderer& renderer, const SceneEdits& edits) {
    const std::scoped_lock lock(mutex_);
    apply_edits(scene_, edits);
    // Noted first: a Renderer that fails starts afresh at its next update.
    const SceneEdits before = std::exchange(shown_, edits);
    renderer.update(scene_, changes_between(*loaded_->parts, before, edits));
}

bool SharedScene::relight(Renderer& renderer, const SceneEdits& edits) {
    const std::scoped_lock lock(mutex_);
    apply_edits(scene_, shown_);
    const std::optional<std::vector<glm::vec3>> gains = apply_as_gains(scene_, edits);
    if (!gains || !renderer.relight(scene_, changes_between(*loaded_->parts, shown_, edits), *gains)) return false;
    shown_ = edits;
    return true;
}

void SharedScene::replace_renderer(const SceneEdits& edits) {
    const std::scoped_lock lock(mutex_);
    shown_ = edits;
}

std::string EditedScene::digest() const {
    std::string digest;
    use([&](const Scene& scene) { digest = digest_of(scene); });
    return digest;
}

Recipe EditedScene::recipe(Recipe loaded) const {
    const EditRecord& record = scene_->loaded();
    const std::shared_ptr<const LoadedEnvironment>& replacement = edits_.environment.replacement;
    Recipe recipe = loaded;
    const SceneEdits opened = scene_->opened_edits();
    if (edits_ != opened) {
        recipe.source.edits = edits_text(edits_);
        use([&](const Scene& scene) { recipe.fingerprint.loaded = digest_loaded(scene); });
    }
    if (recipe.source.is_in_a_program) return recipe;
    const std::vector<fs::path> files = files_of(edits_);
    const bool reads_the_same = replacement == opened.environment.replacement && files == files_of(opened) &&
                                edits_.additions == opened.additions;
    if (record.file.empty() && reads_the_same) return recipe;

    std::vector<fs::path> sources = record.sources;
    sources.insert(sources.end(), files.begin(), files.end());
    if (!record.file.empty()) {
        const SceneOrigin& base = scene_->origin();
        recipe.source = {.file = base.file.empty() ? std::nullopt : std::optional(base.file),
                         .import = base.import,
                         .environment = base.environment,
                         .edits = edits_.count() > 0 ? edits_text(edits_) : "",
                         .up_axis = base.up_axis};
        drop_edit_files(sources, base.file);
        recipe.fingerprint.loaded.views.clear();  // they were those of the file of edits
    }
    Fingerprint of_files = fingerprint_of_files(recipe.source, sources, ReadLog());
    of_files.loaded = recipe.fingerprint.loaded;
    of_files.drawing = recipe.fingerprint.drawing;
    recipe.fingerprint = std::move(of_files);

    // What was loaded stands, since the files may have changed since.
    std::map<fs::path, std::string> known;
    for_each_digest(loaded, [&](const fs::path& file, const std::string& digest) { known[file] = digest; });
    if (replacement && !replacement->file.empty())
        known[fs::absolute(replacement->file).lexically_normal()] = replacement->digest;
    for_each_digest(recipe, [&](const fs::path& file, std::string& digest) {
        if (const auto found = known.find(file); found != known.end()) digest = found->second;
    });
    if (!loaded.fingerprint.environment.empty()) recipe.fingerprint.environment = loaded.fingerprint.environment;
    return recipe;
}

}  // namespace tintype::viewer
