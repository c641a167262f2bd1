#include "viewer/state/memory.h"

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace tintype::viewer {
namespace {

namespace fs = std::filesystem;

fs::path full_path(const fs::path& file) {
    std::error_code ignored;
    return fs::absolute(file, ignored).lexically_normal();
}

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

void Memory::recall(ViewerState& state, const std::optional<fs::path>& opened) {
    change([&](Preferences& preferences) {
        if (opened) add_recent(preferences, full_path(*opened));
        state.bookmarks = preferences.bookmarks[key_of(state.scene)];
    });
    kept_ = state.bookmarks;
}

void Memory::keep(const ViewerState& state) {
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

void Memory::refresh_recent() {
    change([&](const Preferences& preferences) { recent_ = preferences.recent; });
    std::erase_if(recent_, [](const fs::path& file) {
        std::error_code ignored;
        return !fs::exists(file, ignored);
    });
}

std::optional<std::string> Memory::take_warning() { return std::exchange(warning_, std::nullopt); }

void Memory::change(const std::function<void(Preferences&)>& edit) {
    std::optional<Problem> problem;
    try {
        if (!change_preferences(file_, edit).unread.empty()) {
            problem = {file_.string(), "some of its lines make no sense, and are left as they are",
                       "mend or delete them"};
        }
    } catch (const Error& error) {
        problem = error.problem();
    }
    if (problem && !std::exchange(has_warned_, true)) warning_ = describe(*problem);
}

}  // namespace tintype::viewer
