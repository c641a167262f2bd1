// Reads the first picture of a TIFF file.

#include <tiffio.h>

#include <array>
#include <cstdio>
#include <glm/common.hpp>
#include <memory>

#include "image/formats/formats.h"
#include "image/texels/coding.h"

namespace tintype {
namespace {

/// libtiff, reading from memory and keeping its complaints to itself.
class TiffFile {
public:
    explicit TiffFile(std::string_view bytes) : bytes_(bytes) {
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
        TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), tmsize_t{1} << 31);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, this);
        TIFFOpenOptionsSetWarningHandlerExtR(
            options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
        tiff_.reset(TIFFClientOpenExt(
            "", "r", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, seek,
            [](thandle_t) { return 0; }, [](thandle_t file) -> toff_t { return self(file).bytes_.size(); }, nullptr,
            nullptr, options.get()));
        if (ran_out_) throw damaged_image("TIFF", "it ends early");  // libtiff would do without a lost palette
        if (!tiff_) throw damage();
    }
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    TIFF* get() const { return tiff_.get(); }
    Error damage() const { return damaged_image("TIFF", "or of a rare kind: " + complaint_); }

    template <class Number = uint16_t>
    Number field(ttag_t tag) const {
        Number value = 0;
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }

    /// What the first sample after the colour means.
    uint16_t extra_sample() const {
        uint16_t count = 0, *kinds = nullptr;
        TIFFGetFieldDefaulted(get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
        return count > 0 ? kinds[0] : EXTRASAMPLE_UNSPECIFIED;
    }

    glm::ivec2 size() const {
        return checked_image_size(field<uint32_t>(TIFFTAG_IMAGEWIDTH), field<uint32_t>(TIFFTAG_IMAGELENGTH));
    }

private:
    static TiffFile& self(thandle_t file) { return *static_cast<TiffFile*>(file); }

    static tmsize_t read(thandle_t file, void* to, tmsize_t count) {
        const std::string_view rest = self(file).bytes_.substr(std::min(self(file).at_, self(file).bytes_.size()));
        const size_t found = rest.copy(static_cast<char*>(to), count);
        self(file).at_ += found;
        if (static_cast<tmsize_t>(found) < count) self(file).ran_out_ = true;
        return static_cast<tmsize_t>(found);
    }

    static toff_t seek(thandle_t file, toff_t offset, int from) {
        size_t& at = self(file).at_;
        return at = offset + (from == SEEK_SET ? 0 : from == SEEK_CUR ? at : self(file).bytes_.size());
    }

    static int note_error(TIFF* /*tiff*/, void* file, const char* /*module*/, const char* format, va_list values) {
        std::array<char, 200> text{};
        std::vsnprintf(text.data(), text.size(), format, values);
        self(file).complaint_ = text.data();
        return 1;
    }

    std::string_view bytes_;
    size_t at_ = 0;
    bool ran_out_ = false;
    std::string complaint_;
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

/// Of grey or RGB in whole bytes, which is read as it is stored. libtiff turns every other kind into 8-bit RGBA.
std::optional<SampleType> plain_type(const TiffFile& file) {
    const uint16_t model = file.field(TIFFTAG_PHOTOMETRIC), bits = file.field(TIFFTAG_BITSPERSAMPLE);
    if (model != PHOTOMETRIC_MINISBLACK && model != PHOTOMETRIC_RGB) return std::nullopt;
    const uint16_t format = file.field(TIFFTAG_SAMPLEFORMAT);
    if (format == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32))
        return bits == 16 ? SampleType::half : SampleType::real;
    if (format == SAMPLEFORMAT_UINT && (bits == 8 || bits == 16))
        return bits == 8 ? SampleType::byte : SampleType::word;
    return std::nullopt;
}

/// Strips are tiles as wide as the picture. A file may have a set of them for each sample.
Image read_plain(const TiffFile& file, SampleType type) {
    std::string samples = file.field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB ? "rgb" : "l";
    if (file.extra_sample() != EXTRASAMPLE_UNSPECIFIED) samples += 'a';
    samples.resize(file.field(TIFFTAG_SAMPLESPERPIXEL), 'x');
    const bool is_planar = file.field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
               is_tiled = TIFFIsTiled(file.get());
    const glm::ivec2 size = file.size();
    const glm::ivec2 tile =
        is_tiled ? checked_image_size(file.field<uint32_t>(TIFFTAG_TILEWIDTH), file.field<uint32_t>(TIFFTAG_TILELENGTH))
                 : checked_image_size(size.x, std::min<int64_t>(file.field<uint32_t>(TIFFTAG_ROWSPERSTRIP), size.y));

    Image image = plain_texels(samples, type).blank(size);
    uint32_t number = 0;
    for (size_t plane = 0; plane < (is_planar ? std::min<size_t>(samples.size(), 4) : 1); ++plane) {
        const TexelCoding coding =
            plain_texels(std::string_view(samples).substr(plane, is_planar ? 1 : samples.npos), type);
        const uint64_t room = coding.stored_bytes(tile), row = coding.stored_bytes({tile.x, 1});
        check_expansion(pixel_bytes(image), room, "a tile of the image", "");
        const auto buffer = std::make_unique_for_overwrite<char[]>(room);
        for (int top = 0; top < size.y; top += tile.y) {
            for (int left = 0; left < size.x; left += tile.x) {
                const glm::ivec2 used = glm::min(tile, size - glm::ivec2(left, top));
                const tmsize_t found =
                    (is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(file.get(), number++, buffer.get(), room);
                if (found < static_cast<tmsize_t>(row * used.y)) throw file.damage();
                for (int y = 0; y < used.y; ++y)
                    coding.unpack({&buffer[y * row], coding.stored_bytes({used.x, 1})}, image, {left, top + y});
            }
        }
    }
    if (file.extra_sample() == EXTRASAMPLE_ASSOCALPHA) divide_by_alpha(image);
    if (file.field(TIFFTAG_ORIENTATION) == ORIENTATION_BOTLEFT) flip_rows(image);
    return image;
}

Image read_converted(const TiffFile& file) {
    Image image = ByteImage(file.size());
    auto& raster = std::get<ByteImage>(image);
    auto* texels = reinterpret_cast<uint32_t*>(raster.pixels.data());
    if (TIFFReadRGBAImageOriented(file.get(), raster.size.x, raster.size.y, texels, ORIENTATION_TOPLEFT, 1) == 0)
        throw file.damage();
    divide_by_alpha(image);
    return image;
}

}  // namespace

ImageLayout measure_tiff(std::string_view bytes) {
    const TiffFile file(bytes);
    // So that a file that was cut short is noticed before its pixels are allocated.
    const uint32_t pieces =
        TIFFIsTiled(file.get()) != 0 ? TIFFNumberOfTiles(file.get()) : TIFFNumberOfStrips(file.get());
    for (uint32_t i = 0; i < pieces; ++i) {
        const uint64_t start = TIFFGetStrileOffset(file.get(), i), length = TIFFGetStrileByteCount(file.get(), i);
        if (length == 0 || start > bytes.size() || length > bytes.size() - start)
            throw damaged_image("TIFF", "it ends early");
    }
    return {file.size(), plain_texels("", plain_type(file).value_or(SampleType::byte)).decoded_pixel_bytes()};
}

Image decode_tiff(std::string_view bytes) {
    const TiffFile file(bytes);
    const std::optional<SampleType> type = plain_type(file);
    return type ? read_plain(file, *type) : read_converted(file);
}

}  // namespace tintype
