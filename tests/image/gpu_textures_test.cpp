// KTX2 and DDS, in files that are put together here field by field.

#include <gmock/gmock.h>
#include <zstd.h>

#include <bit>

#include "image/read_image.h"
#include "image/texels/blocks.h"
#include "support/caps.h"
#include "support/gltf_writer.h"

namespace tintype::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using Texel = glm::u8vec4;

struct Bits {
    std::string bytes;
    size_t count = 0;

    /// Lowest bit first.
    Bits& put(uint32_t value, int width, int times = 1) {
        for (int i = 0; i < width * times; ++i, ++count) {
            if (count % 8 == 0) bytes += '\0';
            bytes.back() |= static_cast<char>((uint64_t{value} >> (i % width) & 1) << (count % 8));
        }
        return *this;
    }

    /// A Huffman table in which every symbol of `width` bits is its own code.
    Bits& put_table(int width) {
        const std::array place_of_length{0, 18, 16, 14, 12, 10, 8, 6, 5, 7};
        put(1 << width, 14).put(21, 5);
        for (int i = 0; i < 21; ++i) put(i == place_of_length[width] ? 1 : 0, 3);
        return put(0, 1, 1 << width);
    }

    Bits& put_symbol(uint32_t symbol, int width) {
        for (int bit = width - 1; bit >= 0; --bit) put(symbol >> bit, 1);
        return *this;
    }

    std::string block() const { return bytes + std::string(16 - bytes.size(), '\0'); }
};

struct Ktx2 {
    uint32_t format = 0, width = 4, height = 4, faces = 1, compression = 0;
    char model = 1;
    std::string level, global, metadata;
    uint32_t uncompressed = 0;

    std::string bytes() const {
        const std::string descriptor = std::string(12, '\0') + model + std::string(31, '\0');
        const auto size = [](const std::string& part) { return static_cast<uint32_t>(part.size()); };
        const uint32_t at_metadata = 104 + size(descriptor), at_global = at_metadata + size(metadata);
        return "\xabKTX 20\xbb\r\n\x1a\n" +
               bytes_of<uint32_t>({format, 1, width, height, 0, 0, faces, 1, compression, 104, size(descriptor),
                                   at_metadata, size(metadata)}) +
               bytes_of<uint64_t>({at_global, size(global), at_global + size(global), size(level), uncompressed}) +
               descriptor + metadata + global + level;
    }
};

std::string dds(uint32_t format, const std::string& texels) {
    std::vector<uint32_t> header(36);
    header[2] = header[3] = header[19] = 4;  // the size, and the flag that says there is a code
    header[20] = std::bit_cast<uint32_t>(std::array{'D', 'X', '1', '0'});
    header[31] = format;
    return "DDS " + bytes_of(header) + texels;
}

/// Through a file, which the fuzzers then start from.
ByteImage read(const std::string& name, const std::string& bytes) {
    return std::get<ByteImage>(read_image(Scratch().write(name, bytes)));
}

/// Two blocks: one from the first palette with a ramp along each row, and one that repeats the selector with the next.
Ktx2 etc1s_pair() {
    Bits palettes, selectors, tables, slice;
    palettes.put_table(5).put_table(5).put_table(5).put_table(3).put(0, 1);
    palettes.put_symbol(0, 3).put_symbol(15, 5).put_symbol(0, 5).put_symbol(16, 5);  // 31, 16, 0
    palettes.put_symbol(7, 3).put_symbol(17, 5).put_symbol(0, 5).put_symbol(16, 5);  // 16, 16, 16
    selectors.put(0, 2).put(1, 1).put(0b11100100, 8, 4);
    tables.put_table(9).put_table(1).put_table(2).put_table(6).put(1, 13);
    slice.put_symbol(0b1111, 9).put_symbol(0, 1).put_symbol(0, 2).put_symbol(1, 1).put_symbol(1, 2);
    const auto size = [](const Bits& bits) { return static_cast<uint32_t>(bits.bytes.size()); };
    const std::string header =
        bytes_of<uint32_t>({2 | 1 << 16, size(palettes), size(selectors), size(tables), 0, 0, 0, size(slice), 0, 0});
    return {.width = 8,
            .compression = 1,
            .model = '\xa3',
            .level = slice.bytes,
            .global = header + palettes.bytes + selectors.bytes + tables.bytes};
}

TEST(Ktx2, Etc1sBlocksTakeTheirPalettesAndSelectors) {
    const ByteImage image = read("a.ktx2", etc1s_pair().bytes());
    EXPECT_EQ(image.at(0, 3), Texel(247, 124, 0, 255));
    EXPECT_EQ(image.at(2, 0), Texel(255, 134, 2, 255));
    EXPECT_EQ(image.at(5, 1), Texel(85, 85, 85, 255));
    EXPECT_EQ(image.at(7, 2), Texel(255));
}

