#pragma once

#include <filesystem>

#include "core/warnings.h"
#include "image/image.h"

namespace tintype {

/// Reads an image as linear radiance; integer texels are taken to be sRGB. Texels that are negative or not finite
/// become black, with a warning. Throws Error.
FloatImage read_environment_image(const std::filesystem::path& file, Warnings& warnings);

}  // namespace tintype
