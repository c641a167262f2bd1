#pragma once

#include "viewer/state/input.h"
#include "viewer/state/session.h"

namespace tintype::viewer {

/// The keys that act on `session`, which must outlive them, and the gestures that the help lists beside them.
std::vector<ShortcutGroup> standard_shortcuts(Session& session);

}  // namespace tintype::viewer
