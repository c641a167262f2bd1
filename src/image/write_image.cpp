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
FloatImage over_black(FloatImage linear) {
    for (glm::vec4& pixel : linear.pixels) pixel.a = 1;
    return linear;
}

void encode(Format format, const FloatImage& linear, const Look& look, const ExrExtras& extras, AtomicFile& file) {
    if (linear.pixels.empty()) throw Error({"", "the image has no pixels", ""});
    switch (format) {
        case Format::exr: return encode_exr(linear, extras, file);
        case Format::pfm: return file.write(encode_pfm(linear));
        case Format::hdr: return file.write(encode_hdr(linear));
        case Format::png: return file.write(encode_png(develop(linear, look)));
        case Format::jpeg: return file.write(encode_jpeg(develop(over_black(linear), look)));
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
