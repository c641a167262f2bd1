#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>

#include "checkpoint/project.h"
#include "compare/compare.h"
#include "image/read_image.h"
#include "image/write_image.h"

namespace tintype::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

constexpr int side = 96;

/// A slope with stripes, a lamp and a black corner.
double truth(int x, int y) {
    if (x < 10 && y < 10) return 0;
    if (std::abs(x - 70) < 6 && std::abs(y - 20) < 5) return 50;
    return (0.1 + 0.01 * x) * (x % 4 < 2 ? 1.3 : 0.7);
}

struct Noise {
    int samples = 16;
    double firefly_chance = 0;  // that a sample is one; together they carry a fifth of the light
};

/// What a renderer with exponential noise would make of `light`.
Picture simulate(uint64_t seed, Noise noise = {}, const std::function<double(int, int)>& light = truth) {
    std::mt19937_64 random(seed);
    const int half = noise.samples / 2;
    std::gamma_distribution<double> usual(half);
    std::binomial_distribution<int> fireflies(half, noise.firefly_chance);
    Accumulation film{.film = HostFilm({side, side})};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            for (int h = 0; h < 2; ++h) {
                const double sum = noise.firefly_chance > 0
                                       ? 0.8 * usual(random) + 0.2 * fireflies(random) / noise.firefly_chance
                                       : usual(random);
                film.film.pixels()[y * side + x].sum[h] = {glm::dvec3(1, 0.8, 0.5) * (sum * light(x, y)), half};
                film.film.pixels()[y * side + x].count[h] = half;
            }
        }
    }
    return picture_of(film);
}

Picture exact() {
    Picture picture{.image = FloatImage({side, side})};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) picture.image.at(x, y) = {glm::dvec3(1, 0.8, 0.5) * truth(x, y), 1};
    }
    return picture;
}

Picture bare(const Picture& picture) { return {.image = picture.image}; }

auto brighter_by(double share) {
    return [share](int x, int y) { return truth(x, y) * (1 + share); };
}

TEST(Compare, GivesItsFigures) {
    Picture image{.image = FloatImage({3, 1})}, reference = image;
    image.image.pixels = {glm::vec4(2), {0.1, 0, 0, 1}, glm::vec4(NAN)};
    reference.image.pixels = {glm::vec4(1), {0, 0, 0, 1}, glm::vec4(5)};
    const Comparison result = compare(image, reference);
    EXPECT_NEAR(result.relative_mse, (1 / 1.01 + 1.0 / 3) / 2, 1e-6);
    EXPECT_NEAR(result.brightness_ratio, 2.02126, 1e-6);
    EXPECT_NEAR(result.relative_error, (1 / 1.01 + 2.126) / 2, 1e-6);
    EXPECT_EQ(result.skipped_pixels, 1);
    EXPECT_FALSE(result.noise_mse);

    const FloatImage errors = error_image(image, reference);
    EXPECT_NEAR(errors.at(1, 0).r, 1, 1e-6);
    EXPECT_EQ(errors.at(2, 0), glm::vec4(0, 0, 0, 1));
    EXPECT_EQ(compare(image, image).verdict, Verdict::identical);
    EXPECT_THAT(error_from([&] { compare(image, exact()); }), HasSubstr("different sizes, 3x1 and 96x96"));
}

TEST(Compare, MapsTheErrorInRedAndBlue) {
    const Scratch scratch;
    Picture image{.image = FloatImage({3, 1})};
    image.image.pixels = {glm::vec4(1.2), glm::vec4(1), glm::vec4(0.8)};
    save_error_image(scratch / "a.png", image, {.image = FloatImage({3, 1}, glm::vec4(1))});
    const auto map = std::get<ByteImage>(read_image(scratch / "a.png"));
    EXPECT_GT(map.at(0, 0).r, 2 * map.at(0, 0).b);
    EXPECT_EQ(map.at(1, 0), glm::u8vec4(0, 0, 0, 255));
    EXPECT_GT(map.at(2, 0).b, 2 * map.at(2, 0).r);
}

// 400 comparisons, each of which may raise a false alarm once in a thousand.
TEST(Compare, NoiseIsNotCalledBias) {
    int alarms = 0, undecided = 0;
    for (const Noise noise : {Noise{2, 0}, Noise{16, 0}, Noise{16, 1e-2}, Noise{16, 1e-3}, Noise{64, 1e-4}}) {
        for (uint64_t seed = 0; seed < 60; seed += 3) {
            const Picture a = simulate(seed, noise), b = simulate(seed + 1, noise);
            const Picture converged = simulate(seed + 2, {4096, noise.firefly_chance});
            for (const Comparison& result : {compare(a, b), compare(converged, a), compare(a, exact())}) {
                alarms += result.verdict == Verdict::bias ? 1 : 0;
                undecided += result.verdict == Verdict::undecided ? 1 : 0;
            }
            alarms += compare(bare(a), bare(b)).verdict == Verdict::bias ? 1 : 0;
        }
    }
    EXPECT_LE(alarms, 2);
    EXPECT_LE(undecided, 2);
}

