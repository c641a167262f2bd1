#pragma once

#include "viewer/inspection/inspector.h"

// Each is in the file of its name. They draw the Inspector and edit its state, and keep none of their own.

namespace tintype::viewer {

void draw_inspect_tab(Inspector& inspector);
void draw_compare_tab(Inspector& inspector);

// For the Render tab.

void draw_noise_plot(const Workspace& workspace);
void draw_display_section(Inspector& inspector);

/// Legends, labels, values, the region and the path.
void draw_over_image(const Inspector& inspector);

}  // namespace tintype::viewer
