#include "render/accumulation.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/files.h"
#include "image/write_image.h"
#include "kernel/stages/film.h"

namespace tintype {
namespace {

glm::dvec4 half_mean(const kernel::FilmPixel& pixel, int half) {
    return pixel.sum[half] / std::max(1.0, static_cast<double>(pixel.count[half]));
}

/// The variance of the pixel's average, by channel.
glm::dvec3 variance_of(const kernel::FilmPixel& pixel) {
    const double even = pixel.count[0], odd = pixel.count[1];
    if (even == 0 || odd == 0) return glm::dvec3(0);
    const glm::dvec3 difference(half_mean(pixel, 0) - half_mean(pixel, 1));
    return difference * difference * (even * odd / ((even + odd) * (even + odd)));
}

ExrExtras halves_of(const Accumulation& accumulation) {
    const std::vector<kernel::FilmPixel>& film = accumulation.film.pixels;
    ExrExtras extras{.attributes = {{"tintype:samples", static_cast<int>(accumulation.samples)}}};
    for (int half = 0; half < 2; ++half) {
        const std::string layer = half == 0 ? "even." : "odd.";
        for (int channel = 0; channel < 4; ++channel) {
            std::vector<float> means(film.size());
            std::ranges::transform(film, means.begin(),
                                   [&](const auto& pixel) { return half_mean(pixel, half)[channel]; });
            extras.channels[layer + "RGBA"[channel]] = std::move(means);
        }
        std::vector<uint32_t> counts(film.size());
        std::ranges::transform(film, counts.begin(), [&](const auto& pixel) { return pixel.count[half]; });
        extras.channels[layer + "count"] = std::move(counts);
    }
    return extras;
}

}  // namespace

FloatImage average(const Accumulation& accumulation) {
    FloatImage image(accumulation.film.size);
    std::ranges::transform(accumulation.film.pixels, image.pixels.begin(), kernel::average_of);
    return image;
}

// Each pixel's variance is taken relative to the mean of its 8x8 block, which unlike the pixel's own value does not
// depend on its luck. The worst thousandth is left out, or a few fireflies would be all that the figure showed.
std::optional<double> noise_percent(const Accumulation& accumulation) {
    if (accumulation.samples < 2) return std::nullopt;
    constexpr int block = 8;
    const FloatImage image = average(accumulation);
    double mean_luminance = 0;
    for (const glm::vec4 pixel : image.pixels) mean_luminance += kernel::luminance(pixel);
    mean_luminance /= static_cast<double>(image.pixels.size());
    if (!(mean_luminance > 0)) return 0;

    Raster<glm::dvec4> blocks((image.size + block - 1) / block);  // the sum of the colours, and their number
    for (int y = 0; y < image.size.y; ++y) {
        for (int x = 0; x < image.size.x; ++x)
            blocks.at(x / block, y / block) += glm::dvec4(glm::vec3(image.at(x, y)), 1);
    }
    std::vector<float> errors;
    errors.reserve(image.pixels.size());
    for (int y = 0; y < image.size.y; ++y) {
        for (int x = 0; x < image.size.x; ++x) {
            const glm::dvec4 sum = blocks.at(x / block, y / block);
            const glm::dvec3 level = glm::dvec3(sum) / sum.w;
            errors.push_back(kernel::mean_of(variance_of(accumulation.film.at(x, y)) /
                                             (level * level + 0.01 * mean_luminance * mean_luminance)));
        }
    }
    const auto kept = errors.end() - static_cast<ptrdiff_t>(errors.size() / 1000);
    std::ranges::nth_element(errors, kept);
    return 100 * std::sqrt(std::accumulate(errors.begin(), kept, 0.0) / static_cast<double>(kept - errors.begin()));
}

void save(const Accumulation& accumulation, const std::filesystem::path& file, const Look& look) {
    write_image(file, average(accumulation), look,
                lower_extension(file) == ".exr" ? halves_of(accumulation) : ExrExtras{});
}

}  // namespace tintype
