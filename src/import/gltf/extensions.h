#pragma once

#include "core/warnings.h"
#include "import/gltf/json.h"

namespace tintype::gltf {

/// Warns of each extension that the file uses and we do not. Throws if one is required and could change the geometry.
void check_extensions(const Json& root, Warnings& warnings);

}  // namespace tintype::gltf
