#pragma once

#include "cli/options.h"
#include "viewer/viewer.h"

namespace tintype::cli {

/// When `render` stops: at the command line's limits, else the saved render's, else the scene's count. Throws Error.
Target choose_target(const OpenedScene& opened, const Options& options);

}  // namespace tintype::cli
