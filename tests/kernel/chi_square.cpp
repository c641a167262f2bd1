#include "chi_square.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "kernel/math.h"

namespace tintype::test {
namespace {

constexpr double pi = std::numbers::pi;

/// Wilson and Hilferty's normal approximation to the upper tail.
double chi_square_tail(double statistic, int freedom) {
    const double variance = 2.0 / (9 * freedom);
    return std::erfc((std::cbrt(statistic / freedom) - (1 - variance)) / std::sqrt(2 * variance)) / 2;
}

double integrate_cell(int band, int sector, int steps, const std::function<float(glm::vec3)>& pdf) {
    const double height = pi / SphereHistogram::bands / steps, width = 2 * pi / SphereHistogram::sectors / steps;
    double sum = 0;
    for (int i = 0; i < steps; ++i) {
        const double theta = (band * steps + i + 0.5) * height, sine = std::sin(theta), cosine = std::cos(theta);
        for (int j = 0; j < steps; ++j) {
            const double phi = (sector * steps + j + 0.5) * width - pi;
            sum += pdf(glm::vec3(sine * std::cos(phi), sine * std::sin(phi), cosine)) * sine;
        }
    }
    return sum * height * width;
}

}  // namespace

SphereHistogram histogram_directions(const std::function<glm::vec3(glm::vec3)>& draw) {
    std::mt19937 generator(7);
    const auto uniform = [&] { return kernel::unit_float(generator()); };
    const auto cell = [](double share, int cells) { return std::clamp(static_cast<int>(share * cells), 0, cells - 1); };
    SphereHistogram seen;
    for (int i = 0; i < SphereHistogram::samples; ++i) {
        const glm::dvec3 direction = draw({uniform(), uniform(), uniform()});
        if (direction == glm::dvec3(0)) continue;
        const int band = cell(std::acos(std::clamp(direction.z, -1.0, 1.0)) / pi, SphereHistogram::bands);
        const int sector = cell(std::atan2(direction.y, direction.x) / (2 * pi) + 0.5, SphereHistogram::sectors);
        ++seen.counts[band * SphereHistogram::sectors + sector];
    }
    return seen;
}

double chi_square_p_value(const SphereHistogram& seen, const std::function<float(glm::vec3)>& pdf) {
    std::vector<double> counts = seen.counts, expected;
    for (int band = 0; band < SphereHistogram::bands; ++band) {
        for (int sector = 0; sector < SphereHistogram::sectors; ++sector) {
            // The integral's error must stay below the count's noise, which takes more points where there are many.
            const double count = counts[expected.size()];
            const int steps = count > 500 ? 96 : count > 0 ? 24 : 8;
            expected.push_back(integrate_cell(band, sector, steps, pdf) * SphereHistogram::samples);
        }
    }
    const double lost = SphereHistogram::samples - std::accumulate(counts.begin(), counts.end(), 0.0);
    if (lost > 1000) {
        counts.push_back(lost);
        expected.push_back(
            std::max(0.0, SphereHistogram::samples - std::accumulate(expected.begin(), expected.end(), 0.0)));
    }
    return chi_square_p_value(counts, expected);
}

double chi_square_p_value(const std::vector<double>& seen, const std::vector<double>& expected) {
    constexpr double least_expected = 5;
    double statistic = 0, pooled_seen = 0, pooled_expected = 0;
    int cells = 0;
    for (size_t i = 0; i < seen.size(); ++i) {
        if (expected[i] < least_expected) {
            pooled_seen += seen[i];
            pooled_expected += expected[i];
        } else {
            statistic += (seen[i] - expected[i]) * (seen[i] - expected[i]) / expected[i];
            ++cells;
        }
    }
    statistic +=
        (pooled_seen - pooled_expected) * (pooled_seen - pooled_expected) / std::max(least_expected, pooled_expected);
    return chi_square_tail(statistic, std::max(cells, 1));
}

}  // namespace tintype::test
