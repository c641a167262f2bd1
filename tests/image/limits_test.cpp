#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfStdIO.h>
#include <ImfTileDescription.h>
#include <gmock/gmock.h>
#include <zlib.h>

#include "core/platform/memory.h"
#include "image/exr_file.h"
#include "image/read_image.h"
#include "support/caps.h"
#include "support/files.h"

// Small files whose headers claim a great deal.

namespace tintype::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

std::string capped(const std::string& bytes) {
    return refusal_under_caps([&] { decode_image(bytes, "bad"); });
}

std::string big_endian(uint32_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

std::string png_claiming(glm::ivec2 size, char depth, char colour_type, size_t data_bytes) {
    const std::string header = "IHDR" + big_endian(size.x) + big_endian(size.y) + depth + colour_type + "\0\0\0"s;
    const uint32_t checksum = crc32(0, reinterpret_cast<const Bytef*>(header.data()), header.size());
    return "\x89PNG\r\n\x1a\n" + big_endian(13) + header + big_endian(checksum) + big_endian(data_bytes) + "IDAT" +
           std::string(data_bytes + 4, '\0');
}

/// A header, then bytes that pass for a full table of blocks.
std::string exr_claiming(Imf::Header header, Imf::Compression compression, int channels, size_t data_bytes) {
    header.compression() = compression;
    for (int i = 0; i < channels; ++i) header.channels().insert(i == 0 ? "Y" : std::to_string(i), {Imf::FLOAT});
    Imf::StdOSStream stream;
    header.writeTo(stream, header.hasTileDescription());
    return "\x76\x2f\x31\x01\2"s + (header.hasTileDescription() ? "\2\0\0"s : "\0\0\0"s) + stream.str() +
           std::string(data_bytes, '\1');
}

Imf::Header tiled(glm::ivec2 size, int tile_side) {
    Imf::Header header(size.x, size.y);
    header.setTileDescription(Imf::TileDescription(tile_side, tile_side));
    return header;
}

TEST(ImageLimits, APngIsHeldToWhatDeflateCanPack) {
    constexpr char grey = 0, rgba = 6;
    EXPECT_THAT(capped(png_claiming({65536, 65536}, 8, rgba, 100)), HasSubstr("too large"));
    EXPECT_THAT(capped(png_claiming({16384, 16384}, 16, rgba, 100'000)), HasSubstr("too short"));
    EXPECT_THAT(capped(png_claiming({32768, 16384}, 16, grey, 1'100'000)),
                HasSubstr("bad: the image would take 4.0 GiB once decoded, from only 1.0 MiB"));
}

TEST(ImageLimits, AWebpThatIsCutShortIsNotAllocated) {
    EXPECT_THAT(capped("RIFF\0\0\1\0WEBPVP8L\xf0\xff\0\0\x2f\xff\xff\xff\x0f\0\0\0\0\0"s), HasSubstr("ends early"));
}

TEST(ImageLimits, AnExrIsHeldToItsLengthBeforeTheLibraryOpensIt) {
    const Scratch scratch;
    for (const auto& claim : std::vector<std::pair<std::string, std::string>>{
             {exr_claiming({16384, 8192}, Imf::ZIP_COMPRESSION, 1, 5000), "too short for its 16384x8192 pixels"},
             {exr_claiming(tiled({16384, 16384}, 1), Imf::DWAB_COMPRESSION, 1, 10'000), "too short"},
             {exr_claiming(tiled({1, 1}, 65536), Imf::ZIP_COMPRESSION, 1, 100), "blocks of pixels are too large"},
             {exr_claiming({65536, 1}, Imf::DWAB_COMPRESSION, 1000, 100), "blocks of pixels are too large"},
         }) {
        EXPECT_THAT(capped(claim.first), HasSubstr(claim.second));
        const auto file = scratch.write("a.exr", claim.first);
        EXPECT_THAT(refusal_under_caps([&] { const ExrFile opened(file); }), HasSubstr(claim.second));
    }
}

// Whether for its missing rows or for the cap itself, which the decoder can see unless it is sanitized.
TEST(ImageLimits, AnExrWithoutItsRowsIsRefusedBeforeTheyAreAllocated) {
    EXPECT_THAT(capped(exr_claiming({16384, 8192}, Imf::DWAB_COMPRESSION, 1, 5000)), testing::StartsWith("bad: the "));
}

TEST(ImageLimits, APngThatIsCutShortIsRefusedBeforeItsPixelsAreAllocated) {
    const std::string whole = png_claiming({23000, 23000}, 1, 0, 80'000);
    EXPECT_THAT(capped(whole.substr(0, whole.size() - 1000)), HasSubstr("it ends early"));
}

TEST(ImageLimits, AnExrHeaderIsBoundedInAttributesBytesAndParts) {
    const std::string plain = exr_claiming({1, 1}, Imf::NO_COMPRESSION, 1, 100), small = "a\0x\0\0\0\0\0"s;
    const auto with = [&](const std::string& piece, int times) {
        std::string pieces;
        for (int i = 0; i < times; ++i) pieces += piece;
        return std::string(plain).insert(8, pieces);
    };
    EXPECT_THAT(capped(with(small, 100'001)), HasSubstr("its header is too large"));
    EXPECT_THAT(capped(with("a\0x\0\0\0\x10\0"s + std::string(1 << 20, ' '), 65)),
                HasSubstr("its header is too large"));

    std::string parts = with(small + '\0', 1001).insert(8 + 1001 * (small.size() + 1), 1, '\0');
    parts[5] = '\x10';  // the flag for several parts
    EXPECT_THAT(capped(parts), HasSubstr("too many parts"));
}

TEST(ImageLimits, AnExrCannotHideAVastAttributeInsideAnother) {
    const std::string hidden = "b\0string\0\xff\xff\xff\x7f"s;
    std::string attribute = "a\0int\0\x11\0\0\0"s;
    attribute.append("1234").append(hidden);
    EXPECT_THAT(capped(exr_claiming({1, 1}, Imf::NO_COMPRESSION, 1, 100).insert(8, attribute)),
                HasSubstr("wrong size"));
}

TEST(ImageLimits, OnePixelOfAnExrCannotBringAVastDisplayWindow) {
    const Imf::Header header(Imath::Box2i({0, 0}, {19999, 19999}), Imath::Box2i({0, 0}, {0, 0}));
    EXPECT_THAT(capped(exr_claiming(header, Imf::NO_COMPRESSION, 1, 100)), HasSubstr("would take 6.0 GiB"));
}

TEST(ImageLimits, ImagesMustFitInMemoryHoweverLargeTheirFiles) {
    const uint64_t memory = memory_limit_bytes();
    EXPECT_EQ(error_from([&] { check_expansion(memory / 100, memory, "the textures", "a.obj"); }), "no error");
    EXPECT_THAT(error_from([&] { check_expansion(memory, memory + 1, "the textures", "a.obj"); }),
                HasSubstr("of memory"));
}

}  // namespace
}  // namespace tintype::test
