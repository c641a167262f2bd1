#pragma once

#include "viewer/files/preferences.h"
#include "viewer/workspace/viewer_state.h"

namespace tintype::viewer {

/// Keeps the recent files and a scene's bookmarks in the preferences. The viewer works without them, so a file that
/// cannot be used is only a warning, once.
class RememberedFiles {
public:
    explicit RememberedFiles(fs::path file) : file_(std::move(file)) {}

    /// Notes that `opened` was, and gives the state its scene's bookmarks.
    void recall(ViewerState& state, const std::optional<fs::path>& opened);

    /// Keeps the state's bookmarks, if they have changed.
    void keep(const ViewerState& state);

    /// Those that still exist, the latest first.
    const std::vector<fs::path>& recent() const { return recent_; }
    void refresh_recent();

    /// What went wrong, the first time that anything did.
    std::optional<std::string> take_warning();

private:
    void change(const std::function<void(Preferences&)>& edit);

    const fs::path file_;
    std::vector<fs::path> recent_;
    std::vector<Camera> kept_;
    std::optional<std::string> warning_;
    bool has_warned_ = false;
};

}  // namespace tintype::viewer
