#include "render/guiding/trial.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "kernel/film/color.h"
#include "render/pilot_pixels.h"

namespace tintype {
namespace {

using namespace kernel;

/// The luminances of a pixel's even and odd samples, which are independent.
struct Halves {
    std::array<double, 2> means{};

    explicit Halves(std::span<const Aligned4> results) {
        for (uint32_t i = 0; i < Trial::samples; ++i) {
            if (is_kept(results[i].value)) means[i % 2] += luminance(results[i].value) * (2.0 / Trial::samples);
        }
    }

    double mean() const { return (means[0] + means[1]) / 2; }
    double variance_of_mean() const { return std::pow(means[0] - mean(), 2); }
};

/// Its own colour is all that is known of a pixel's brightness, which is taken to be `darkest` at least.
Trial::Pixel measure_pixel(uint32_t number, std::span<const Aligned4> results, double darkest) {
    constexpr float camera_ray = 0.4f;  // in vertices, which NoteDirectLight has added to each alpha
    std::array<glm::dvec3, 2> halves{};
    float work = 0;
    for (uint32_t i = 0; i < Trial::samples; ++i) {
        const vec4 result = is_kept(results[i].value) ? results[i].value : vec4(0);
        halves[i % 2] += glm::dvec3(result) * (2.0 / Trial::samples);
        work += camera_ray + greater(0, result.w - 1);
    }
    const glm::dvec3 mean = (halves[0] + halves[1]) / 2.0, error = halves[0] - mean;
    return {number, static_cast<float>(glm::dot(error, error / (mean * mean + darkest * darkest))), work};
}

/// The brightness of each part of the image. A pixel's own value depends too much on its luck.
class Tiles {
public:
    explicit Tiles(glm::uvec2 size) : size_(size) {}

    void add(uint32_t pixel, double value) { sums_[tile_of(pixel)] += glm::dvec2(value, 1); }
    double level_at(uint32_t pixel) const { return sums_[tile_of(pixel)].x / sums_[tile_of(pixel)].y; }

private:
    static constexpr uint32_t across = 8;

    uint32_t tile_of(uint32_t pixel) const {
        const glm::uvec2 tile = glm::uvec2(pixel % size_.x, pixel / size_.x) * across / size_;
        return tile.y * across + tile.x;
    }

    glm::uvec2 size_;
    std::array<glm::dvec2, across * across> sums_{};
};

}  // namespace

Gain pooled(const Gain& a, const Gain& b) {
    const auto tells = [](const Gain& gain) { return std::isnormal(gain.factor) && gain.doubt > 0; };
    if (!tells(a) || !tells(b)) return tells(a) ? a : b;
    const double both = std::hypot(a.doubt, b.doubt), share = std::pow(b.doubt / both, 2);
    return {std::pow(a.factor, share) * std::pow(b.factor, 1 - share), a.doubt * b.doubt / both, a.paths + b.paths};
}

Trial measure_trial(std::span<const ListedPixel> pixels, std::span<const Aligned4> results, glm::uvec2 size,
                    const Tally& tally, uint32_t paths) {
    constexpr double shadow_ray = 0.4;  // in units of the work
    constexpr double brightest = 16;    // that a pixel counts for in its tile, over the image's mean
    constexpr double noisiest = 30;     // relative variance that a pixel counts for

    std::vector<Halves> halves;
    std::vector<double> values(pixels.size());
    for (size_t i = 0; i < pixels.size(); ++i)
        values[i] = halves.emplace_back(results.subspan(i * Trial::samples)).mean();
    const auto rays = static_cast<double>(tally.closest_hit_rays), shadow_rays = static_cast<double>(tally.shadow_rays);
    Trial trial{.mean = typical_mean(values), .work = (rays + shadow_ray * shadow_rays) / paths};
    // What is lit may be too small a part of the image to be typical.
    if (trial.mean == 0) trial.mean = std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
    if (!(trial.mean > 0)) return trial;

    Tiles tiles(size);
    for (size_t i = 0; i < pixels.size(); ++i) tiles.add(pixels[i].pixel, std::min(values[i], brightest * trial.mean));
    double squares = 0;
    for (size_t i = 0; i < pixels.size(); ++i) {
        const double level = std::max(tiles.level_at(pixels[i].pixel), std::ranges::min(halves[i].means));
        const double scale = level * level + std::pow(darkest_level * trial.mean, 2);
        const double own = std::min(noisiest, halves[i].variance_of_mean() / scale);
        trial.variance += own;
        squares += own * own;
        trial.pixels.push_back(
            measure_pixel(pixels[i].pixel, results.subspan(i * Trial::samples), darkest_level * trial.mean));
    }
    if (squares > 0) trial.doubt = std::sqrt(squares) / trial.variance;
    trial.variance *= Trial::samples / static_cast<double>(pixels.size());
    return trial;
}

}  // namespace tintype
