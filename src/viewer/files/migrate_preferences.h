#pragma once

#include "viewer/files/preferences.h"

namespace tintype::viewer {

/// Reads `viewer.txt`, which Tintype 0.2 wrote: a line `recent "SCENE"` or `bookmark "SCENE" "NAME" NUMBERS...` for
/// each entry.
Preferences parse_version_1(std::string_view text, const std::string& file);

}  // namespace tintype::viewer
