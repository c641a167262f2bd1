#pragma once

#include <vector>

#include "viewer/state/input.h"

// The editor in the window. These do nothing while the session has no Editor.

namespace tintype::viewer {

class Session;

/// The outliner, and the properties of what is selected.
void draw_scene_tab(Session& session);

/// For the Save tab: the edits as a scene file, and the `render` command.
void draw_scene_export_section(Session& session);

/// Over the image, while the Scene tab is open.
void draw_selection(Session& session);

std::vector<Shortcut> editing_shortcuts(Session& session);

}  // namespace tintype::viewer
