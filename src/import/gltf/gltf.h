#pragma once

#include "import/import.h"

namespace tintype {

/// Reads glTF 2.0, as JSON or as GLB. Throws Error.
Scene import_gltf(const std::filesystem::path& file, const ImportOptions& options, Warnings& warnings);

}  // namespace tintype
