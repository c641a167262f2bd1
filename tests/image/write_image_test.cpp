#include <gmock/gmock.h>

#include <glm/vec3.hpp>
#include <limits>

#include "core/files.h"
#include "image/read_image.h"
#include "image/write_image.h"
#include "support/files.h"
#include "support/image_magick.h"

namespace tintype::test {
namespace {

using testing::HasSubstr;

constexpr Look plain{.tone_map = ToneMap::srgb};
constexpr std::array all_curves{ToneMap::agx, ToneMap::aces, ToneMap::neutral, ToneMap::srgb};
constexpr float infinity = std::numeric_limits<float>::infinity();

glm::ivec4 shown(glm::vec4 linear, const Look& look) { return develop(FloatImage({1, 1}, linear), look).at(0, 0); }
int shown_grey(float linear, const Look& look) { return shown({linear, linear, linear, 1}, look).g; }

TEST(Develop, PlainSrgbInvertsTheDecodingOfEveryByte) {
    for (int byte = 0; byte < 256; ++byte) EXPECT_EQ(shown_grey(srgb_to_linear(byte / 255.0f), plain), byte);
}

TEST(Develop, EachCurvePutsMiddleGreyWhereItsFormulaDoes) {
    EXPECT_EQ(shown_grey(0.18f, {.tone_map = ToneMap::agx}), 127);      // the sigmoid's pivot, 0.497
    EXPECT_EQ(shown_grey(0.18f, {.tone_map = ToneMap::aces}), 127);     // 0.213 before encoding
    EXPECT_EQ(shown_grey(0.18f, {.tone_map = ToneMap::neutral}), 105);  // 0.14 before encoding
    EXPECT_EQ(shown_grey(0.18f, plain), 118);
}

TEST(Develop, NeutralShowsADielectricsBaseColourAndCompressesAboveIt) {
    const glm::vec3 base(0.7f, 0.3f, 0.1f);
    EXPECT_EQ(shown({base + 0.04f, 1}, {.tone_map = ToneMap::neutral}), shown({base, 1}, plain));
    EXPECT_EQ(shown_grey(1.04f, {.tone_map = ToneMap::neutral}), shown_grey(0.88f, plain));
}

TEST(Develop, EveryCurveRisesFromBlackToWhiteAndKeepsGreyGrey) {
    for (const ToneMap curve : all_curves) {
        SCOPED_TRACE(tone_map_names[static_cast<size_t>(curve)]);
        int previous = shown_grey(0, {.tone_map = curve});
        EXPECT_EQ(previous, 0);
        for (int step = -160; step <= 160; ++step) {
            const glm::ivec4 pixel = shown(glm::vec4(1), {.exposure = step / 10.0f, .tone_map = curve});
            EXPECT_GE(pixel.g, previous);
            EXPECT_NEAR(pixel.r, pixel.g, 1);
            EXPECT_NEAR(pixel.b, pixel.g, 1);
            previous = pixel.g;
        }
        EXPECT_EQ(previous, 255);
    }
}

TEST(Develop, AStopOfExposureDoublesTheLight) {
    for (const ToneMap curve : all_curves) EXPECT_EQ(shown_grey(0.05f, {2, curve}), shown_grey(0.2f, {0, curve}));
}

TEST(Develop, BrightColoursFadeToWhiteExceptInPlainSrgb) {
    for (const ToneMap curve : all_curves) {
        EXPECT_EQ(shown({1000, 0, 0, 1}, {.tone_map = curve}).g > 200, curve != ToneMap::srgb);
    }
}

TEST(Develop, ValuesThatAreNotLightGiveBlackOrWhite) {
    for (const ToneMap curve : all_curves) {
        EXPECT_EQ(shown_grey(-1, {.tone_map = curve}), 0);
        EXPECT_EQ(shown_grey(std::numeric_limits<float>::quiet_NaN(), {.tone_map = curve}), 0);
        EXPECT_EQ(shown_grey(infinity, {.tone_map = curve}), 255);
    }
}

TEST(Develop, PartCoveredPixelsHaveTheColourOfCoveredOnes) {
    for (const ToneMap curve : all_curves) {
        const glm::vec4 covered(0.8f, 0.4f, 0.1f, 1);
        EXPECT_EQ(shown(covered / 4.0f, {.tone_map = curve}),
                  glm::ivec4(glm::ivec3(shown(covered, {.tone_map = curve})), 64));
        EXPECT_EQ(shown(glm::vec4(0), {.tone_map = curve}), glm::ivec4(0));
    }
}

class WriteImage : public testing::Test {
protected:
    void SetUp() override {
        if (!has_image_magick()) GTEST_SKIP() << "ImageMagick is not installed";
    }

