#pragma once

#include "viewer/editing/editor.h"

// The editors under the outliner. Each draws a part as it now is, and passes on what the user changes.

namespace tintype::viewer {

class Workspace;
enum class GizmoMode;

/// `reach` is the size of the scene.
void draw_placement(Editor& editor, uint32_t object, double reach, GizmoMode& gizmo);
void draw_light_properties(Editor& editor, uint32_t light, double reach);
void draw_environment_properties(Workspace& workspace);

// The parts of the last that the Stage tab shares.

std::string name_of_lighting(const Editor& editor);
void ask_for_environment(Workspace& workspace);
void draw_environment_adjustments(Editor& editor);

}  // namespace tintype::viewer
