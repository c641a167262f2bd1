#pragma once

#include "viewer/editing/editor.h"
#include "viewer/workspace/viewer_state.h"

// Adding to a scene and taking from it. Each is one step of the history. What is added suits the size of the subject,
// and is selected when it arrives.

namespace tintype::viewer {

enum class Addable { soft_box, point_light, spot_light, sun, sphere, box, cylinder };

void add_to_scene(Editor& editor, const ViewerState& state, Addable kind);

/// Beside the subject, and on its floor. `bounds` are the model's own.
void add_model(Editor& editor, const ViewerState& state, const fs::path& file, const Bounds& bounds);

/// An added model is duplicated and removed whole.
void duplicate(Editor& editor, const ViewerState& state, Part part);

/// A part of the scene's own file is hidden instead, or shown again.
void remove_part(Editor& editor, Part part);

/// Moves the selected light or lamp to where the camera sees it mirrored at `point`. Without one it adds a soft box.
void place_highlight(Editor& editor, const ViewerState& state, const PickedPoint& point);

}  // namespace tintype::viewer
