#pragma once

#include <map>

#include "import/gltf/accessor.h"

namespace tintype::gltf {

struct DracoMesh {
    std::vector<uint32_t> indices;            // three to a triangle
    std::map<std::string, Table> attributes;  // by their glTF names
};

// Both take a primitive that has KHR_draco_mesh_compression.

/// What the compressed data's header promises. Throws Error if that is too much for its size.
uint64_t count_draco_triangles(Document& document, const Json& primitive);

/// The library allocates whatever the header asks for, so count first.
DracoMesh decode_draco(Document& document, const Json& primitive);

}  // namespace tintype::gltf
