// Reads the largest level of a DirectDraw Surface that holds one picture.

#include <fmt/core.h>

#include "image/formats/fields.h"
#include "image/texels/coding.h"

namespace tintype {
namespace {

Error unsupported(const std::string& what) {
    return Error({"", fmt::format("the DDS file holds {}, which is not supported", what),
                  "export one picture as BC7, PNG or EXR"});
}

/// By DXGI_FORMAT. Typeless and sRGB formats have the coding of their linear twins.
TexelCoding coding_of_dxgi(uint32_t format) {
    using enum SampleType;
    const auto within = [&](uint32_t first, uint32_t last) { return format >= first && format <= last; };
    if (format == 2) return plain_texels("rgba", real);
    if (format == 6) return plain_texels("rgb", real);
    if (format == 10) return plain_texels("rgba", half);
    if (format == 11) return plain_texels("rgba", word);
    if (within(27, 29)) return plain_texels("rgba");
    if (format == 41) return plain_texels("l", real);
    if (format == 54) return plain_texels("l", half);
    if (format == 56) return plain_texels("l", word);
    if (format == 61) return plain_texels("l");
    if (within(70, 72)) return {decode_bc1, 8};
    if (within(73, 75)) return {decode_bc2};
    if (within(76, 78)) return {decode_bc3};
    if (within(79, 80)) return {decode_bc4, 8};
    if (within(82, 83)) return {decode_bc5};
    if (format == 84) return {decode_signed_bc5};
    if (format == 87 || within(90, 91)) return plain_texels("bgra");
    if (format == 88 || within(92, 93)) return plain_texels("bgrx");
    if (within(97, 99)) return {decode_bc7};
    throw unsupported(within(94, 96) ? "BC6H" : fmt::format("texels in DXGI's format {}", format));
}

/// By four characters, or by the number of a D3DFORMAT in their place.
TexelCoding coding_of_code(const Fields& file) {
    const std::string_view code = file.part(84, 4);
    if (code == "DXT1") return {decode_bc1, 8};
    if (code == "DXT3") return {decode_bc2};
    if (code == "DXT5") return {decode_bc3};
    if (code == "ATI1" || code == "BC4U") return {decode_bc4, 8};
    if (code == "ATI2" || code == "BC5U") return {decode_bc5};
    if (code == "BC5S") return {decode_signed_bc5};
    if (file.at(84) == 36) return plain_texels("rgba", SampleType::word);
    if (file.at(84) == 113) return plain_texels("rgba", SampleType::half);
    if (file.at(84) == 116) return plain_texels("rgba", SampleType::real);
    throw unsupported(fmt::format("texels of the kind \"{}\"", code));
}

TexelCoding coding_of_masks(const Fields& file) {
    constexpr uint32_t alpha_flag = 1, luminance_flag = 0x20000;
    const uint32_t bits = file.at(88), red = file.at(92), green = file.at(96);
    const bool has_alpha = (file.at(80) & alpha_flag) != 0, is_grey = green == 0 || green == red;
    if (bits == 8 && (file.at(80) & luminance_flag) != 0) return plain_texels("l");
    if (red == 0xff && is_grey && (bits == 8 || bits == 16)) return plain_texels(bits == 8 ? "l" : "la");
    if (red == 0xffff && is_grey && bits == 16) return plain_texels("l", SampleType::word);
    if (green == 0xff00 && bits == 24) return plain_texels(red == 0xff ? "rgb" : "bgr");
    if (green == 0xff00 && bits == 32 && has_alpha) return plain_texels(red == 0xff ? "rgba" : "bgra");
    if (green == 0xff00 && bits == 32) return plain_texels(red == 0xff ? "rgbx" : "bgrx");
    throw unsupported(fmt::format("packed texels of {} bits", bits));
}

struct Surface {
    glm::ivec2 size;
    TexelCoding coding;
    std::string_view texels;
};

Surface find_surface(std::string_view bytes) {
    constexpr uint32_t code_flag = 4, cube_or_volume = 0x200200, extended_cube = 4;
    const Fields file{bytes, "DDS"};
    const bool has_code = (file.at(80) & code_flag) != 0, is_extended = has_code && file.part(84, 4) == "DX10";
    if ((file.at(112) & cube_or_volume) != 0 ||
        (is_extended && ((file.at(136) & extended_cube) != 0 || file.at(140) > 1))) {
        throw unsupported("a cube map, a volume or an array of pictures");
    }
    const glm::ivec2 size = checked_image_size(file.at(16), file.at(12));
    const TexelCoding coding = is_extended ? coding_of_dxgi(file.at(128))
                               : has_code  ? coding_of_code(file)
                                           : coding_of_masks(file);
    return {size, coding, file.part(is_extended ? 148 : 128, coding.stored_bytes(size))};
}

}  // namespace

ImageLayout measure_dds(std::string_view bytes) {
    const Surface surface = find_surface(bytes);
    return {surface.size, surface.coding.decoded_pixel_bytes()};
}

Image decode_dds(std::string_view bytes) {
    const Surface surface = find_surface(bytes);
    return surface.coding.decode(surface.texels, surface.size);
}

}  // namespace tintype
