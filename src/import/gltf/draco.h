#pragma once

#include <map>

#include "import/gltf/accessor.h"

namespace tintype::gltf {

struct DracoMesh {
    std::vector<uint32_t> indices;            // three to a triangle
    std::map<std::string, Table> attributes;  // by their glTF names
};

/// Decodes a primitive that has KHR_draco_mesh_compression.
DracoMesh decode_draco(Document& document, const Json& primitive);

}  // namespace tintype::gltf
