#include <png.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "core/scope_exit.h"
#include "image/formats/formats.h"

namespace tintype {
namespace {

constexpr uint64_t most_bits_per_byte = 8 * 1032;  // deflate's best ratio

/// libpng's handler may not return. An exception leaves it as its own longjmp would, and runs our destructors too.
[[noreturn]] void throw_error(png_structp /*png*/, png_const_charp message) { throw damaged_image("PNG", message); }

void ignore_warning(png_structp /*png*/, png_const_charp /*message*/) {}

void read_bytes(png_structp png, png_bytep destination, size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (count > rest.size()) png_error(png, "it ends early");
    std::memcpy(destination, rest.data(), count);
    rest.remove_prefix(count);
}

void request_rgba(png_structp png) {
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    if constexpr (std::endian::native == std::endian::little) png_set_swap(png);
}

template <class Pixel>
Raster<Pixel> read_pixels(png_structp png, glm::ivec2 size) {
    Raster<Pixel> image(size);
    std::vector<png_bytep> rows(size.y);
    for (int y = 0; y < size.y; ++y) rows[y] = reinterpret_cast<png_bytep>(&image.at(0, y));
    png_read_image(png, rows.data());
    return image;
}

/// A file that was cut short is noticed here, before its pixels are allocated and most of them decoded.
void check_pixels_are_whole(std::string_view bytes) {
    constexpr size_t signature_bytes = 8, frame_bytes = 12;  // a chunk's length, type and checksum
    for (size_t at = signature_bytes; at + 8 <= bytes.size();) {
        const std::string_view type = bytes.substr(at + 4, 4);
        at += frame_bytes + png_get_uint_32(reinterpret_cast<png_const_bytep>(&bytes[at]));
        if (type == "IEND") return;
        if (type == "IDAT" && at > bytes.size()) throw damaged_image("PNG", "it ends early");
    }
}

/// Reads the header, and returns what `use(png, layout)` does.
template <class Use>
auto with_header(std::string_view bytes, const Use& use) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_error, ignore_warning);
    png_infop info = nullptr;
    const ScopeExit destroy{[&] { png_destroy_read_struct(&png, &info, nullptr); }};
    info = png_create_info_struct(png);
    if (info == nullptr) throw std::bad_alloc();

    std::string_view rest = bytes;
    png_set_read_fn(png, &rest, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);             // ours has the better message
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // skips profiles and text unread
    png_read_info(png, info);
    const uint64_t depth = png_get_bit_depth(png, info), pixel_bits = depth * png_get_channels(png, info);
    const glm::ivec2 size = checked_image_size(png_get_image_width(png, info), png_get_image_height(png, info),
                                               bytes.size() * most_bits_per_byte / pixel_bits);
    return use(png, ImageLayout{size, depth == 16 ? sizeof(glm::u16vec4) : sizeof(glm::u8vec4)});
}

/// It has no alpha if it is opaque.
template <class Channel>
std::string write_pixels(const Raster<glm::vec<4, Channel>>& picture) {
    const auto fail = [](png_structp /*png*/, png_const_charp message) {
        throw Error({"", std::string("cannot encode a PNG: ") + message, ""});
    };
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore_warning);
    png_infop info = nullptr;
    const ScopeExit destroy{[&] { png_destroy_write_struct(&png, &info); }};
    info = png_create_info_struct(png);
    if (info == nullptr) throw std::bad_alloc();

    std::string bytes;
    const auto append = [](png_structp to, png_bytep data, size_t count) {
        static_cast<std::string*>(png_get_io_ptr(to))->append(reinterpret_cast<const char*>(data), count);
    };
    png_set_write_fn(png, &bytes, append, [](png_structp /*png*/) {});
    const bool opaque =
        std::ranges::all_of(picture.pixels, [](auto pixel) { return pixel.a == std::numeric_limits<Channel>::max(); });
    png_set_IHDR(png, info, picture.size.x, picture.size.y, 8 * sizeof(Channel),
                 opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    if (opaque) png_set_filler(png, 0, PNG_FILLER_AFTER);
    if constexpr (std::endian::native == std::endian::little) png_set_swap(png);
    for (int y = 0; y < picture.size.y; ++y) png_write_row(png, reinterpret_cast<png_const_bytep>(&picture.at(0, y)));
    png_write_end(png, nullptr);
    return bytes;
}

}  // namespace

ImageLayout measure_png(std::string_view bytes) {
    const ImageLayout layout = with_header(bytes, [](png_structp /*png*/, ImageLayout found) { return found; });
    check_pixels_are_whole(bytes);
    return layout;
}

Image decode_png(std::string_view bytes) {
    return with_header(bytes, [](png_structp png, ImageLayout layout) -> Image {
        request_rgba(png);
        if (layout.pixel_bytes == sizeof(glm::u16vec4)) return read_pixels<glm::u16vec4>(png, layout.size);
        return read_pixels<glm::u8vec4>(png, layout.size);
    });
}

std::string encode_png(const ByteImage& picture) { return write_pixels(picture); }
std::string encode_png(const WordImage& picture) { return write_pixels(picture); }

}  // namespace tintype
