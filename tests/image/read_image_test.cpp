#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "core/files.h"
#include "image/read_image.h"
#include "support/files.h"
#include "support/image_magick.h"

namespace tintype::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class ReadImage : public testing::Test {
protected:
    void SetUp() override {
        if (!has_image_magick()) GTEST_SKIP() << "ImageMagick is not installed";
    }

    /// The file that ImageMagick makes from `recipe`, which ends with the format: "xc:red PNG".
    std::string make(const std::string& recipe) const {
        image_magick(fmt::format("{}:'{}'", recipe, (scratch_ / "image").string()));
        return read_file(scratch_ / "image");
    }

    FloatImage decode(const std::string& recipe) const { return to_float(decode_image(make(recipe), "image"), false); }

private:
    Scratch scratch_;
};

std::string refusal_of(std::string_view bytes) {
    return error_from([&] { decode_image(bytes, "bad"); });
}

struct Encoding {
    const char* name;
    const char* recipe;
    float tolerance = 0;
};

void PrintTo(const Encoding& encoding, std::ostream* stream) { *stream << encoding.recipe; }

constexpr float lossy = 0.02f;
constexpr std::array encodings{
    Encoding{"png_rgb", "PNG24"},
    Encoding{"png_rgba", "PNG32"},
    Encoding{"png_palette", "-depth 8 -colors 16 PNG8"},
    Encoding{"png_16_bit", "PNG48"},
    Encoding{"png_interlaced", "-interlace PNG PNG24"},
    Encoding{"jpeg", "-quality 95 JPEG", lossy},
    Encoding{"jpeg_subsampled", "-quality 95 -sampling-factor 2x2 JPEG", lossy},
    Encoding{"jpeg_progressive", "-quality 95 -interlace JPEG JPEG", lossy},
    Encoding{"jpeg_cmyk", "-quality 95 -colorspace CMYK JPEG", lossy},
    Encoding{"webp", "-quality 95 WEBP", lossy},
    Encoding{"webp_lossless", "-define webp:lossless=true WEBP"},
    // For TGA, ImageMagick 6 writes the orientation into the header and leaves the order of the rows to us.
    Encoding{"tga_top_down", "-orient TopLeft -type TrueColor TGA"},
    Encoding{"tga_bottom_up", "-flip -orient BottomLeft -type TrueColor TGA"},
    Encoding{"tga_run_length", "-orient TopLeft -type TrueColor -compress RLE TGA"},
    Encoding{"tga_palette", "-orient TopLeft -type Palette TGA"},
    Encoding{"bmp", "-type TrueColor BMP3"},
    Encoding{"bmp_alpha", "-type TrueColorAlpha BMP"},
    Encoding{"bmp_palette", "-type Palette -compress None BMP3"},
    Encoding{"gif", "GIF"},
    Encoding{"gif_interlaced", "-interlace GIF GIF"},
    Encoding{"tiff", "-depth 8 -type TrueColor -compress None TIFF"},
    Encoding{"tiff_16_bit_big_endian", "-depth 16 -type TrueColor -define tiff:endian=msb -compress LZW TIFF"},
    Encoding{"tiff_float", "-depth 32 -type TrueColor -define quantum:format=floating-point -compress Zip TIFF"},
    Encoding{"tiff_tiled", "-depth 8 -type TrueColorAlpha -define tiff:tile-geometry=32x16 TIFF"},
    Encoding{"tiff_planar", "-depth 8 -type TrueColor -interlace Plane -define tiff:rows-per-strip=5 TIFF"},
    Encoding{"tiff_palette", "-type Palette TIFF"},
    Encoding{"tiff_jpeg", "-depth 8 -type TrueColor -compress JPEG -quality 95 TIFF", lossy},
    Encoding{"tiff_big", "-depth 8 -type TrueColor TIFF64"},
    Encoding{"avif", "-depth 8 -quality 90 AVIF", lossy},
    Encoding{"dds", "-define dds:compression=none -define dds:mipmaps=0 DDS"},
    Encoding{"dds_bc1", "-define dds:compression=dxt1 -define dds:mipmaps=0 DDS"},
    Encoding{"dds_bc3", "-alpha on -define dds:compression=dxt5 -define dds:mipmaps=0 DDS"},
    Encoding{"hdr", "HDR"},
    Encoding{"pfm_little_endian", "-endian LSB PFM"},
    Encoding{"pfm_big_endian", "-endian MSB PFM"},
};

