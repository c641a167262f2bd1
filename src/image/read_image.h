#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "image/image.h"

namespace tintype {

/// Decodes PNG, JPEG, WebP, TGA, BMP, Radiance HDR, PFM or OpenEXR, recognised by content. Colour profiles are
/// ignored. Throws Error, naming `where`.
Image decode_image(std::string_view bytes, const std::string& where);

Image read_image(const std::filesystem::path& file);

}  // namespace tintype
