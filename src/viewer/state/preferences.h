#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "scene/camera.h"

// What the viewer remembers from one run to the next. The file is text, an entry to a line, under a line that gives its
// version. Several viewers may share it, so every change is made to what it holds at that moment.

namespace tintype::viewer {

struct Preferences {
    std::vector<std::filesystem::path> recent;             // the latest first
    std::map<std::string, std::vector<Camera>> bookmarks;  // by the path of their scene
    std::vector<std::string> unread;                       // lines that make no sense, kept to be written back
    bool too_new = false;                                  // of a later version, which is neither read nor replaced
};

/// Empty if `file` is empty or does not exist. Throws Error if it cannot be read.
Preferences read_preferences(const std::filesystem::path& file);

/// Reads, edits and writes. Throws Error, and leaves the file as it was, if any of that fails.
Preferences change_preferences(const std::filesystem::path& file, const std::function<void(Preferences&)>& edit);

void add_recent(Preferences& preferences, const std::filesystem::path& scene);

}  // namespace tintype::viewer
