#pragma once

#include "core/warnings.h"
#include "scene/scene.h"

namespace tintype {

/// The scene that a converter has made of `file`. Throws Error.
Scene read_converted(std::string_view bytes, const fs::path& file, const ImportOptions& options, Warnings& warnings);

}  // namespace tintype
