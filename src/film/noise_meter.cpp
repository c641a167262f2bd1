#include "film/noise_meter.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "kernel/stages/array_stages.h"

namespace tintype {
namespace {

using namespace kernel;

/// One pixel in this many, the worst, is left out, or a few fireflies would be all that the figure showed. The
/// difference of two renders, which the figure predicts, holds twice the fireflies and is trimmed by a thousandth.
constexpr uint32_t pixels_per_outlier = 2000;

/// But what is left out may hold only this share of the image's light. Beyond that, fireflies are the picture.
constexpr double most_light_left_out = 0.01;

struct Outlier {
    float variance;  // relative
    double light;    // its standard error as a luminance, which is about what a firefly adds
};

double light_of(const std::vector<BlockLevel>& levels) {
    double light = 0;
    for (const BlockLevel& block : levels) light += static_cast<double>(luminance(block.color)) * block.pixels;
    return light;
}

uint32_t count_blocks(const FilmView& film) { return blocks_across(film.size).x * blocks_across(film.size).y; }

}  // namespace

NoiseScale NoiseMeter::scale_of(const FilmView& film) { return scale_from(level(film)); }

std::optional<Noise> NoiseMeter::read(const FilmView& film) {
    const std::vector<BlockLevel> levels = level(film);
    uint32_t measurable = 0;
    for (const BlockLevel& block : levels) measurable += block.measurable;
    if (2 * measurable <= film.size.x * film.size.y) return std::nullopt;
    return Noise{100 * std::sqrt(trim(film, levels).mean), 100 * std::sqrt(squared_blur(film, scale_from(levels)))};
}

std::vector<BlockSurvey> NoiseMeter::survey(const FilmView& film) {
    const std::vector<BlockLevel> levels = level(film);
    const NoiseScale scale = scale_from(levels);
    const std::vector<BlockNoise> noise = measure(film, scale, trim(film, levels).ceiling);
    std::vector<BlockSurvey> blocks(levels.size());
    for (size_t i = 0; i < blocks.size(); ++i) {
        blocks[i] = {levels[i].pixels, levels[i].samples, noise[i].sum / static_cast<float>(levels[i].pixels)};
    }
    return blocks;
}

std::vector<BlockLevel> NoiseMeter::level(const FilmView& film) {
    const uint32_t blocks = count_blocks(film);
    device_.launch(LevelBlocks{film, levels_.resize(blocks)}, blocks);
    return levels_.download();
}

NoiseScale NoiseMeter::scale_from(const std::vector<BlockLevel>& levels) const {
    double pixels = 0;
    for (const BlockLevel& block : levels) pixels += block.pixels;
    const double mean = light_of(levels) / pixels;
    return {levels_.data(), mean > 0 ? 0.01 * mean * mean : 1};
}

std::vector<BlockNoise> NoiseMeter::measure(const FilmView& film, NoiseScale scale, float ceiling) {
    const uint32_t blocks = count_blocks(film);
    device_.launch(MeasureBlocks{film, scale, ceiling, noise_.resize(blocks)}, blocks);
    return noise_.download();
}

double NoiseMeter::squared_blur(const FilmView& film, NoiseScale scale) {
    if (!film.has(FilmSum::blur)) return 0;
    const uint32_t blocks = count_blocks(film);
    device_.launch(MeasureBlur{film, scale, blurs_.resize(blocks)}, blocks);
    const std::vector<float> sums = blurs_.download();
    return std::max(0.0, std::accumulate(sums.begin(), sums.end(), 0.0)) / (film.size.x * film.size.y);
}

// The k worst pixels are all in the k blocks whose own worst pixels are worst, so only those are read pixel by pixel.
NoiseMeter::Trimmed NoiseMeter::trim(const FilmView& film, const std::vector<BlockLevel>& levels) {
    const NoiseScale scale = scale_from(levels);
    const std::vector<BlockNoise> noise = measure(film, scale, far_away);
    const uint32_t pixels = film.size.x * film.size.y, outliers = pixels / pixels_per_outlier;
    std::vector<uint32_t> order(noise.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::nth_element(order, order.begin() + outliers, std::greater(),
                             [&](uint32_t block) { return noise[block].greatest; });
    double sum = 0;
    for (const uint32_t block : std::span(order).subspan(outliers)) sum += noise[block].sum;
    if (outliers == 0) return {sum / pixels, far_away};

    const uint32_t listed = outliers * ListVariances::per_block;
    device_.launch(
        ListVariances{film, scale, chosen_.upload(std::span(order).first(outliers)), variances_.resize(listed)},
        outliers);
    std::vector<Outlier> worst;
    for (const float variance : variances_.download()) {
        const double level = luminance(levels[order[worst.size() / ListVariances::per_block]].color);
        worst.push_back({variance, std::sqrt(variance * (level * level + scale.floor))});
    }
    std::ranges::nth_element(worst, worst.begin() + outliers, std::greater(), &Outlier::variance);
    for (const Outlier& pixel : std::span(worst).subspan(outliers)) sum += pixel.variance;
    worst.resize(outliers);
    std::ranges::sort(worst, {}, &Outlier::variance);

    double allowance = most_light_left_out * light_of(levels);
    uint32_t counted = pixels - outliers;
    for (const Outlier& pixel : worst) {
        allowance -= pixel.light;
        if (allowance >= 0) continue;
        sum += pixel.variance;
        ++counted;
    }
    return {sum / counted, worst.front().variance};
}

}  // namespace tintype
