#pragma once

#include "viewer/navigation/input.h"
#include "viewer/workspace/workspace.h"

namespace tintype::viewer {

/// The keys that act on `workspace`, which must outlive them, and the gestures that the help lists beside them.
std::vector<ShortcutGroup> standard_shortcuts(Workspace& workspace);

}  // namespace tintype::viewer