TEST(Ktx2, UastcMayBeCompressedAndMayOverhang) {
    const std::string solid = Bits().put(0x17, 5).put(200, 8).put(60, 8).put(30, 8).put(9, 8).block();
    std::string packed(100, '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), solid.data(), solid.size(), 1));
    const Ktx2 file{.width = 3, .height = 2, .compression = 2, .model = '\xa6', .level = packed, .uncompressed = 16};
    EXPECT_EQ(read("a.ktx2", file.bytes()).pixels, std::vector(6, Texel(200, 60, 30, 9)));
}

TEST(Uastc, SubsetsHaveTheirOwnEndsAndAnchors) {
    // Mode 4 with the left and right halves. Each end has a digit and three bits: 4 and 2 are 58, 0 and 1 are 255.
    Bits bits;
    bits.put(0x13, 5).put(0, 15).put(0, 5).put(4, 7).put(0, 7, 3);
    bits.put(2, 3).put(1, 3).put(0, 3, 4).put(0, 3, 4).put(0, 3).put(1, 3);
    bits.put(0, 1).put(3, 2).put(1, 1).put(2, 2);
    const TexelBlock texels = decode_uastc(bits.block());
    EXPECT_EQ(texels[0], Texel(58, 0, 0, 255));
    EXPECT_EQ(texels[1], Texel(255, 0, 0, 255));
    EXPECT_EQ(texels[2], Texel(0, 0, 84, 255));
    EXPECT_EQ(texels[3], Texel(0, 0, 171, 255));
    EXPECT_EQ(decode_uastc(Bits().put(0x45, 7).block())[9], Texel(255, 0, 255, 255));  // the reserved mode
}

TEST(Ktx2, ItsOrientationAndSwizzleAreFollowed) {
    const std::string metadata =
        bytes_of<uint32_t>({18}) + "KTXorientation\0ru\0\0\0"s + bytes_of<uint32_t>({16}) + "KTXswizzle\0bg01\0"s;
    const Ktx2 file{.format = 37, .width = 1, .height = 2, .level = "\1\2\3\4\5\6\7\10", .metadata = metadata};
    EXPECT_THAT(read("a.ktx2", file.bytes()).pixels, testing::ElementsAre(Texel(7, 6, 0, 255), Texel(3, 2, 0, 255)));
}

TEST(Ktx2, WhatIsCutShortOrClaimsTooMuchIsRefusedQuickly) {
    const auto refusal = [](const std::string& bytes) {
        return refusal_under_caps([&] { decode_image(bytes, "bad"); });
    };
    const std::string whole = etc1s_pair().bytes();
    for (size_t length = 12; length < whole.size(); length += 7)
        EXPECT_THAT(error_from([&] { decode_image(whole.substr(0, length), "bad"); }), HasSubstr("bad: ")) << length;
    Ktx2 huge = etc1s_pair();
    huge.width = huge.height = 12'000;
    EXPECT_THAT(refusal(huge.bytes()), HasSubstr("damaged"));
    huge = {.width = 12'000,
            .height = 12'000,
            .compression = 2,
            .model = '\xa6',
            .level = "x",
            .uncompressed = 144'000'000};
    EXPECT_THAT(refusal(huge.bytes()), HasSubstr("cannot be decompressed"));
    EXPECT_THAT(refusal(Ktx2{.format = 37, .faces = 6}.bytes()), HasSubstr("cube map"));
}

TEST(Dds, Bc7InterpolatesBetweenEndsThatHaveALowBit) {
    Bits bits;
    bits.put(0x40, 7).put(0, 7).put(127, 7).put(64, 7, 2).put(0, 7, 2).put(127, 7, 2).put(0, 1).put(1, 1);
    bits.put(0, 3).put(15, 4).put(8, 4);
    const ByteImage image = read("a.dds", dds(98, bits.block()));
    EXPECT_EQ(image.at(0, 0), Texel(0, 128, 0, 254));
    EXPECT_EQ(image.at(1, 0), Texel(255, 129, 1, 255));
    EXPECT_EQ(image.at(2, 0), Texel(135, 129, 1, 255));
}

TEST(Dds, ANormalMapOfTwoChannelsGetsItsThird) {
    const ByteImage image = read("a.dds", dds(83, "\xcc\0\0\0\0\0\0\0\x80\0\0\0\0\0\0\0"s));  // x is 0.6
    EXPECT_EQ(image.at(3, 3), Texel(204, 128, 229, 255));
    EXPECT_THAT(error_from([] { decode_image(dds(95, std::string(16, '\0')), "a"); }), HasSubstr("BC6H"));
}

TEST(Ktx2Corpus, EachIsAsNearItsSourceAsItsCodingAllows) {
    if (!corpus_path("ktx2")) GTEST_SKIP() << "the sample data is not here";
    struct Sample {
        const char *file, *source;
        double error;  // root mean square, in 255ths
    };
    for (const auto& [file, source, error] :
         {Sample{"tiny/2d_rgba8.ktx2", "tiny/rgba8.png", 0}, Sample{"tiny/2d_uastc.ktx2", "tiny/basis_uastc.png", 1},
          Sample{"tiny/2d_etc1s.ktx2", "tiny/basis_etc1s.png", 14},
          Sample{"kota/kota-mipmaps.ktx2", "kota/kota.jpg", 4}}) {
        const auto ours = std::get<ByteImage>(read_image(*corpus_path("ktx2") / file));
        const auto theirs = std::get<ByteImage>(read_image(*corpus_path("ktx2") / source));
        ASSERT_EQ(ours.size, theirs.size);
        double squares = 0;
        for (size_t i = 0; i < ours.pixels.size(); ++i) {
            const glm::dvec3 difference = glm::dvec3(ours.pixels[i]) - glm::dvec3(theirs.pixels[i]);
            squares += glm::dot(difference, difference) / 3;
        }
        EXPECT_LE(std::sqrt(squares / ours.pixels.size()), error) << file;
    }
}

}  // namespace
}  // namespace tintype::test
