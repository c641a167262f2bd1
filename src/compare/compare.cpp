#include "compare/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

#include "compare/bias.h"
#include "core/error.h"
#include "core/files.h"
#include "image/write_image.h"

namespace tintype {
namespace {

/// Keeps relative errors finite in the dark.
constexpr double dark_level = 0.01;

double luminance(glm::dvec3 color) { return glm::dot(color, {0.2126, 0.7152, 0.0722}); }
glm::dvec3 over_square(glm::dvec3 value, glm::dvec3 reference) { return value / (reference * reference + dark_level); }

/// Sums squares of `factor` pixels a side, and multiplies by `scale`.
template <class Pixel>
Raster<Pixel> summed(const Raster<Pixel>& fine, int factor, float scale) {
    Raster<Pixel> coarse(fine.size / factor, Pixel(0));
    for (int y = 0; y < fine.size.y; ++y) {
        for (int x = 0; x < fine.size.x; ++x) coarse.at(x / factor, y / factor) += fine.at(x, y) * scale;
    }
    return coarse;
}

Picture averaged_down(const Picture& fine, int factor) {
    const auto area = static_cast<float>(factor) * factor;
    return {.image = summed(fine.image, factor, 1 / area),
            .variance = summed(fine.variance, factor, 1 / (area * area)),
            .samples = fine.samples * area,
            .precision = fine.precision,
            .linear = fine.linear,
            .foreground = summed(fine.foreground, factor, 1 / area),
            .backing = fine.backing,
            .look = fine.look,
            .resized = true,
            .developed = fine.developed};
}

/// By how much each has to be averaged down. At least one of the two is 1.
std::pair<int, int> factors_to_one_size(const Picture& image, const Picture& reference) {
    const glm::ivec2 ours = image.image.size, theirs = reference.image.size;
    if (image.image.pixels.empty() || reference.image.pixels.empty()) throw Error({"", "an image has no pixels", ""});
    if (const int factor = ours.x / theirs.x; ours == theirs * factor) return {factor, 1};
    if (const int factor = theirs.x / ours.x; theirs == ours * factor) return {1, factor};
    throw Error({"",
                 fmt::format("the images have different sizes, {}x{} and {}x{}", ours.x, ours.y, theirs.x, theirs.y),
                 "render them at the same --resolution, or one at a whole multiple of the other's"});
}

/// Calls `action` with the two at one size.
auto at_one_size(const Picture& image, const Picture& reference, const auto& action) {
    const auto [ours, theirs] = factors_to_one_size(image, reference);
    if (ours > 1) return action(averaged_down(image, ours), reference);
    if (theirs > 1) return action(image, averaged_down(reference, theirs));
    return action(image, reference);
}

/// The figures, and a verdict of `identical` where that is so.
Comparison measure(const Picture& image, const Picture& reference) {
    const bool paired = are_paired(image, reference);
    const double precision = std::max(image.precision, reference.precision);
    Comparison result{.size = image.image.size, .verdict = Verdict::identical};
    double our_light = 0, their_light = 0, predicted = 0;
    for (size_t i = 0; i < image.image.pixels.size(); ++i) {
        if (!is_usable(image, i) || !is_usable(reference, i)) {
            ++result.skipped_pixels;
            continue;
        }
        const glm::dvec3 ours(image.image.pixels[i]), theirs(reference.image.pixels[i]), difference = ours - theirs;
        result.relative_mse += mean_of(over_square(difference * difference, theirs));
        result.relative_error += std::abs(luminance(difference)) / (std::abs(luminance(theirs)) + dark_level);
        predicted += mean_of(over_square(variance_of_difference(image, reference, paired, i), theirs));
        our_light += luminance(ours);
        their_light += luminance(theirs);
        if (glm::length(difference) > precision * glm::length(theirs)) result.verdict = Verdict::undecided;
    }
    const auto pixels = static_cast<double>(image.image.pixels.size() - result.skipped_pixels);
    if (pixels == 0) throw Error({"", "no pixel is finite in both images", ""});
    result.relative_mse /= pixels;
    result.relative_error /= pixels;
    if (our_light != their_light) result.brightness_ratio = our_light / their_light;
    if (!image.variance.pixels.empty() || !reference.variance.pixels.empty()) result.noise_mse = predicted / pixels;
    return result;
}

std::string amount_of(const RegionalBias& bias) {
    const double in_channel = bias.difference[bias.channel], overall = mean_of(bias.difference);
    const bool is_cast = std::abs(in_channel - overall) > std::abs(in_channel) / 2;
    const double amount = is_cast ? in_channel : overall;
    const std::string size = amount > 999 ? "far"
                             : amount > 9 ? fmt::format("{:.0f} times", amount + 1)
                                          : fmt::format("{:.3g}%", 100 * std::abs(amount));
    const std::string colour = is_cast ? std::string(" in ") + std::array{"red", "green", "blue"}[bias.channel] : "";
    return fmt::format("{} {}{}", size, amount > 0 ? "brighter" : "darker", colour);
}

void describe_regional_bias(Comparison& result, const BiasTests& tests) {
    // A bias that is everywhere shows a little more plainly in some region by chance.
    const RegionalBias &whole = tests.whole, &plainest = tests.plainest;
    const int channel = plainest.channel;
    if (whole.p_value < false_alarm_rate / 2 && whole.difference[channel] / plainest.difference[channel] > 0.5) {
        result.explanation = fmt::format(
            "They differ by bias: a typical pixel is {} than the reference's. That counts shadows as much as lamps, "
            "which the brightness ratio does not.",
            amount_of(whole));
        return;
    }
    const PixelRegion region = *(result.region = plainest.region);
    result.explanation =
        fmt::format("They differ by bias: from pixel {},{} to {},{} the image is {} than the reference.", region.low.x,
                    region.low.y, region.high.x - 1, region.high.y - 1, amount_of(plainest));
}

/// Whether the total light differs by more than the variances allow. The tests cannot see a clamped lamp of a few
/// pixels, which this does; but a few pixels' variances are too rough to prove anything.
bool brightness_is_unexplained(const Comparison& result, const Picture& image, const Picture& reference) {
    constexpr double least_share = 0.02, standard_errors = 6;
    // Only the brighter one can say whether its extra light is fireflies.
    if ((result.brightness_ratio > 1 ? image : reference).variance.pixels.empty()) return false;
    const bool paired = are_paired(image, reference);
    double difference = 0, variance = 0;
    for (size_t i = 0; i < image.image.pixels.size(); ++i) {
        if (!is_usable(image, i) || !is_usable(reference, i)) continue;
        difference += luminance(glm::dvec3(image.image.pixels[i]) - glm::dvec3(reference.image.pixels[i]));
        variance += luminance(variance_of_difference(image, reference, paired, i));
    }
    // The one with fewer samples may have missed the fireflies that would show its noise.
    const auto [fewer, more] = std::minmax(image.samples, reference.samples);
    if (fewer > 0) variance *= more / fewer;
    return std::abs(result.brightness_ratio - 1) > least_share &&
           std::abs(difference) > standard_errors * std::sqrt(variance);
}

/// The regions and the single pixels each have half of the false alarms.
void judge(Comparison& result, const Picture& image, const Picture& reference) {
    const BiasTests tests = test_for_bias(image, reference);
    const bool ours_known = !image.variance.pixels.empty(), theirs_known = !reference.variance.pixels.empty();
    const bool pixels_tell = ours_known && theirs_known && !image.resized && !reference.resized;
    const bool has_excess = tests.excess_p_value < false_alarm_rate / 2;
    result.p_value = std::min(1.0, 2 * std::min(tests.plainest.p_value, pixels_tell ? tests.excess_p_value : 1));

    if (tests.plainest.p_value < false_alarm_rate / 2) {
        result.verdict = Verdict::bias;
        describe_regional_bias(result, tests);
    } else if (has_excess && pixels_tell) {
        result.verdict = Verdict::bias;
        result.explanation = "They differ by bias in fine detail, as they would with another filter or a slight shift.";
    } else if (brightness_is_unexplained(result, image, reference)) {
        result.explanation = fmt::format(
            "A few pixels make the image {:.3g} times as bright as the reference, which the known noise does not "
            "explain. They are too few to prove bias; the error image shows them.",
            result.brightness_ratio);
    } else if (!ours_known && !theirs_known) {
        result.explanation =
            "No region shows bias, but neither image knows its variance, so noise cannot be told from fine detail.";
    } else if (has_excess) {
        result.explanation = fmt::format("No region shows bias, but pixels differ by more than the known noise: {}.",
                                         ours_known && theirs_known ? "the resizing may explain it"
                                         : ours_known               ? "the reference's is not known"
                                                                    : "the image's is not known");
    } else {
        result.verdict = Verdict::noise;
        result.explanation = "They differ by noise: no bias is found.";
    }
}

std::vector<std::string> notes_on(const Picture& image, const Picture& reference, const Comparison& result) {
    std::vector<std::string> notes;
    if (image.resized || reference.resized) {
        notes.push_back(fmt::format("The larger was averaged down to {}x{}, so their pixel filters differ.",
                                    result.size.x, result.size.y));
    } else if (are_paired(image, reference)) {
        notes.emplace_back("They took the same samples, so the noise that they share cancels.");
    } else if (first_repeat(image.held, reference.held)) {
        notes.emplace_back("They share some samples, so they look closer than independent renders would.");
    }
    if ((!image.linear || !reference.linear) && !image.developed && !reference.developed) {
        notes.emplace_back("A file of integers was read as sRGB; any exposure or tone curve in it counts as bias.");
    }
    if (result.skipped_pixels > 0)
        notes.push_back(fmt::format("Pixels that are not finite were left out: {}.", result.skipped_pixels));
    return notes;
}

/// `shade` gives the colour for the two pictures' colours; pixels that are not finite are black.
FloatImage map_differences(const Picture& image, const Picture& reference, const auto& shade) {
    return at_one_size(image, reference, [&](const Picture& ours, const Picture& theirs) {
        FloatImage map(ours.image.size, {0, 0, 0, 1});
        for (size_t i = 0; i < map.pixels.size(); ++i) {
            if (!is_usable(ours, i) || !is_usable(theirs, i)) continue;
            const glm::dvec3 color = shade(glm::dvec3(ours.image.pixels[i]), glm::dvec3(theirs.image.pixels[i]));
            map.pixels[i] = glm::vec4(glm::min(color, 1e38), 1);
        }
        return map;
    });
}

glm::dvec3 squared_error(glm::dvec3 ours, glm::dvec3 theirs) {
    return over_square((ours - theirs) * (ours - theirs), theirs);
}

/// Linear light: the hue grows with the error, and pales as it nears 100%.
glm::dvec3 error_colour(glm::dvec3 ours, glm::dvec3 theirs) {
    const double error = std::min(std::sqrt(mean_of(squared_error(ours, theirs))), 1.0);
    const glm::dvec3 hue = luminance(ours - theirs) >= 0 ? glm::dvec3(1, 0.12, 0.04) : glm::dvec3(0.04, 0.25, 1);
    return glm::mix(hue * std::min(2 * error, 1.0), glm::dvec3(1), error * error * error);
}

}  // namespace

Comparison compare(const Picture& image, const Picture& reference) {
    return at_one_size(image, reference, [&](const Picture& ours, const Picture& theirs) {
        Comparison measured = measure(ours, theirs);
        if (measured.verdict == Verdict::identical) {
            measured.explanation = "They are the same, to the precision of their files.";
        } else {
            judge(measured, ours, theirs);
        }
        measured.notes = notes_on(ours, theirs, measured);
        return measured;
    });
}

void match_sizes(Picture& image, Picture& reference) {
    const auto [ours, theirs] = factors_to_one_size(image, reference);
    if (ours > 1) image = averaged_down(image, ours);
    if (theirs > 1) reference = averaged_down(reference, theirs);
}

FloatImage error_image(const Picture& image, const Picture& reference) {
    return map_differences(image, reference, squared_error);
}

void save_error_image(const fs::path& file, const Picture& image, const Picture& reference,
                      const AtomicFile::Guard& guard) {
    const std::string extension = lower_extension(file);
    const bool linear = extension == ".exr" || extension == ".pfm" || extension == ".hdr";
    write_image(file, linear ? error_image(image, reference) : map_differences(image, reference, error_colour),
                {.tone_map = ToneMap::srgb}, {}, guard);
}

}  // namespace tintype
