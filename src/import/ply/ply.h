#pragma once

#include <filesystem>

#include "import/import.h"

namespace tintype {

/// The faces of a PLY file, which may be gzipped. Normals and texture coordinates are as stored (v is not flipped);
/// colours are decoded from sRGB if they are integers. Threads may call it at once, each with its own `warnings`.
/// Attributes of faces are left out. Throws Error, also for a point cloud.
Mesh read_ply_mesh(const std::filesystem::path& file, Warnings& warnings);

/// A PLY file as a scene of one object.
Scene import_ply(const std::filesystem::path& file, const ImportOptions& options, Warnings& warnings);

}  // namespace tintype
