#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <random>
#include <span>

#include "image/read_image.h"
#include "image/write_image.h"
#include "support/files.h"

// Random images are written and read back.

namespace tintype::test {
namespace {

class ImageRoundTrip : public testing::Test {
protected:
    /// Of any shape, and with runs of equal pixels, which the formats pack differently.
    template <class Draw>
    FloatImage random_image(const Draw& draw) {
        FloatImage image(glm::ivec2{1 + random() % 150, 1 + random() % 20});
        const uint32_t run = 1 + random() % 200;
        glm::vec4 pixel = draw();
        for (glm::vec4& place : image.pixels) place = random() % run == 0 ? pixel = draw() : pixel;
        return image;
    }

    Image through(const char* name, const FloatImage& image, const ExrExtras& extras = {}) const {
        write_image(scratch / name, image, {.tone_map = ToneMap::srgb}, extras);
        return read_image(scratch / name);
    }

    static constexpr int trials = 15;
    std::mt19937 random{1};
    Scratch scratch;
};

TEST_F(ImageRoundTrip, ExrKeepsEveryBitEvenOfWhatIsNotANumber) {
    const auto bits = [&] { return std::bit_cast<float>(static_cast<uint32_t>(random())); };
    for (int trial = 0; trial < trials; ++trial) {
        const FloatImage image = random_image([&] { return glm::vec4{bits(), bits(), bits(), bits()}; });
        const FloatImage read = std::get<FloatImage>(through("a.exr", image, {.compress = trial % 2 == 0}));
        ASSERT_EQ(read.size, image.size);
        ASSERT_TRUE(std::ranges::equal(std::as_bytes(std::span(read.pixels)), std::as_bytes(std::span(image.pixels))));
    }
}

TEST_F(ImageRoundTrip, PfmKeepsEveryFiniteColour) {
    const auto finite = [&] { return std::bit_cast<float>(static_cast<uint32_t>(random()) & ~(1U << 23)); };
    for (int trial = 0; trial < trials; ++trial) {
        const FloatImage image = random_image([&] { return glm::vec4{finite(), finite(), finite(), 1}; });
        const FloatImage read = std::get<FloatImage>(through("a.pfm", image));
        ASSERT_EQ(read.size, image.size);
        ASSERT_EQ(read.pixels, image.pixels);
    }
}

TEST_F(ImageRoundTrip, HdrKeepsSevenBitsOfTheBrightestChannel) {
    const auto level = [&] { return std::exp2(static_cast<float>(random() % 8000) / 100 - 40); };
    for (int trial = 0; trial < trials; ++trial) {
        const FloatImage image = random_image([&] { return glm::vec4{level(), level(), level(), 1}; });
        const FloatImage read = std::get<FloatImage>(through("a.hdr", image));
        ASSERT_EQ(read.size, image.size);
        for (size_t i = 0; i < image.pixels.size(); ++i) {
            const glm::vec4 pixel = image.pixels[i], error = glm::abs(read.pixels[i] - pixel);
            ASSERT_LE(std::max({error.r, error.g, error.b}), std::max({pixel.r, pixel.g, pixel.b}) / 128);
        }
    }
}

TEST_F(ImageRoundTrip, PngKeepsEveryByteAndItsAlpha) {
    for (int trial = 0; trial < trials; ++trial) {
        const auto byte = [&] { return static_cast<float>(random() % 256); };
        const auto alpha = [&] { return trial % 2 == 0 ? 255 : std::max(byte(), 1.0f); };
        const FloatImage bytes = random_image([&] { return glm::vec4{byte(), byte(), byte(), alpha()}; });
        ByteImage expected(bytes.size);
        std::ranges::transform(bytes.pixels, expected.pixels.begin(), [](glm::vec4 v) { return glm::u8vec4(v); });

        FloatImage premultiplied = to_float(expected, true);
        for (glm::vec4& pixel : premultiplied.pixels) pixel *= glm::vec4(pixel.a, pixel.a, pixel.a, 1);
        const ByteImage read = std::get<ByteImage>(through("a.png", premultiplied));
        ASSERT_EQ(read.size, expected.size);
        ASSERT_EQ(read.pixels, expected.pixels);
    }
}

}  // namespace
}  // namespace tintype::test
