#include "viewer/files/remembered_files.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/files.h"

namespace tintype::viewer {
namespace {

std::string key_of(const SceneFacts& scene) {
    const std::optional<fs::path>& file = scene.recipe.source.file;
    return file ? full_path(*file).string() : "";
}

bool has(const std::vector<Camera>& cameras, const Camera& wanted) {
    return std::ranges::any_of(cameras, [&](const Camera& camera) {
        return camera.name == wanted.name && camera.eye == wanted.eye && camera.target == wanted.target;
    });
}

}  // namespace

void RememberedFiles::recall(ViewerState& state, const std::optional<fs::path>& opened) {
    change([&](Preferences& preferences) {
        if (opened) add_recent(preferences, full_path(*opened));
        state.bookmarks = preferences.bookmarks[key_of(state.scene)];
    });
    kept_ = state.bookmarks;
}

void RememberedFiles::keep(const ViewerState& state) {
    if (state.bookmarks == kept_) return;
    // Only the difference is made, since another viewer may have the same scene open.
    change([&](Preferences& preferences) {
        std::vector<Camera>& stored = preferences.bookmarks[key_of(state.scene)];
        std::erase_if(stored,
                      [&](const Camera& camera) { return has(kept_, camera) && !has(state.bookmarks, camera); });
        for (const Camera& camera : state.bookmarks) {
            if (!has(kept_, camera)) stored.push_back(camera);
        }
    });
    kept_ = state.bookmarks;
}

void RememberedFiles::refresh_recent() {
    change([&](const Preferences& preferences) { recent_ = preferences.recent; });
    std::erase_if(recent_, std::not_fn(is_present));
}

std::optional<std::string> RememberedFiles::take_warning() { return std::exchange(warning_, std::nullopt); }

void RememberedFiles::change(const std::function<void(Preferences&)>& edit) {
    std::optional<Problem> problem;
    try {
        problem = change_preferences(file_, edit).damage;
    } catch (const Error& error) {
        problem = error.problem();
    }
    if (problem && !std::exchange(has_warned_, true)) warning_ = describe(*problem);
}

}  // namespace tintype::viewer
