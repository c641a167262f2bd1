#pragma once

#include "import/formats.h"
#include "import/obj/mtl.h"

namespace tintype {

/// Every face of the file as one mesh, with its winding, UVs and normals as written. Materials and smoothing groups
/// are ignored. Throws Error.
Mesh read_obj_mesh(const fs::path& file, Warnings& warnings);

/// The faces of one material.
struct ObjPart {
    std::string material_name;
    Mesh mesh;
    std::optional<obj::MtlMaterial> material;  // if a library defines it
};

/// As read_obj_mesh, with a mesh for each material. Libraries are read only `with_materials`, and join the sources of
/// `scene`. Throws Error.
std::vector<ObjPart> read_obj_parts(const fs::path& file, bool with_materials, Scene& scene, Warnings& warnings);

}  // namespace tintype
