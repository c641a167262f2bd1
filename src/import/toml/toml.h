#pragma once

#include <filesystem>
#include <string_view>

#include "import/import.h"

namespace tintype {

/// Tintype's own format, which docs/scenes.md describes. Throws Error.
Scene import_toml(const std::filesystem::path& file, const ImportOptions& options, Warnings& warnings);

/// The same for a scene that is not on disk. It is called `name` in messages.
Scene import_toml_text(std::string_view text, const std::filesystem::path& name, Warnings& warnings);

}  // namespace tintype
