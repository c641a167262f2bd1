#pragma once

#include <span>

#include "import/gltf/materials.h"
#include "import/gltf/nodes.h"

namespace tintype::gltf {

/// Counts the objects and triangles that the nodes expand to, without making any. Throws Error beyond the limits.
void check_size(Document& document, std::span<const Node> nodes, MaterialLibrary& materials);

}  // namespace tintype::gltf
