#pragma once

#include <functional>
#include <optional>
#include <set>

#include "core/file_watcher.h"
#include "scene/scene.h"

namespace tintype::viewer {

/// Watches all that a scene was loaded from, or would have been had it been there, and judges each reload.
class SceneWatch {
public:
    /// `wake` is called from another thread when there is a change to take.
    SceneWatch(const Scene& scene, std::function<void()> wake);

    /// True once for each change.
    bool take_change();

    /// For when one of the files has just been replaced by what is on show already, so that no reload follows.
    void overlook_writing();

    /// An importer does without a texture that is missing or cannot be decoded. This throws LoadError if that has
    /// happened to a file since the `earlier` load, because it is more likely half-written than meant to be so.
    void check_against(const SceneWatch& earlier) const;

    /// Watches the files of the failed load too.
    void reload_failed(const std::exception& error);

private:
    void start(FileWatcher::Time since);

    std::function<void()> wake_;
    LoadNotes notes_;
    std::set<fs::path> files_;
    std::optional<FileWatcher> watcher_;
    bool changed_ = false;  // as an earlier watcher found
};

}  // namespace tintype::viewer
