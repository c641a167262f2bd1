#pragma once

#include <string>

#include "scene/scene.h"

namespace tintype {

/// Throws an Error, naming `where` and the part, unless the scene keeps the promises that the renderer relies on: its
/// indices are in range, its numbers finite and its transforms invertible. Importers check what they read, and can
/// give the line; this finds what only the whole shows, such as two sound factors whose product overflows.
void check_scene(const Scene& scene, const std::string& where);

}  // namespace tintype
