#pragma once

#include "cli/options.h"
#include "viewer/viewer.h"

namespace tintype::cli {

/// Loads the scene and settles each setting: the command line's, else the scene's, else the default. Throws Error.
OpenedScene open_scene(const Options& options);

/// Prints the scene's warnings, then does as `enforce_strict`.
void report_warnings(const OpenedScene& opened, const Options& options);

/// Throws Error if there are warnings and --strict was given.
void enforce_strict(const OpenedScene& opened, const Options& options);

}  // namespace tintype::cli
