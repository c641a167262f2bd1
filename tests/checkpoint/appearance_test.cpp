// The expected figures come from the same patterns, made with NumPy. FLIP is the mean from flip-evaluator 1.7's
// evaluate(reference, image, "LDR", inputsRGB=False) or evaluate(reference, image, "HDR"). PSNR and SSIM are
// scikit-image 0.26's with data_range=1, and for SSIM gaussian_weights=True, sigma=1.5, use_sample_covariance=False.

#include "compare/appearance.h"

#include <gtest/gtest.h>

#include <cmath>

#include "compare/flip.h"
#include "compare/psnr.h"
#include "compare/ssim.h"

namespace tintype::test {
namespace {

/// Coloured ramps under a chequerboard, from 0 to 1.
double pattern(int x, int y, int channel) {
    return (x * (channel + 1) + 2 * y + (x / 9 + y / 7) % 2 * 60) % 256 / 255.0;
}

/// Shifted on the left, and tinted on the right.
double flawed(int x, int y, int channel) {
    return x < 45 ? pattern(x + 1, y, channel) : pattern(x, y, channel) * (0.9 + 0.05 * channel);
}

/// It spans four tiles, none of them whole but the first.
FloatImage paint(const auto& value) {
    FloatImage image({90, 70});
    for (int y = 0; y < image.size.y; ++y) {
        for (int x = 0; x < image.size.x; ++x) image.at(x, y) = {value(x, y, 0), value(x, y, 1), value(x, y, 2), 1};
    }
    return image;
}

TEST(Appearance, AgreesWithFlipEvaluatorAndScikitImage) {
    const FloatImage image = paint(flawed), reference = paint(pattern);
    EXPECT_NEAR(ldr_flip(image, reference), 0.171116, 1e-4);
    EXPECT_NEAR(psnr(image, reference), 21.151349, 1e-5);
    EXPECT_NEAR(ssim(image, reference), 0.842509, 1e-5);
}

TEST(Appearance, HdrFlipAgreesWithFlipEvaluator) {
    const auto flip_after = [](const auto& change) {
        return hdr_flip(paint([&](int x, int y, int channel) { return change(flawed(x, y, channel), y); }),
                        paint([&](int x, int y, int channel) { return change(pattern(x, y, channel), y); }));
    };
    EXPECT_NEAR(flip_after([](double value, int /*y*/) { return 50 * std::pow(value, 4); }), 0.272726, 1e-4);
    EXPECT_NEAR(flip_after([](double value, int y) { return y < 50 ? 0 : value; }), 0.039739, 1e-4);  // black median
    EXPECT_NEAR(flip_after([](double value, int /*y*/) { return value - 0.2; }), 0.164474, 1e-4);
}

TEST(Appearance, LeavesOutWhatIsNotFinite) {
    const Picture reference{.image = paint(pattern)};
    Picture image = reference;
    image.image.at(20, 20).r = NAN;
    image.image.at(64, 64).g = INFINITY;
    const Look look = saved_look(image, reference);
    for (const Appearance& found :
         {measure_appearance(image, reference, look), measure_appearance(reference, image, look)}) {
        EXPECT_EQ(found.flip, 0);
        EXPECT_EQ(found.psnr, INFINITY);
        EXPECT_EQ(found.ssim, 1);
    }
    EXPECT_TRUE(std::isnan(hdr_flip(reference.image, FloatImage(reference.image.size, glm::vec4(NAN)))));
}

TEST(Appearance, CopesWithOneBlackPixel) {
    const FloatImage black({1, 1}, glm::vec4(0)), dim({1, 1}, glm::vec4(1e-3f));
    EXPECT_EQ(hdr_flip(black, black), 0);
    EXPECT_GT(hdr_flip(dim, black), 0.9);
    EXPECT_NEAR(psnr(dim, black), 60, 1e-5);
    EXPECT_TRUE(std::isnan(ssim(dim, black)));
}

}  // namespace
}  // namespace tintype::test
