#pragma once

#include <cstdint>
#include <functional>
#include <glm/vec3.hpp>
#include <vector>

namespace tintype::test {

/// How often a sampler's directions fell in each cell of a grid in latitude and longitude about +z.
struct SphereHistogram {
    static constexpr int bands = 24, sectors = 32, samples = 200'000;

    std::vector<double> counts = std::vector<double>(bands * sectors);
};

/// `draw` takes three uniform numbers, and returns zero for a sample that is lost.
SphereHistogram histogram_directions(const std::function<glm::vec3(glm::vec3)>& draw);

/// Pearson's test of the counts, the lost samples included, against a density per steradian.
double chi_square_p_value(const SphereHistogram& seen, const std::function<float(glm::vec3)>& pdf);

/// The same for counts in any cells. Those that expect too few are pooled.
double chi_square_p_value(const std::vector<double>& seen, const std::vector<double>& expected);

/// Holds false alarms to 1% across up to 100 tests (Sidak).
inline constexpr double significance = 1.005e-4;

}  // namespace tintype::test
