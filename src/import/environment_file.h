#pragma once

#include <filesystem>
#include <string>

#include "core/warnings.h"
#include "scene/edits.h"

namespace tintype {

/// Reads an image as linear radiance; integer texels are taken to be sRGB. Texels that are negative or not finite
/// become black, with a warning. Throws Error.
FloatImage read_environment_image(const std::filesystem::path& file, Warnings& warnings);

/// Whether `choice` is none of "none", "studio", "sky" and "R,G,B".
bool names_environment_file(const std::string& choice);

/// Throws Error, naming `where`, if `choice` is numbers that are not a colour.
void check_environment_choice(const std::string& choice, const std::string& where);

/// What `choice` names: one of those, or an image file. Throws Error.
Surroundings load_surroundings(const std::string& choice, Warnings& warnings);

}  // namespace tintype
