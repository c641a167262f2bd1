#pragma once

#include "viewer/panels/swatches.h"
#include "viewer/workspace/workspace.h"

namespace tintype::viewer {

/// The presets, and a row for each parameter. The rows do not depend on the values, so none moves during a drag.
void draw_material_editor(Workspace& workspace, Swatches& swatches, uint32_t material);

}  // namespace tintype::viewer
