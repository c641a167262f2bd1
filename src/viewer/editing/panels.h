#pragma once

#include <vector>

#include "viewer/navigation/input.h"

// The editor in the window. These do nothing while the workspace has no Editor.

namespace tintype::viewer {

class Gizmo;
class Swatches;
class Workspace;

/// The outliner, and the properties of what is selected.
void draw_scene_tab(Workspace& workspace, Swatches& swatches);

/// For the Save tab: the edits as a scene file, and the `render` command.
void draw_scene_export_section(Workspace& workspace);

/// The gizmo and a light's marks, over the image, while the Scene tab is open.
void draw_selection(Workspace& workspace, const Gizmo& gizmo);

std::vector<Shortcut> editing_shortcuts(Workspace& workspace);

}  // namespace tintype::viewer
