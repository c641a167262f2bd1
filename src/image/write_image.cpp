#include "image/write_image.h"

#include "core/files.h"
#include "image/formats/formats.h"

namespace tintype {
namespace {

enum class Format { exr, pfm, hdr, png, jpeg };

std::optional<Format> format_of(const std::filesystem::path& file) {
    const std::string extension = lower_extension(file);
    if (extension == ".exr") return Format::exr;
    if (extension == ".pfm") return Format::pfm;
    if (extension == ".hdr") return Format::hdr;
    if (extension == ".png") return Format::png;
    if (extension == ".jpg" || extension == ".jpeg") return Format::jpeg;
    return std::nullopt;
}

Format required_format(const std::filesystem::path& file) {
    if (const std::optional<Format> format = format_of(file)) return *format;
    throw Error({file.string(), "this is not an image format that Tintype writes",
                 "end the name with .exr, .pfm, .hdr, .png or .jpg"});
}

/// Premultiplied colour is already the picture over black.
FloatImage over_black(FloatImage linear) {
    for (glm::vec4& pixel : linear.pixels) pixel.a = 1;
    return linear;
}

std::string encode(Format format, const FloatImage& linear, const Look& look, const ExrExtras& extras) {
    if (linear.pixels.empty()) throw Error({"", "the image has no pixels", ""});
    switch (format) {
        case Format::exr: return encode_exr(linear, extras);
        case Format::pfm: return encode_pfm(linear);
        case Format::hdr: return encode_hdr(linear);
        case Format::png: return encode_png(develop(linear, look));
        case Format::jpeg: return encode_jpeg(develop(over_black(linear), look));
    }
    return {};
}

}  // namespace

bool has_image_extension(const std::filesystem::path& file) { return format_of(file).has_value(); }

void check_image_path(const std::filesystem::path& file) {
    required_format(file);
    check_writable(file);
}

void write_image(const std::filesystem::path& file, const FloatImage& linear, const Look& look,
                 const ExrExtras& extras) {
    try {
        write_file(file, encode(required_format(file), linear, look, extras));
    } catch (const Error& error) {
        throw Error({file.string(), error.problem().cause, error.problem().fix});
    }
}

}  // namespace tintype
