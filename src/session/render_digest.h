#pragma once

#include <string>

#include "checkpoint/recipe.h"

// Digests of all that decides a render's files: the scene, the view, the settings, the look and the target. Where the
// scene is kept is left out.

namespace tintype {

/// Knows the scene by its files, so it is the same on every computer.
std::string digest_of(const Recipe& recipe, const RenderSettings& settings);

/// Knows the scene by what was loaded, so a comment does not change it.
std::string digest_as_loaded(const Recipe& recipe, const RenderSettings& settings);

}  // namespace tintype