class EveryEncoding : public ReadImage, public testing::WithParamInterface<Encoding> {};

TEST_P(EveryEncoding, KeepsFourCornersInPlace) {
    const FloatImage image = decode(fmt::format("{} {}", draw_four_corners, GetParam().recipe));
    ASSERT_EQ(image.size, four_corners().size);
    EXPECT_LE(corner_error(image), GetParam().tolerance);
}

TEST_P(EveryEncoding, RefusesATruncatedFileWithoutPrinting) {
    const std::string whole = make(fmt::format("-seed 1 -size 48x32 plasma: {}", GetParam().recipe));
    testing::internal::CaptureStderr();
    for (const size_t length : {size_t{14}, whole.size() / 4, whole.size() / 2, whole.size() * 3 / 4}) {
        EXPECT_THAT(refusal_of(whole.substr(0, length)), StartsWith("bad: ")) << length << " of " << whole.size();
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

INSTANTIATE_TEST_SUITE_P(ReadImage, EveryEncoding, testing::ValuesIn(encodings),
                         [](const auto& encoding) { return std::string(encoding.param.name); });

TEST_F(ReadImage, GreyFillsEveryChannel) {
    for (const char* format :
         {"-define png:color-type=0 -define png:bit-depth=8 PNG", "-quality 100 JPEG", "TGA", "PFM", "TIFF"}) {
        const glm::vec4 pixel = decode(fmt::format("-size 8x8 xc:'gray(128)' -type Grayscale {}", format)).at(3, 3);
        for (int i = 0; i < 3; ++i) EXPECT_NEAR(pixel[i], 0.502, 0.001) << format;
        EXPECT_EQ(pixel.a, 1) << format;
    }
    EXPECT_EQ(decode("-size 8x8 xc:white -define png:color-type=0 -define png:bit-depth=1 PNG").at(7, 7), glm::vec4(1));
}

TEST_F(ReadImage, AlphaIsStraight) {
    for (const char* format : {"PNG32", "PNG64", "-define png:color-type=4 PNG", "-define webp:lossless=true WEBP",
                               "TGA", "-depth 8 TIFF", "-depth 16 -define tiff:alpha=associated TIFF"}) {
        const glm::vec4 pixel = decode(fmt::format("-size 4x4 xc:'#ffffff40' {}", format)).at(1, 1);
        EXPECT_EQ(pixel.r, 1) << format;
        EXPECT_NEAR(pixel.a, 64 / 255.0, 1e-6) << format;
    }
    EXPECT_EQ(decode("-size 1x1 xc:none xc:red +append PNG8").at(0, 0).a, 0);
}

TEST_F(ReadImage, SixteenBitsAreAllKept) {
    const Image image = decode_image(make("-size 1x1 xc:'#123456789abc' PNG48"), "image");
    EXPECT_EQ(std::get<WordImage>(image).at(0, 0), glm::u16vec4(0x1234, 0x5678, 0x9abc, 0xffff));
}

TEST_F(ReadImage, ColourChunksAreIgnoredSoOneFileServesAsColourAndAsData) {
    const std::string bytes = make("-size 1x1 xc:'#808080' -strip -define png:include-chunk=sRGB PNG24");
    const std::string srgb_chunk = "\0\0\0\1sRGB\0\xae\xce\x1c\xe9"s;
    const std::string linear_gamma_chunk = "\0\0\0\4gAMA\0\x01\x86\xa0\x31\xe8\x96\x5f"s;
    constexpr size_t after_header = 33;
    for (const std::string& chunk : {srgb_chunk, linear_gamma_chunk}) {
        const Image image = decode_image(std::string(bytes).insert(after_header, chunk), "image");
        EXPECT_NEAR(to_float(image, true).at(0, 0).g, 0.216, 0.001);
        EXPECT_NEAR(to_float(image, false).at(0, 0).g, 0.502, 0.001);
    }
}

TEST_F(ReadImage, CmykBlackInkDarkens) {
    EXPECT_NEAR(decode("-size 8x8 xc:'rgb(128,0,0)' -colorspace CMYK -quality 100 JPEG").at(0, 0).r, 0.502, lossy);
}

TEST_F(ReadImage, AJpegThatLacksOnlyItsEndMarkerIsWhole) {
    const std::string bytes = make(fmt::format("{} -quality 95 JPEG", draw_four_corners));
    EXPECT_LE(corner_error(to_float(decode_image(bytes.substr(0, bytes.size() - 2), "image"), false)), lossy);
}

TEST_F(ReadImage, FilesOfOnePixelLoad) {
    for (const char* format : {"PNG", "TGA", "BMP3", "HDR", "PFM"}) {
        EXPECT_EQ(decode(fmt::format("-size 1x1 xc:red {}", format)).at(0, 0), glm::vec4(1, 0, 0, 1)) << format;
    }
}

TEST_F(ReadImage, EvenATinyFileIsRefusedIfItIsCutShort) {
    for (const char* format : {"-type TrueColor TGA", "-type TrueColor BMP3", "-strip HDR", "PFM"}) {
        const std::string whole = make(fmt::format("-size 4x1 xc:red {}", format));
        EXPECT_THAT(refusal_of(whole.substr(0, whole.size() - 2)), StartsWith("bad: ")) << format;
    }
}

TEST_F(ReadImage, TheExtensionDoesNotMatter) {
    const Scratch scratch;
    const auto file = scratch.write("really-a-png.jpg", make(fmt::format("{} PNG", draw_four_corners)));
    EXPECT_EQ(corner_error(to_float(read_image(file), false)), 0);
}

TEST_F(ReadImage, AJpegHeaderCannotClaimMoreThanTheFileHolds) {
    std::string bytes = make("-size 8x8 xc:red JPEG");
    bytes.replace(bytes.find("\xff\xc0") + 5, 4, "\x40\x01\x40\x01");
    EXPECT_THAT(refusal_of(bytes), AllOf(HasSubstr("16385x16385"), HasSubstr("too short")));
}

TEST_F(ReadImage, AProgressiveJpegNeedsEveryScanAndNoFloodOfThem) {
    const std::string bytes = make(fmt::format("{} -interlace JPEG JPEG", draw_four_corners));
    const std::string without_end = bytes.substr(0, bytes.size() - 2);
    const size_t last_scan = bytes.rfind("\xff\xda");
    EXPECT_EQ(refusal_of(without_end), "no error");
    EXPECT_THAT(refusal_of(bytes.substr(0, last_scan)), HasSubstr("Premature end"));

    const size_t first_scan = bytes.find("\xff\xda"), next_table = bytes.find("\xff\xc4", first_scan);
    std::string flood = bytes;
    for (int i = 0; i < 300; ++i) flood.insert(first_scan, bytes, first_scan, next_table - first_scan);
    EXPECT_THAT(refusal_of(flood), HasSubstr("too many scans"));
}

TEST(ImageLimits, SizesAreCheckedBeforeAllocating) {
    EXPECT_THAT(refusal_of("PF\n100000 100000\n-1\n"), HasSubstr("too large"));
    EXPECT_THAT(refusal_of("PF\n4294967297 1\n-1\n123456789012"), HasSubstr("too large"));
    EXPECT_THAT(refusal_of("PF\n16000 16000\n-1\n"), HasSubstr("too short"));
    EXPECT_THAT(refusal_of("PF\n0 4\n-1\n"), HasSubstr("empty"));
    EXPECT_THAT(refusal_of("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16000 +X 16000\n"), HasSubstr("too short"));
    EXPECT_THAT(refusal_of("\0\0\2\0\0\0\0\0\0\0\0\0\xff\xff\xff\xff\x18\0rgb"s), HasSubstr("too large"));
}

TEST(ImageFormats, OthersAreNamedAndOursListed) {
    EXPECT_THAT(refusal_of("\xabKTX 11\xbb\r\n\x1a\n"), AllOf(HasSubstr("KTX"), HasSubstr("PNG, JPEG")));
    EXPECT_THAT(refusal_of("<!DOCTYPE html><title>404</title>"), HasSubstr("not an image format"));
    EXPECT_THAT(refusal_of(""), HasSubstr("empty"));
}

TEST(Hdr, ItsHeaderMayEndItsLinesInCrLf) {
    const std::string pixels = "\x80\r\n\x81\r\n\r\x81";  // which are not text, whatever they look like
    const Image image = decode_image("#?RADIANCE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 1 +X 2\r\n" + pixels, "a");
    EXPECT_EQ(std::get<FloatImage>(image).pixels,
              (std::vector<glm::vec4>{glm::vec4(128, 13, 10, 128) / 128.0f, glm::vec4(13, 10, 13, 128) / 128.0f}));
}

// Its floats come to 2^31 bytes.
TEST(Hdr, A16kEnvironmentLoads) {
#ifdef TINTYPE_SANITIZE
    GTEST_SKIP() << "so many pixels are too slow under the sanitizers";
#endif
    std::string row = {2, 2, 0x40, 0};
    for (const char value : {'\x80', '\x40', '\x20', '\x82'}) {
        for (int run = 0; run < 256; ++run) row.append({'\xc0', value});
    }
    std::string bytes = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8192 +X 16384\n";
    for (int y = 0; y < 8192; ++y) bytes += row;
    const auto image = std::get<FloatImage>(decode_image(bytes, "sky.hdr"));
    EXPECT_EQ(image.at(16383, 8191), glm::vec4(2, 1, 0.5, 1));
}

TEST(Hdr, WhatIsWrongWithOneIsNamed) {
    const auto fault_of = [](const std::string& rest) {
        return error_from([&] { decode_image("#?RADIANCE\n" + rest, "a"); });
    };
    const std::string header = "\n-Y 1 +X 8\n", start = {2, 2, 0, 8};
    EXPECT_THAT(fault_of("FORMAT=32-bit_rle_xyze\n" + header), HasSubstr("does not hold RGB"));
    EXPECT_THAT(fault_of("\n+X 8 -Y 1\n"), HasSubstr("-Y ROWS +X COLUMNS"));
    EXPECT_THAT(fault_of("\n-Y 60000 +X 8000\n"), HasSubstr("too short"));
    EXPECT_THAT(fault_of(header + std::string{2, 2, 0, 9}), HasSubstr("wrong width"));
    EXPECT_THAT(fault_of(header + start + '\0'), HasSubstr("does not fit its row"));
    EXPECT_THAT(fault_of(header + start + "\x89x"), HasSubstr("does not fit its row"));
    EXPECT_THAT(fault_of(header + start + "\x88x"), HasSubstr("ends early"));
}

TEST(Pfm, ScaleMultipliesAndCrLfEndsAHeader) {
    const std::string one = "\0\0\x80\x3f"s;
    EXPECT_EQ(to_float(decode_image("Pf\r\n1 1\r\n-2.5\r\n" + one, "image"), false).at(0, 0),
              glm::vec4(2.5, 2.5, 2.5, 1));
    EXPECT_EQ(to_float(decode_image("Pf \n1 1 \n-1 \n" + one, "image"), false).at(0, 0), glm::vec4(1));
    // The first byte of the data is a line feed.
    EXPECT_NEAR(to_float(decode_image("Pf\n1 1\n-1\n\n\0\x80\x3f"s, "image"), false).at(0, 0).r, 1, 1e-5);
}

TEST(EnvironmentCorpus, MeansAgreeWithOpenImageIO) {
    // From `oiiotool --stats`: the mean of the green channel.
    const std::map<std::string, double> means{
        {"city_piz_tiled.exr", 0.671765},
        {"sunrise_dwab.exr", 0.221563},
        {"kloppenheim_05_1k.hdr", 1.580564},
    };
    for (const auto& [name, expected] : means) {
        const auto file = corpus_path("env/" + name);
        if (!file) GTEST_SKIP() << "the sample data is not here";
        const FloatImage image = to_float(read_image(*file), false);
        double sum = 0;
        for (const glm::vec4& pixel : image.pixels) sum += pixel.g;
        EXPECT_NEAR(sum / image.pixels.size(), expected, 0.005 * expected) << name;
    }
}

}  // namespace
}  // namespace tintype::test
