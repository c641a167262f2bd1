#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "image/image.h"

namespace tintype {

/// Larger images are refused before they are allocated. A 32K environment map just fits.
inline constexpr int max_decoded_side = 65536;
inline constexpr int64_t max_decoded_pixels = int64_t{1} << 29;

/// Decodes PNG, JPEG, WebP, TGA, BMP, Radiance HDR, PFM or OpenEXR, recognised by content. Colour profiles are
/// ignored, and floats come as stored, be they negative, infinite or NaN. Throws Error, naming `where`.
Image decode_image(std::string_view bytes, const std::string& where);

Image read_image(const std::filesystem::path& file);

}  // namespace tintype
