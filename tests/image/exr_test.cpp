#include <ImfChannelList.h>
#include <ImfDoubleAttribute.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfIntAttribute.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <ImfTiledRgbaFile.h>
#include <gmock/gmock.h>

#include "image/read_image.h"
#include "image/write_image.h"
#include "support/files.h"
#include "support/image_magick.h"

namespace tintype::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::vector<Imf::Rgba> halves_of(const FloatImage& image) {
    std::vector<Imf::Rgba> halves;
    halves.reserve(image.pixels.size());
    for (const glm::vec4& pixel : image.pixels) halves.emplace_back(pixel.r, pixel.g, pixel.b, pixel.a);
    return halves;
}

/// `four_corners` in half floats, stored in the header's data window.
std::string scanline_file(const Imf::Header& header, Imf::RgbaChannels channels = Imf::WRITE_RGBA) {
    const std::vector<Imf::Rgba> halves = halves_of(four_corners());
    Imf::StdOSStream stream;
    {
        Imf::RgbaOutputFile file(stream, header, channels);
        file.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), header.dataWindow()), 1, 48);
        file.writePixels(32);
    }
    return stream.str();
}

/// One pixel, with the given value in each channel.
std::string file_with_channels(const std::map<std::string, float>& values) {
    Imf::Header header(1, 1);
    Imf::FrameBuffer buffer;
    for (const auto& [name, value] : values) {
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
        buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, &value, header.dataWindow()));
    }
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(buffer);
        file.writePixels(1);
    }
    return stream.str();
}

FloatImage decode(const std::string& bytes) { return std::get<FloatImage>(decode_image(bytes, "a.exr")); }

glm::vec4 pixel_from(const std::map<std::string, float>& values) { return decode(file_with_channels(values)).at(0, 0); }

template <class Value>
std::vector<Value> read_channel(Imf::InputFile& file, const char* name, Imf::PixelType type) {
    EXPECT_EQ(file.header().channels()[name].type, type) << name;
    const Imath::Box2i window = file.header().dataWindow();
    std::vector<Value> values((window.size().x + 1) * (window.size().y + 1));
    Imf::FrameBuffer buffer;
    buffer.insert(name, Imf::Slice::Make(type, values.data(), window));
    file.setFrameBuffer(buffer);
    file.readPixels(window.min.y, window.max.y);
    return values;
}

TEST(ReadExr, EveryCompressionAndRowOrderKeepsFourCorners) {
    for (int compression = Imf::NO_COMPRESSION; compression <= Imf::DWAB_COMPRESSION; ++compression) {
        for (const Imf::LineOrder order : {Imf::INCREASING_Y, Imf::DECREASING_Y}) {
            Imf::Header header(48, 32);
            header.compression() = static_cast<Imf::Compression>(compression);
            header.lineOrder() = order;
            EXPECT_LE(corner_error(decode(scanline_file(header))), compression >= Imf::DWAA_COMPRESSION ? 0.01 : 0)
                << compression;
        }
    }
}

TEST(ReadExr, TilesKeepFourCorners) {
    const std::vector<Imf::Rgba> halves = halves_of(four_corners());
    Imf::StdOSStream stream;
    {
        Imf::TiledRgbaOutputFile file(stream, Imf::Header(48, 32), Imf::WRITE_RGB, 20, 20, Imf::ONE_LEVEL);
        file.setFrameBuffer(halves.data(), 1, 48);
        file.writeTiles(0, file.numXTiles() - 1, 0, file.numYTiles() - 1);
    }
    EXPECT_EQ(corner_error(decode(stream.str())), 0);
}

TEST(ReadExr, LuminanceAndChromaBecomeColour) {
    EXPECT_LE(corner_error(decode(scanline_file(Imf::Header(48, 32), Imf::WRITE_YC))), 0.03);
}

TEST(ReadExr, ThePictureIsTheDisplayWindow) {
    const Imath::Box2i data({-10, 100}, {37, 131});
    EXPECT_EQ(corner_error(decode(scanline_file(Imf::Header(data, data)))), 0);

    const FloatImage overscanned = decode(scanline_file(Imf::Header(Imath::Box2i({13, 115}, {14, 116}), data)));
    EXPECT_EQ(overscanned.size, glm::ivec2(2));
    EXPECT_EQ(corner_error(overscanned), 0);

    const FloatImage cropped = decode(scanline_file(Imf::Header(Imath::Box2i({-12, 99}, {50, 140}), data)));
    EXPECT_EQ(cropped.size, glm::ivec2(63, 42));
    EXPECT_EQ(cropped.at(1, 1), glm::vec4(0));
    EXPECT_EQ(cropped.at(2, 1), corner_colours[0]);
}

