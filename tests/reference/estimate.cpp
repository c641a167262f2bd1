#include "estimate.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "image/read_image.h"
#include "render/renderer.h"

namespace tintype::test {
namespace {

constexpr uint32_t samples_per_batch = 32;

/// Both renderers round to float, offset their rays and read tables, so even a pixel with no noise is uncertain by
/// about this share of its value.
constexpr double precision = 3e-4;

double square(double x) { return x * x; }

/// Welch's t, as the normal deviate that is as unlikely (Wallace 1959): the variances are themselves estimates.
double z_score(double ours, double our_variance, double theirs, double their_variance) {
    const double variance = our_variance + their_variance + square(precision * theirs) + square(1e-6);
    const double t_squared = square(ours - theirs) / variance;
    const double freedom =
        (batch_count - 1) / (square(our_variance / variance) + square(their_variance / variance) + 1e-9);
    return (8 * freedom + 1) / (8 * freedom + 3) * std::sqrt(freedom * std::log1p(t_squared / freedom));
}

}  // namespace

Estimate read_estimate(const std::filesystem::path& file) {
    const FloatImage halves = to_float(read_image(file), false);
    const glm::ivec2 size(halves.size.x, halves.size.y / 2);
    Estimate estimate{Raster<glm::dvec3>(size), Raster<glm::dvec3>(size)};
    const size_t count = estimate.mean.pixels.size();
    for (size_t i = 0; i < count; ++i) {
        estimate.mean.pixels[i] = halves.pixels[i];
        estimate.variance.pixels[i] = halves.pixels[count + i];
    }
    return estimate;
}

Estimate render_estimate(const Scene& scene, const DeviceInfo& device) {
    RenderSettings settings{.camera = scene.cameras.at(0),
                            .resolution = scene.hints->resolution,
                            .max_bounces = scene.hints->max_bounces,
                            .filter = scene.hints->filter,
                            .repair_normals = scene.hints->repair_normals};
    Estimate estimate{Raster<glm::dvec3>(settings.resolution), Raster<glm::dvec3>(settings.resolution)};
    Renderer renderer(scene, device);
    for (int batch = 1; batch <= batch_count; ++batch) {
        settings.seed = batch;
        renderer.restart(settings);
        while (renderer.progress().samples < samples_per_batch) renderer.advance(samples_per_batch);

        const FloatImage image = average(renderer.accumulation());
        for (size_t i = 0; i < image.pixels.size(); ++i) {  // Welford's update
            const glm::dvec3 value = image.pixels[i], surprise = value - estimate.mean.pixels[i];
            estimate.mean.pixels[i] += surprise / static_cast<double>(batch);
            estimate.variance.pixels[i] += surprise * (value - estimate.mean.pixels[i]);
        }
    }
    for (glm::dvec3& variance : estimate.variance.pixels) variance /= batch_count * (batch_count - 1);
    return estimate;
}

Estimate in_blocks(const Estimate& estimate, int side) {
    const glm::ivec2 size = estimate.mean.size / side;
    const double share = 1.0 / (side * side);
    Estimate blocks{Raster<glm::dvec3>(size), Raster<glm::dvec3>(size)};
    for (int y = 0; y < size.y * side; ++y) {
        for (int x = 0; x < size.x * side; ++x) {
            blocks.mean.at(x / side, y / side) += share * estimate.mean.at(x, y);
            blocks.variance.at(x / side, y / side) += share * share * estimate.variance.at(x, y);
        }
    }
    return blocks;
}

Agreement test_agreement(const Estimate& ours, const Estimate& theirs, int side) {
    const Estimate a = in_blocks(ours, side), b = in_blocks(theirs, side);
    Agreement agreement;
    double largest = -1;
    for (size_t i = 0; i < a.mean.pixels.size(); ++i) {
        for (int channel = 0; channel < 3; ++channel) {
            const double our = a.mean.pixels[i][channel], their = b.mean.pixels[i][channel];
            const double z = z_score(our, a.variance.pixels[i][channel], their, b.variance.pixels[i][channel]);
            if (z <= largest) continue;
            largest = std::isnan(z) ? INFINITY : z;
            agreement.worst =
                fmt::format("z = {:.2f} in the {}x{} block at ({}, {}): {} is {:.5f} against {:.5f}", z, side, side,
                            i % a.mean.size.x * side, i / a.mean.size.x * side, "RGB"[channel], our, their);
        }
    }
    const double tests = 3.0 * a.mean.pixels.size();
    agreement.p_value = -std::expm1(tests * std::log1p(-std::erfc(largest / std::numbers::sqrt2)));
    return agreement;
}

double sidak_level(double level, double tests) { return -std::expm1(std::log1p(-level) / tests); }

}  // namespace tintype::test
