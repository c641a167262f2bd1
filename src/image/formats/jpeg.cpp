#include <algorithm>
#include <array>
#include <cstdio>  // jpeglib.h uses FILE without including it
#include <glm/vec3.hpp>

// clang-format off: jerror.h depends on the configuration that jpeglib.h includes
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "core/scope_exit.h"
#include "image/formats/formats.h"

namespace tintype {
namespace {

constexpr uint64_t most_pixels_per_byte = 8 * 64;  // Huffman coding spends at least a bit on each 8x8 block
constexpr int most_scans = 256;  // each visits every block, however short it is; encoders write about 10
constexpr int quality = 95;

/// libjpeg's handler may not return. An exception leaves it as a longjmp would, and runs our destructors too.
[[noreturn]] void throw_error(j_common_ptr codec) {
    if (codec->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
    std::array<char, JMSG_LENGTH_MAX> message{};
    codec->err->format_message(codec, message.data());
    throw damaged_image("JPEG", message.data());
}

j_decompress_ptr as_decoder(j_common_ptr codec) { return reinterpret_cast<j_decompress_ptr>(codec); }

/// Whether the data can end here and lack only its end marker. Huffman's decoder complains if it runs short in a scan.
bool may_end(const jpeg_decompress_struct& codec) {
    if (codec.arith_code) return false;
    for (int i = 0; codec.coef_bits != nullptr && i < codec.num_components; ++i) {
        if (std::ranges::any_of(codec.coef_bits[i], [](int bits_to_come) { return bits_to_come != 0; })) return false;
    }
    return true;
}

void limit_scans(j_common_ptr codec) {
    if (as_decoder(codec)->input_scan_number > most_scans) throw damaged_image("JPEG", "it has too many scans");
}

/// libjpeg only warns when it makes up pixels. Its other warnings, such as stray bytes, cost nothing.
void throw_if_pixels_are_lost(j_common_ptr codec, int /*level*/) {
    const int code = codec->err->msg_code;
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) throw_error(codec);
    if (code == JWRN_JPEG_EOF && !may_end(*as_decoder(codec))) throw_error(codec);
}

jpeg_error_mgr throwing_error_manager() {
    jpeg_error_mgr manager{};
    jpeg_std_error(&manager);
    manager.error_exit = throw_error;
    manager.emit_message = throw_if_pixels_are_lost;
    return manager;
}

/// Adobe's programs store the paper left bare, and others the ink.
void convert_cmyk(ByteImage& image, bool stores_ink) {
    for (glm::u8vec4& pixel : image.pixels) {
        const glm::ivec4 bare = stores_ink ? 255 - glm::ivec4(pixel) : glm::ivec4(pixel);
        pixel = glm::u8vec4((glm::ivec3(bare) * bare.w + 127) / 255, 255);
    }
}

/// Collects the compressor's output in a string, which unlike jpeg_mem_dest's buffer is freed after an error.
struct StringDestination : jpeg_destination_mgr {
    std::string bytes;

    StringDestination() : jpeg_destination_mgr{} {
        init_destination = [](j_compress_ptr codec) { of(codec).grow(); };
        empty_output_buffer = [](j_compress_ptr codec) -> boolean {
            of(codec).grow();
            return TRUE;
        };
        term_destination = [](j_compress_ptr codec) { of(codec).trim(); };
    }

    static StringDestination& of(j_compress_ptr codec) { return *static_cast<StringDestination*>(codec->dest); }

    void grow() {
        const size_t used = bytes.size();
        bytes.resize(2 * used + 4096);
        next_output_byte = reinterpret_cast<JOCTET*>(bytes.data() + used);
        free_in_buffer = bytes.size() - used;
    }

    void trim() { bytes.resize(bytes.size() - free_in_buffer); }
};

/// Reads the header, and returns what `use(codec, size)` does.
template <class Use>
auto with_header(std::string_view bytes, const Use& use) {
    jpeg_error_mgr errors = throwing_error_manager();
    jpeg_progress_mgr progress{.progress_monitor = limit_scans};
    jpeg_decompress_struct codec{.err = &errors};
    const ScopeExit destroy{[&] { jpeg_destroy_decompress(&codec); }};
    jpeg_create_decompress(&codec);
    codec.progress = &progress;
    jpeg_mem_src(&codec, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&codec, TRUE);

    const auto most_pixels = codec.arith_code ? std::nullopt : std::optional(bytes.size() * most_pixels_per_byte);
    return use(codec, checked_image_size(codec.image_width, codec.image_height, most_pixels));
}

ByteImage read_pixels(jpeg_decompress_struct& codec, glm::ivec2 size) {
    ByteImage image(size);
    const bool cmyk = codec.out_color_space == JCS_CMYK;
    if (!cmyk) codec.out_color_space = JCS_EXT_RGBA;

    jpeg_start_decompress(&codec);
    for (int y = 0; y < image.size.y; ++y) {
        auto* row = reinterpret_cast<JSAMPROW>(&image.at(0, y));
        jpeg_read_scanlines(&codec, &row, 1);
    }
    if (cmyk) convert_cmyk(image, !codec.saw_Adobe_marker);
    return image;
}

}  // namespace

ImageLayout measure_jpeg(std::string_view bytes) {
    return {with_header(bytes, [](auto& /*codec*/, glm::ivec2 size) { return size; }), sizeof(glm::u8vec4)};
}

Image decode_jpeg(std::string_view bytes) { return with_header(bytes, read_pixels); }

std::string encode_jpeg(const ByteImage& picture) {
    jpeg_error_mgr errors = throwing_error_manager();
    StringDestination destination;
    jpeg_compress_struct codec{.err = &errors};
    const ScopeExit destroy{[&] { jpeg_destroy_compress(&codec); }};
    jpeg_create_compress(&codec);
    codec.dest = &destination;
    codec.image_width = picture.size.x;
    codec.image_height = picture.size.y;
    codec.input_components = 4;
    codec.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, quality, TRUE);
    codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = 1;  // colour at full resolution

    jpeg_start_compress(&codec, TRUE);
    for (int y = 0; y < picture.size.y; ++y) {
        auto* row = const_cast<JSAMPROW>(&picture.at(0, y).r);  // only read
        jpeg_write_scanlines(&codec, &row, 1);
    }
    jpeg_finish_compress(&codec);
    return std::move(destination.bytes);
}

}  // namespace tintype