TEST(Compare, PredictsTheErrorFromTheVariances) {
    const Comparison result = compare(simulate(1), exact());
    EXPECT_NEAR(*result.noise_mse / result.relative_mse, 1, 0.1);
}

TEST(Compare, FindsABiasFarBelowOnePixelsNoise) {
    const Picture image = simulate(1, {256}, brighter_by(0.007));  // each pixel's noise is 6%
    for (const Picture& reference : {simulate(2, {256}), exact(), bare(simulate(2, {256}))}) {
        const Comparison result = compare(image, reference);
        EXPECT_EQ(result.verdict, Verdict::bias) << result.explanation;
        EXPECT_FALSE(result.region);
        EXPECT_THAT(result.explanation, AllOf(HasSubstr("is 0."), HasSubstr("% brighter than")));
    }
}

TEST(Compare, FindsBiasAmongFireflies) {
    const Noise noise{64, 1e-3};
    EXPECT_EQ(compare(simulate(1, noise, brighter_by(-0.08)), simulate(2, noise)).verdict, Verdict::bias);
    // Clamping removes their light, and leaves an image that looks converged.
    EXPECT_EQ(compare(simulate(1, {64}, brighter_by(-0.2)), simulate(2, noise)).verdict, Verdict::bias);
}

TEST(Compare, FindsAndPlacesALocalBias) {
    const auto patched = [](int x, int y) { return truth(x, y) * (x >= 35 && x < 51 && y >= 62 && y < 78 ? 0.93 : 1); };
    const Comparison result = compare(simulate(1, {256}, patched), simulate(2, {256}));
    ASSERT_EQ(result.verdict, Verdict::bias);
    ASSERT_TRUE(result.region);
    EXPECT_EQ(*result.region, (PixelRegion{{32, 64}, {48, 80}}));
    EXPECT_THAT(result.explanation, AllOf(HasSubstr("from pixel 32,64 to 47,79"), HasSubstr("darker")));
}

TEST(Compare, FindsAShiftThatLeavesEveryMeanAlone) {
    const auto stripes = [](int shift) {
        return [shift](int x, int /*y*/) { return (x + shift) % 4 < 2 ? 1.1 : 0.9; };
    };
    const Picture image = simulate(1, {256}, stripes(1)), reference = simulate(2, {256}, stripes(0));
    const Comparison result = compare(image, reference);
    EXPECT_EQ(result.verdict, Verdict::bias);
    EXPECT_THAT(result.explanation, HasSubstr("fine detail"));
    EXPECT_EQ(compare(image, bare(reference)).verdict, Verdict::undecided);
}

TEST(Compare, AClampedLampOfAFewPixelsIsNotNoise) {
    const auto with_lamp = [](double radiance) {
        return [radiance](int x, int y) { return y == 60 && x >= 40 && x < 44 ? radiance : truth(x, y); };
    };
    const Picture reference = simulate(1, {.samples = 256}, with_lamp(2000));
    const Comparison result = compare(simulate(2, {.samples = 256}, with_lamp(1)), reference);
    EXPECT_EQ(result.verdict, Verdict::undecided);
    EXPECT_THAT(result.explanation, HasSubstr("A few pixels"));
    EXPECT_EQ(compare(simulate(2, {.samples = 256}, with_lamp(2000)), reference).verdict, Verdict::noise);
}

TEST(Compare, AnotherProgramsFloatsAreTakenAtTheirWord) {
    const Scratch folder;
    const auto through_file = [&](float value) {
        write_image(folder.path() / "plain.exr", FloatImage({8, 8}, {value, value, value, 1}));
        return read_picture(folder.path() / "plain.exr");
    };
    EXPECT_NE(compare(through_file(0.30027f), through_file(0.3f)).verdict, Verdict::identical);
    EXPECT_EQ(compare(through_file(0.300048828125f), through_file(0.3f)).verdict, Verdict::identical);  // 0.3 as a half
}

