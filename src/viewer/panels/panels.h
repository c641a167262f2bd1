#pragma once

#include "viewer/display/display.h"
#include "viewer/inspection/inspector.h"
#include "viewer/state/input.h"
#include "viewer/state/session.h"

// Each is in the file of its name. Panels draw the state and edit it, and keep none of their own.

namespace tintype::viewer {

/// What the panels show.
struct Workspace {
    Session& session;
    Inspector& inspector;
    const Display& display;
};

/// The column beside the image, which holds these tabs and those of editing/ and inspection/.
void draw_side_panel(const Workspace& workspace);

void draw_render_tab(const Workspace& workspace);
void draw_view_tab(Session& session);
void draw_save_tab(Session& session);

void draw_status_bar(const Workspace& workspace);

// These float over the image.

void draw_help_panel(ViewerState& state, const std::vector<ShortcutGroup>& groups);
void draw_open_panel(Session& session);
void draw_warnings_panel(ViewerState& state);
void draw_unsaved_panel(Session& session);
void draw_notices(const Session& session);

}  // namespace tintype::viewer
