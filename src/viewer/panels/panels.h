#pragma once

#include "viewer/display/display.h"
#include "viewer/state/input.h"
#include "viewer/state/session.h"

// Each is in the file of its name. Panels draw the state and edit it, and keep none of their own.

namespace tintype::viewer {

/// The column beside the image, which holds the next four.
void draw_side_panel(Session& session, const Display& picture);

void draw_progress_panel(Session& session, const Display& picture);
void draw_look_panel(ViewerState& state);
void draw_camera_panel(ViewerState& state);
void draw_warnings_panel(const SceneFacts& scene);

// These float over the image.

void draw_help_panel(ViewerState& state, const std::vector<ShortcutGroup>& groups);
void draw_open_panel(Session& session);
void draw_notices(const Session& session);

}  // namespace tintype::viewer
