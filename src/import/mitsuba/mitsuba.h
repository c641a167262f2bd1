#pragma once

#include <filesystem>

#include "import/import.h"

namespace tintype {

/// A Mitsuba XML scene, read as Mitsuba 3's RGB variants read it. Throws Error.
Scene import_mitsuba(const std::filesystem::path& file, const ImportOptions& options, Warnings& warnings);

}  // namespace tintype