    ByteImage seen_by_another_reader(const std::string& name, const FloatImage& linear,
                                     const Look& look = plain) const {
        write_image(scratch_ / name, linear, look);
        return read_with_image_magick(scratch_ / name);
    }

private:
    Scratch scratch_;
};

TEST_F(WriteImage, AnotherReaderFindsFourCornersInPlace) {
    for (const char* name : {"a.png", "A.PNG", "a.pfm", "a.hdr"}) {
        EXPECT_EQ(corner_error(seen_by_another_reader(name, four_corners()), 255), 0) << name;
    }
    for (const char* name : {"a.jpg", "a.jpeg"}) {
        EXPECT_LE(corner_error(seen_by_another_reader(name, four_corners()), 255), 0.01) << name;
    }
}

TEST_F(WriteImage, AHalfCoveredWhitePixelHasNoDarkFringe) {
    const FloatImage half_covered({8, 8}, glm::vec4(0.5f));
    EXPECT_EQ(seen_by_another_reader("a.png", half_covered).at(0, 0), glm::u8vec4(255, 255, 255, 128));
    EXPECT_EQ(seen_by_another_reader("a.jpg", half_covered).at(0, 0), glm::u8vec4(188, 188, 188, 255));  // over black
}

TEST_F(WriteImage, NoiseSurvivesAPngExactlyAndFillsALongJpeg) {
    FloatImage noise({200, 150});
    for (size_t i = 0; i < noise.pixels.size(); ++i) noise.pixels[i] = {glm::vec3(i * i % 251) / 251.0f, 1};
    const Look look{.exposure = 1, .tone_map = ToneMap::aces};
    const ByteImage expected = develop(noise, look);
    EXPECT_EQ(seen_by_another_reader("a.png", noise, look).pixels, expected.pixels);
    EXPECT_NEAR(seen_by_another_reader("a.jpg", noise, look).pixels.back().g, expected.pixels.back().g, 12);
}

TEST(LinearFormats, KeepAMillionWhateverTheLook) {
    const Scratch scratch;
    for (const auto& [name, tolerance] : {std::pair{"a.exr", 0.0}, {"a.pfm", 0.0}, {"a.hdr", 1e6 / 128}}) {
        write_image(scratch / name, FloatImage({9, 2}, {1e6f, 1e6f, 1e6f, 1}), {.exposure = -5});
        EXPECT_NEAR(std::get<FloatImage>(read_image(scratch / name)).at(8, 1).b, 1e6, tolerance) << name;
    }
}

TEST(LinearFormats, HdrClampsWhatItCannotHold) {
    const Scratch scratch;
    write_image(scratch / "a.hdr", FloatImage({1, 1}, {-1, infinity, std::numeric_limits<float>::quiet_NaN(), 1}));
    const glm::vec4 pixel = std::get<FloatImage>(read_image(scratch / "a.hdr")).at(0, 0);
    EXPECT_EQ(pixel.r, 0);
    EXPECT_NEAR(pixel.g, 1e38, 1e36);
    EXPECT_EQ(pixel.b, 0);
}

TEST(ImagePaths, AreCheckedWithoutLeavingAFile) {
    const Scratch scratch;
    EXPECT_THAT(error_from([&] { check_image_path(scratch / "a.tiff"); }), HasSubstr(".exr, .pfm, .hdr, .png or .jpg"));
    EXPECT_THAT(error_from([&] { check_image_path(scratch / "missing/a.png"); }), HasSubstr("create its folder"));
    EXPECT_EQ(error_from([&] { check_image_path(scratch / "a.png"); }), "no error");
    EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

TEST(ImagePaths, AFailedWriteKeepsThePreviousFile) {
    const Scratch scratch;
    const auto file = scratch.write("a.exr", "an hour's work");
    const ExrExtras too_short{.channels = {{"Z", std::vector{1.0f}}}};
    EXPECT_THAT(error_from([&] { write_image(file, four_corners(), {}, too_short); }),
                HasSubstr("a.exr: cannot encode"));
    EXPECT_EQ(read_file(file), "an hour's work");
}

}  // namespace
}  // namespace tintype::test
