#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files.h"

namespace tintype::viewer {

struct FolderEntry {
    std::string name;
    bool is_folder = false;
};

/// Which files are listed. Any other can still be typed.
enum class FileKinds { openable, models, environments, images };

struct FileChooser {
    fs::path folder;
    FileKinds kinds = FileKinds::openable;
    std::vector<FolderEntry> entries;  // "..", folders, then files; none that are hidden
    std::string problem;               // why the folder could not be listed
    std::string typed;                 // part of a name, or a path
    bool has_moved = false;            // from the folder that it began in
    bool confirmed = false;            // Enter was pressed, and `typed` has yet to be acted on
};

/// With a leading ~ made the home folder.
fs::path expand_home(const std::string& name);

FileChooser browse(const fs::path& folder, FileKinds kinds = FileKinds::openable);

/// The entries whose name contains what has been typed, in any case.
std::vector<const FolderEntry*> matches(const FileChooser& chooser);

/// Enters a folder, or returns a file. `name` may be absolute, start with ~/, or be relative to the chooser's folder.
std::optional<fs::path> choose(FileChooser& chooser, const std::string& name);

/// As `choose`, for what has been typed or, if that names nothing, its only match.
std::optional<fs::path> choose_typed(FileChooser& chooser);

}  // namespace tintype::viewer
