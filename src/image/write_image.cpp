#include "image/write_image.h"

#include "core/files.h"
#include "image/formats/formats.h"

namespace tintype {
namespace {

enum class Format { exr, pfm, hdr, png, jpeg };

std::optional<Format> format_of(const fs::path& file) {
    const std::string extension = lower_extension(file);
    if (extension == ".exr") return Format::exr;
    if (extension == ".pfm") return Format::pfm;
    if (extension == ".hdr") return Format::hdr;
    if (extension == ".png") return Format::png;
    if (extension == ".jpg" || extension == ".jpeg") return Format::jpeg;
    return std::nullopt;
}

Format required_format(const fs::path& file) {
    if (const std::optional<Format> format = format_of(file)) return *format;
    throw Error({file.string(), "this is not an image format that Tintype writes",
                 "end the name with .exr, .pfm, .hdr, .png or .jpg"});
}

/// Premultiplied colour is already the picture over black.
FloatImage opaque(FloatImage linear, const Backing& backing) {
    if (backing.color) return linear;
    for (glm::vec4& pixel : linear.pixels) pixel.a = 1;
    return linear;
}

void encode(Format format, const FloatImage& linear, const Look& look, const ExrExtras& extras, AtomicFile& file) {
    if (linear.pixels.empty()) throw Error({"", "the image has no pixels", ""});
    switch (format) {
        case Format::exr:
            return look.backing.color ? encode_exr(backed(linear, look.backing), extras, file)
                                      : encode_exr(linear, extras, file);
        case Format::pfm: return file.write(encode_pfm(backed(linear, look.backing)));
        case Format::hdr: return file.write(encode_hdr(backed(linear, look.backing)));
        case Format::png:
            return file.write(look.bit_depth == BitDepth::sixteen ? encode_png(develop_deeply(linear, look))
                                                                  : encode_png(develop(linear, look)));
        case Format::jpeg: return file.write(encode_jpeg(develop(opaque(linear, look.backing), look)));
    }
}

}  // namespace

bool has_image_extension(const fs::path& file) { return format_of(file).has_value(); }

void check_image_path(const fs::path& file) {
    required_format(file);
    check_writable(file);
}

void write_image(const fs::path& file, const FloatImage& linear, const Look& look, const ExrExtras& extras,
                 const AtomicFile::Guard& guard) {
    naming(file, [&] {
        const Format format = required_format(file);
        AtomicFile replacement(file);
        encode(format, linear, look, extras, replacement);
        replacement.commit(guard);
    });
}

}  // namespace tintype
