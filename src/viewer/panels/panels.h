#pragma once

#include "viewer/display/display.h"
#include "viewer/inspection/inspector.h"
#include "viewer/navigation/input.h"
#include "viewer/panels/swatches.h"
#include "viewer/workspace/workspace.h"

// Each is in the file of its name. Panels draw the state and edit it, and keep none of their own.

namespace tintype::viewer {

/// What the panels show.
struct PanelContext {
    Workspace& workspace;
    Inspector& inspector;
    const Display& display;
    Swatches* swatches = nullptr;  // the Interface fills this in
};

/// The column beside the image, which holds these tabs and those of editing/ and inspection/.
void draw_side_panel(const PanelContext& context);

void draw_stage_tab(Workspace& workspace, Swatches& swatches);
void draw_render_tab(const PanelContext& context);
void draw_view_tab(Workspace& workspace);
void draw_save_tab(Workspace& workspace);

/// A row of both the Stage tab and the View tab.
void draw_up_axis(Workspace& workspace);

void draw_status_bar(const PanelContext& context);

// These float over the image.

void draw_help_panel(ViewerState& state, const std::vector<ShortcutGroup>& groups);
void draw_open_panel(Workspace& workspace);
void draw_warnings_panel(ViewerState& state);
void draw_unsaved_panel(Workspace& workspace);
void draw_notices(const Workspace& workspace);

}  // namespace tintype::viewer
