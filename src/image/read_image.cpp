#include "image/read_image.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/files.h"
#include "core/platform/memory.h"
#include "core/text.h"
#include "image/formats/formats.h"

namespace tintype {
namespace {

using namespace std::string_view_literals;

struct Codec {
    ImageLayout (*measure)(std::string_view bytes) = nullptr;
    Image (*decode)(std::string_view bytes) = nullptr;
};

struct Signature {
    std::string_view format;
    std::string_view magic;
    size_t offset = 0;
    Codec codec{};  // empty for those that are recognised only to be named
};

constexpr std::array signatures{
    Signature{"PNG", "\x89PNG", 0, {measure_png, decode_png}},
    Signature{"JPEG", "\xff\xd8\xff", 0, {measure_jpeg, decode_jpeg}},
    Signature{"WebP", "WEBP", 8, {measure_webp, decode_webp}},
    Signature{"EXR", "\x76\x2f\x31\x01", 0, {measure_exr, decode_exr}},
    Signature{"HDR", "#?", 0, {measure_hdr, decode_hdr}},
    Signature{"PFM", "PF", 0, {measure_pfm, decode_pfm}},
    Signature{"PFM", "Pf", 0, {measure_pfm, decode_pfm}},
    Signature{"BMP", "BM", 0, {measure_bmp, decode_bmp}},
    Signature{"GIF", "GIF8", 0, {measure_gif, decode_gif}},
    Signature{"TIFF", "II*\0"sv, 0, {measure_tiff, decode_tiff}},
    Signature{"TIFF", "MM\0*"sv, 0, {measure_tiff, decode_tiff}},
    Signature{"TIFF", "II+\0"sv, 0, {measure_tiff, decode_tiff}},  // BigTIFF
    Signature{"AVIF", "ftypavif", 4, {measure_avif, decode_avif}},
    Signature{"AVIF", "ftypavis", 4, {measure_avif, decode_avif}},  // animated
    Signature{"KTX2", "\xabKTX 20", 0, {measure_ktx2, decode_ktx2}},
    Signature{"DDS", "DDS ", 0, {measure_dds, decode_dds}},
    Signature{"KTX 1", "\xabKTX 11"},
    Signature{"Photoshop", "8BPS"},
};

/// TGA has no signature, but its second and third bytes, the kinds of palette and of image, take few values.
bool could_be_tga(std::string_view bytes) {
    constexpr size_t header_bytes = 18;
    return bytes.size() > header_bytes && (bytes[1] == 0 || bytes[1] == 1) &&
           "\x01\x02\x03\x09\x0a\x0b"sv.find(bytes[2]) != std::string_view::npos;
}

Signature recognise(std::string_view bytes) {
    const std::string convert = "convert it to PNG, JPEG, TIFF or EXR";
    for (const Signature& signature : signatures) {
        if (bytes.size() < signature.offset || !bytes.substr(signature.offset).starts_with(signature.magic)) continue;
        if (signature.codec.decode != nullptr) return signature;
        throw Error({"", fmt::format("{} images are not supported", signature.format), convert});
    }
    if (could_be_tga(bytes)) return {.format = "TGA", .codec = {measure_tga, decode_tga}};
    if (bytes.empty()) throw Error({"", "the file is empty", "copy or export it again"});
    throw Error({"", "this is not an image format that Tintype reads", convert});
}

}  // namespace

void check_expansion(uint64_t stored, uint64_t decoded, std::string_view subject, const std::string& where) {
    constexpr uint64_t always_allowed_bytes = uint64_t{2} << 30;
    constexpr uint64_t max_ratio = 2000;  // a PNG or an EXR of one flat colour shrinks by about 1000
    const auto refusal = [&](const std::string& comparison) {
        return Error({where,
                      fmt::format("{} would take {} once decoded, {}", subject, format_bytes(decoded), comparison),
                      "use a lower resolution"});
    };
    if (decoded > std::max(always_allowed_bytes, stored * max_ratio)) {
        throw refusal(fmt::format("from only {}", format_bytes(stored)));
    }
    if (!fits_in_memory(decoded))
        throw refusal(fmt::format("and there is {} of memory", format_bytes(memory_limit_bytes())));
}

ImageLayout measure_image(std::string_view bytes, const std::string& where) {
    const Signature kind = naming(where, [&] { return recognise(bytes); });
    ImageLayout layout = naming(where, [&] { return kind.codec.measure(bytes); });
    layout.format = kind.format;
    check_expansion(bytes.size(), layout.bytes(), "the image", where);
    return layout;
}

Image decode_image(std::string_view bytes, const std::string& where) {
    measure_image(bytes, where);
    return naming(where, [&] { return recognise(bytes).codec.decode(bytes); });
}

Image read_image(const fs::path& file) { return decode_image(read_file(file), file.string()); }

}  // namespace tintype