TEST(Compare, SaysWhatItCannotKnow) {
    const Picture a = simulate(1), b = simulate(2);
    const Comparison one = compare(a, bare(b)), neither = compare(bare(a), bare(b));
    EXPECT_EQ(one.verdict, Verdict::undecided);
    EXPECT_THAT(one.explanation, HasSubstr("the reference's is not known"));
    EXPECT_EQ(neither.verdict, Verdict::undecided);
    EXPECT_THAT(neither.explanation, HasSubstr("neither image knows its variance"));
}

class CompareRenders : public testing::Test {
protected:
    CompareRenders() { job.settings.resolution = {64, 64}; }

    /// By way of a file.
    Picture render(uint64_t seed, uint32_t samples, const char* name = "a.exr") {
        job.settings.seed = seed;
        save(scratch / name, job.render(samples).accumulation, job.recipe);
        return read_picture(scratch / name);
    }

    void brighten(float factor) { job.scene.environment->radiance *= factor; }

    const Scratch scratch;
    Job job = load_job(copy_project(scratch / "project"));
};

TEST_F(CompareRenders, SeedsAndSamplersDifferByNoise) {
    job = load_job({});
    job.settings.resolution = {64, 48};
    const Picture reference = render(0, 128);
    EXPECT_EQ(compare(render(1, 2), reference).verdict, Verdict::noise);
    EXPECT_EQ(compare(reference, render(2, 15)).verdict, Verdict::noise);
    job.settings.sampler = SamplerKind::philox;
    job.recipe.layers = {FilmLayer::variance};
    EXPECT_EQ(compare(render(3, 16), reference).verdict, Verdict::noise);

    job.settings.sampler = SamplerKind::sobol;
    const Comparison snapshot = compare(render(0, 16), reference);
    EXPECT_EQ(snapshot.verdict, Verdict::noise);
    EXPECT_THAT(snapshot.notes, Contains(HasSubstr("share some samples")));
}

TEST_F(CompareRenders, ABounceLimitAndAFilterAreBias) {
    const Picture reference = render(0, 160);
    job.settings.filter = PixelFilter::box;
    EXPECT_EQ(compare(render(1, 160), reference).verdict, Verdict::bias);
    job.settings.filter = PixelFilter::gaussian;
    job.settings.max_bounces = 1;
    const Comparison result = compare(render(1, 64), reference);
    EXPECT_EQ(result.verdict, Verdict::bias);
    EXPECT_THAT(result.explanation, HasSubstr("darker"));
    EXPECT_GT(result.brightness_ratio, 0.95);
}

TEST_F(CompareRenders, TheSameSamplesShowABiasThatOthersHide) {
    job.settings.sampler = SamplerKind::philox;
    const Picture reference = render(0, 4);
    EXPECT_EQ(compare(render(0, 4), reference).verdict, Verdict::identical);
    brighten(1.002f);
    EXPECT_EQ(compare(render(1, 4), reference).verdict, Verdict::noise);
    const Comparison paired = compare(render(0, 4), reference);
    EXPECT_EQ(paired.verdict, Verdict::bias);
    EXPECT_THAT(paired.explanation, HasSubstr("0.2% brighter"));
}

TEST_F(CompareRenders, RoundingInAFileIsNotBias) {
    const Picture reference = render(0, 4);
    EXPECT_EQ(compare(render(0, 4, "a.pfm"), reference).verdict, Verdict::identical);
    EXPECT_NE(compare(render(0, 4, "a.hdr"), reference).verdict, Verdict::bias);
    EXPECT_THAT(compare(render(0, 4, "a.png"), reference).notes, Contains(HasSubstr("tone curve")));
}

TEST_F(CompareRenders, ALargerImageIsAveragedDown) {
    job.settings.filter = PixelFilter::box;
    const Picture large = render(0, 16);
    job.settings.resolution /= 2;
    const Comparison result = compare(large, render(1, 16));
    EXPECT_EQ(result.size, glm::ivec2(32));
    EXPECT_EQ(result.verdict, Verdict::noise);
    EXPECT_NEAR(result.brightness_ratio, 1, 0.01);
}

TEST_F(CompareRenders, PbrtsVarianceLayerIsUsed) {
    const std::vector<float> variance(4, 8.0f);
    write_image(scratch / "pbrt.exr", FloatImage({2, 2}, glm::vec4(1)), {},
                {.channels = {{"Variance.R", variance}, {"Variance.G", variance}, {"Variance.B", variance}},
                 .attributes = {{"samplesPerPixel", 16}}});
    EXPECT_EQ(read_picture(scratch / "pbrt.exr").variance.pixels, std::vector(4, glm::vec3(0.5f)));
}

}  // namespace
}  // namespace tintype::test
