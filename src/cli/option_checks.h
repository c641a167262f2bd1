#pragma once

#include "cli/options.h"

namespace tintype::cli {

/// Sorts out which name is the scene, the saved render and an output, and refuses options that do not go together.
/// Throws UsageError.
void settle_options(Options& options);

}  // namespace tintype::cli
