#pragma once

#include <vector>

#include "core/files.h"

namespace tintype::zip {

/// Writes the plain files of an archive under `folder`, and returns their paths from there. Makes no links. Throws
/// Error, before it writes anything if a name leads outside the folder or the archive expands beyond the limits.
std::vector<fs::path> unpack(const fs::path& archive, const fs::path& folder);

}  // namespace tintype::zip
