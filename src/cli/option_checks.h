#pragma once

#include "cli/options.h"

namespace tintype::cli {

/// Sorts out which name is the scene, the saved render and an output, and refuses options that do not go together.
/// Throws UsageError.
void settle_options(Options& options);

// These two need no scene, so they can answer at once.

/// Throws Error if an image of --resolution could not be saved.
void require_room_for_resolution(const Options& options, const DeviceInfo& device);

/// Throws an Error that says how to get the denoiser, if the recipe or the options need it and it is missing.
void require_denoiser(const Recipe& recipe, const Options& options);

}  // namespace tintype::cli
