#pragma once

#include <string>

#include "core/files.h"

namespace tintype {

/// Every byte of a file, decompressed if its content is gzip. Throws Error if it is damaged, or would grow beyond
/// both 256 MiB and 100 times its size.
std::string read_maybe_gzipped(const fs::path& file);

}  // namespace tintype
