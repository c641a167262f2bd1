#pragma once

#include <filesystem>

#include "import/import.h"

namespace tintype {

/// A binary or ASCII STL file as a scene of one flat-shaded object.
Scene import_stl(const std::filesystem::path& file, const ImportOptions& options, Warnings& warnings);

}  // namespace tintype
