#pragma once

#include <string>

#include "core/files.h"

// A saved render names its files from its own folder, so it shows no more of the user's folders than lie between them.

namespace tintype {

fs::path path_from_render(const fs::path& file, const fs::path& render);

/// Where a saved render says that a file is.
struct Place {
    fs::path relative;  // to the render's folder
    fs::path absolute;  // only in EXR version 1
};

/// Looks by each path, then beside the render, and then from the working folder by ever less of the relative path. Of
/// several files it takes the first that has `digest`; with none it gives the first place.
fs::path find_again(const Place& place, const std::string& digest, const fs::path& render);

}  // namespace tintype
