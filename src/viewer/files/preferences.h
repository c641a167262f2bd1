#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/files.h"
#include "scene/camera.h"

// What the viewer remembers from one run to the next, as TOML. Several viewers may share the file, so every change is
// made to what it holds at that moment.

namespace tintype::viewer {

struct Preferences {
    std::vector<fs::path> recent;                          // the latest first
    std::map<std::string, std::vector<Camera>> bookmarks;  // by the path of their scene
    std::optional<Problem> damage;                         // if some of a migrated file could not be read
};

/// Until `file` exists, it reads the file of version 1 beside it, which has the extension .txt and is never changed.
/// Empty if there is neither. Throws Error if the file is damaged or of a later version.
Preferences read_preferences(const fs::path& file);

/// Reads, edits and writes. Throws Error, and leaves the file as it was, if any of that fails.
Preferences change_preferences(const fs::path& file, const std::function<void(Preferences&)>& edit);

void add_recent(Preferences& preferences, const fs::path& scene);

}  // namespace tintype::viewer
