#pragma once

#include <filesystem>

#include "import/import.h"

namespace tintype {

/// A Wavefront OBJ file with its MTL libraries: an object for each name and material. Throws Error.
Scene import_obj(const std::filesystem::path& file, const ImportOptions& options, Warnings& warnings);

/// Every face of the file as one mesh, with its winding, UVs and normals as written. Materials and smoothing groups
/// are ignored. Throws Error.
Mesh read_obj_mesh(const std::filesystem::path& file, Warnings& warnings);

}  // namespace tintype
