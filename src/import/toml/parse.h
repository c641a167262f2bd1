#pragma once

#include <string>
#include <string_view>

#include "import/toml/value.h"

namespace tintype::native {

/// The root table of a TOML document. Throws Error, naming `file` and the line.
Value parse(std::string_view text, const std::string& file);

/// Throws Error if a top-level `version`, which may be null, is newer than this program.
void check_version(const Value* version);

}  // namespace tintype::native
