#pragma once

#include "viewer/editing/editor.h"

// The editors under the outliner. Each draws a part as it now is, and passes on what the user changes.

namespace tintype::viewer {

struct ViewerState;

/// Its place, and its material. `reach` is the size of the scene.
void draw_object_properties(Editor& editor, uint32_t object, double reach);
void draw_material_properties(Editor& editor, uint32_t material);
void draw_light_properties(Editor& editor, uint32_t light, double reach);
void draw_environment_properties(Editor& editor, ViewerState& state,
                                 const std::function<void(const fs::path&)>& use_file);

}  // namespace tintype::viewer
