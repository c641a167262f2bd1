#pragma once

#include "cli/options.h"
#include "viewer/viewer.h"

namespace tintype::cli {

/// What becomes of the pixels of a saved render.
enum class Samples { read, left_on_disk };

/// Loads the scene and settles each setting: the command line's, else the saved render's, else the scene's, else the
/// default. Throws Error, also if the scene or an option differs from the saved render's.
OpenedScene open_scene(const Options& options, Samples samples = Samples::read);

/// Prints the scene's warnings, and throws Error if there are any and --strict was given.
void report_warnings(const OpenedScene& opened, const Options& options);

/// Takes from the options the look, further layers and whether to denoise. Only `--layers none` drops a layer.
void choose_development(Recipe& recipe, const Options& options);

/// Throws Error if an image of --resolution could not be saved. It needs no scene, so it can answer at once.
void require_room_for_resolution(const Options& options, const Device& device);

/// Throws an Error that says how to get the denoiser, if the recipe needs it and it is missing.
void require_denoiser(const Recipe& recipe, const Options& options);

}  // namespace tintype::cli
