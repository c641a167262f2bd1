#include "image/read_image.h"

#include <fmt/core.h>

#include <array>

#include "core/files.h"
#include "image/formats/formats.h"

namespace tintype {
namespace {

using namespace std::string_view_literals;

struct Signature {
    std::string_view format;
    std::string_view magic;
    size_t offset = 0;
    Image (*decode)(std::string_view bytes) = nullptr;  // null for those that are recognised only to be named
};

constexpr std::array signatures{
    Signature{"PNG", "\x89PNG", 0, decode_png},
    Signature{"JPEG", "\xff\xd8\xff", 0, decode_jpeg},
    Signature{"WebP", "WEBP", 8, decode_webp},
    Signature{"EXR", "\x76\x2f\x31\x01", 0, decode_exr},
    Signature{"HDR", "#?", 0, decode_hdr},
    Signature{"PFM", "PF", 0, decode_pfm},
    Signature{"PFM", "Pf", 0, decode_pfm},
    Signature{"BMP", "BM", 0, decode_bmp},
    Signature{"KTX", "\xabKTX"},
    Signature{"DDS", "DDS "},
    Signature{"TIFF", "II*\0"sv},
    Signature{"TIFF", "MM\0*"sv},
    Signature{"GIF", "GIF8"},
    Signature{"Photoshop", "8BPS"},
    Signature{"AVIF", "ftypavif", 4},
};

/// TGA has no signature, but its second and third bytes, the kinds of palette and of image, take few values.
bool could_be_tga(std::string_view bytes) {
    constexpr size_t header_bytes = 18;
    return bytes.size() > header_bytes && (bytes[1] == 0 || bytes[1] == 1) &&
           "\x01\x02\x03\x09\x0a\x0b"sv.find(bytes[2]) != std::string_view::npos;
}

Image decode_by_content(std::string_view bytes) {
    const std::string convert = "convert it to PNG, JPEG, WebP, TGA, BMP, HDR, PFM or EXR";
    for (const Signature& signature : signatures) {
        if (bytes.size() < signature.offset || !bytes.substr(signature.offset).starts_with(signature.magic)) continue;
        if (signature.decode != nullptr) return signature.decode(bytes);
        throw Error({"", fmt::format("{} images are not supported", signature.format), convert});
    }
    if (could_be_tga(bytes)) return decode_tga(bytes);
    if (bytes.empty()) throw Error({"", "the file is empty", "copy or export it again"});
    if (bytes.starts_with("version https://git-lfs")) {
        throw Error({"", "this is a Git LFS pointer in place of the image", "run `git lfs pull`"});
    }
    throw Error({"", "this is not an image format that Tintype reads", convert});
}

}  // namespace

Image decode_image(std::string_view bytes, const std::string& where) {
    try {
        return decode_by_content(bytes);
    } catch (const Error& error) {
        throw Error({where, error.problem().cause, error.problem().fix});
    }
}

Image read_image(const std::filesystem::path& file) { return decode_image(read_file(file), file.string()); }

}  // namespace tintype
