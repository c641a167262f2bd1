#pragma once

#include "scene/edit/edits.h"
#include "scene/scene.h"

namespace tintype {

bool differ_only_in_brightness(const SceneEdits& a, const SceneEdits& b);

/// Gives the scene `edits`. If they change nothing but the colour and strength of whole light groups, it returns what
/// the light of each has been multiplied by.
std::optional<std::vector<glm::vec3>> apply_as_gains(Scene& scene, const SceneEdits& edits);

}  // namespace tintype