TEST(ReadExr, FindsThePictureAmongItsChannels) {
    EXPECT_EQ(pixel_from({{"Y", 2}}), glm::vec4(2, 2, 2, 1));
    EXPECT_EQ(pixel_from({{"Y", 2}, {"A", 0.5}}), glm::vec4(2, 2, 2, 0.5));
    EXPECT_EQ(pixel_from({{"height", 2}}), glm::vec4(2, 2, 2, 1));
    EXPECT_EQ(pixel_from({{"N.X", 1}, {"N.Y", 2}, {"N.Z", 3}}), glm::vec4(1, 2, 3, 1));
    EXPECT_EQ(pixel_from({{"sky.R", 1}, {"sky.G", 2}, {"sky.B", 3}, {"Z", 9}}), glm::vec4(1, 2, 3, 1));
    EXPECT_EQ(pixel_from({{"R", 1}, {"G", 2}, {"B", 3}, {"Albedo.R", 9}, {"Albedo.G", 9}}), glm::vec4(1, 2, 3, 1));
    EXPECT_EQ(pixel_from({{"View.AO.R", 9}, {"View.AO.G", 9}, {"View.Combined.R", 1}, {"View.Combined.G", 2}}),
              glm::vec4(1, 2, 0, 1));
    EXPECT_THAT(error_from([] { pixel_from({{"day.Y", 1}, {"night.Y", 2}}); }), HasSubstr("layers (day, night)"));
}

TEST(ReadExr, EveryTruncationIsRefused) {
    const std::string whole = scanline_file(Imf::Header(48, 32));
    for (size_t length = 0; length < whole.size(); ++length) {
        ASSERT_THAT(error_from([&] { decode(whole.substr(0, length)); }), StartsWith("a.exr: ")) << length;
    }
}

TEST(ReadExr, AHugeWindowIsRefusedBeforeAllocating) {
    const Imath::Box2i data({0, 0}, {47, 31}), display({0, 0}, {59999, 59999});
    EXPECT_THAT(error_from([&] { decode(scanline_file(Imf::Header(display, data))); }), HasSubstr("too large"));
}

TEST(ReadExr, AFlatImageIsNotTakenForOneThatIsCutShort) {
    const glm::ivec2 size(4096, 256);
    std::vector<float> row(size.x, 0);
    for (int compression = Imf::RLE_COMPRESSION; compression <= Imf::DWAB_COMPRESSION; ++compression) {
        Imf::Header header(size.x, size.y);
        header.compression() = static_cast<Imf::Compression>(compression);
        header.channels().insert("Y", Imf::Channel(Imf::FLOAT));
        Imf::FrameBuffer buffer;
        buffer.insert("Y", Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(row.data()), sizeof(float), 0));
        Imf::StdOSStream stream;
        {
            Imf::OutputFile file(stream, header);
            file.setFrameBuffer(buffer);
            file.writePixels(size.y);
        }
        EXPECT_EQ(measure_image(stream.str(), "a.exr").size, size) << compression;
    }
}

TEST(WriteExr, HoldsPremultipliedFloatsTopRowFirst) {
    const Scratch scratch;
    FloatImage image({1, 2});
    image.pixels = {glm::vec4(0.5f), {1e6f, 0.1f, -2, 1}};
    write_image(scratch / "a.exr", image, {.exposure = 3});

    Imf::InputFile file((scratch / "a.exr").c_str());
    EXPECT_THAT(read_channel<float>(file, "R", Imf::FLOAT), ElementsAre(0.5f, 1e6f));
    EXPECT_THAT(read_channel<float>(file, "G", Imf::FLOAT), ElementsAre(0.5f, 0.1f));
    EXPECT_THAT(read_channel<float>(file, "B", Imf::FLOAT), ElementsAre(0.5f, -2));
    EXPECT_THAT(read_channel<float>(file, "A", Imf::FLOAT), ElementsAre(0.5f, 1));
}

TEST(WriteExr, CarriesExtraChannelsAndAttributes) {
    const Scratch scratch;
    const FloatImage image({2, 1}, glm::vec4(0.25f));
    write_image(
        scratch / "a.exr", image, {},
        {.channels = {{"even.R", std::vector{1.0f, 2.0f}}, {"even.count", std::vector<uint32_t>{7, 0xfffffffe}}},
         .attributes = {{"samples", 9}, {"seconds", 0.1}, {"sampler", "sobol"}}});

    Imf::InputFile file((scratch / "a.exr").c_str());
    EXPECT_THAT(read_channel<float>(file, "even.R", Imf::FLOAT), ElementsAre(1, 2));
    EXPECT_THAT(read_channel<uint32_t>(file, "even.count", Imf::UINT), ElementsAre(7, 0xfffffffe));
    EXPECT_EQ(file.header().typedAttribute<Imf::IntAttribute>("samples").value(), 9);
    EXPECT_EQ(file.header().typedAttribute<Imf::DoubleAttribute>("seconds").value(), 0.1);
    EXPECT_EQ(file.header().typedAttribute<Imf::StringAttribute>("sampler").value(), "sobol");
    EXPECT_EQ(std::get<FloatImage>(read_image(scratch / "a.exr")).pixels, image.pixels);
}

}  // namespace
}  // namespace tintype::test
