#pragma once

#include <string>

#include "core/warnings.h"
#include "scene/edit/edits.h"

namespace tintype {

/// Reads an image as linear radiance in Rec. 709; integer texels are taken to be sRGB. Texels that are negative or not
/// finite become black, with a warning. It notes `if_converted` for an EXR with other primaries. Throws Error.
FloatImage read_environment_image(const fs::path& file, Warnings& warnings,
                                  std::optional<Correction> if_converted = Correction::exr_primaries);

/// The same for an image that is stored inside a scene's file. Messages name `where`.
FloatImage decode_environment_image(std::string_view bytes, const std::string& where, Warnings& warnings,
                                    std::optional<Correction> if_converted = std::nullopt);

/// Whether `choice` is none of "none", a studio, "sky" and "R,G,B".
bool names_environment_file(const std::string& choice);

/// Throws Error, naming `where`, if `choice` is numbers that are not a colour.
void check_environment_choice(const std::string& choice, const std::string& where);

/// What `choice` names: one of those, or an image file. Throws Error.
LoadedEnvironment load_environment_choice(const std::string& choice, Warnings& warnings);

}  // namespace tintype
