#pragma once

#include "import/pbrt/context.h"

namespace tintype::pbrt {

/// Follows the directives of `file` and of all that it includes. Throws Error.
Description parse(const fs::path& file, const Context& context);

}  // namespace tintype::pbrt
