#pragma once

#include <filesystem>

#include "import/import.h"

namespace tintype {

/// A pbrt-v4 scene, which may be gzipped. Spectra become RGB.
Scene import_pbrt(const std::filesystem::path& file, const ImportOptions& options, Warnings& warnings);

}  // namespace tintype
