#pragma once

#include <string>

#include "checkpoint/recipe.h"

namespace tintype {

/// One digest of all that decides a render's files: the scene's content, the view, the settings, the look and the
/// target. Where the scene is kept is left out.
std::string digest_of(const Recipe& recipe, const RenderSettings& settings);

}  // namespace tintype
