#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/files.h"
#include "image/image.h"
#include "image/primaries.h"

namespace tintype {

/// Larger images are refused before they are allocated. A 32K environment map just fits.
inline constexpr int max_decoded_side = 65536;
inline constexpr int64_t max_decoded_pixels = int64_t{1} << 29;

/// Decodes any of the formats that docs/formats.md lists, recognised by content. Colour profiles are ignored, and
/// floats come as stored, be they negative, infinite or NaN. Throws Error, naming `where`.
Image decode_image(std::string_view bytes, const std::string& where);

Image read_image(const fs::path& file);

/// What decode_image would give, from the header alone.
struct ImageLayout {
    glm::ivec2 size{0};
    size_t pixel_bytes = 0;
    std::optional<Chromaticities> primaries;  // of an EXR whose colours are not in Rec. 709
    std::string_view format;                  // "PNG"

    uint64_t bytes() const { return uint64_t{pixel_bytes} * size.x * size.y; }
};

/// Throws the Error that decode_image would for a header that is damaged or claims too much.
ImageLayout measure_image(std::string_view bytes, const std::string& where);

/// Throws Error if images of `stored` bytes may not become `decoded` bytes: more than there is memory for, or far
/// more than real pictures compress. `subject` is "the image" or "the textures".
void check_expansion(uint64_t stored, uint64_t decoded, std::string_view subject, const std::string& where);

}  // namespace tintype
