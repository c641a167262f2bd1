#pragma once

#include <string>
#include <vector>

#include "checkpoint/recipe.h"

// Whether samples may be added to those of a saved render. The look, the layers and the target are free to differ, and
// so is the place where the scene is kept.

namespace tintype {

/// How a scene, or the way that it is drawn, differs from that of `saved`, a file called `name`: "textures/wood.png
/// has changed". Empty if it does not.
std::vector<std::string> scene_differences(const Checkpoint& saved, const std::string& name, const Recipe& wanted);

/// The same for the camera and the other settings, the seed among them: "--max-bounces is 8 in a.exr, not 16".
std::vector<std::string> settings_differences(const RenderSettings& saved, const std::string& name,
                                              const RenderSettings& wanted);

/// Whether `saved` is a render of this scene with these settings.
bool is_same_render(const Checkpoint& saved, const Recipe& recipe, const RenderSettings& settings);

/// Unset if it is; else it names the differences.
std::optional<Problem> why_not_continued(const Checkpoint& saved, const std::string& name, const Recipe& recipe,
                                         const RenderSettings& settings);

/// The first few `differences` as one phrase.
std::string list_differences(const std::vector<std::string>& differences);

}  // namespace tintype
