#pragma once

#include <filesystem>
#include <glm/vec3.hpp>
#include <string>

#include "render/choose_device.h"
#include "scene/scene.h"

namespace tintype::test {

/// Independent renders behind each Estimate. regenerate.py has the same number.
inline constexpr int batch_count = 32;

/// A Monte Carlo image that knows its own noise.
struct Estimate {
    Raster<glm::dvec3> mean;
    Raster<glm::dvec3> variance;  // of the mean
};

/// As regenerate.py writes it: the mean above the variance.
Estimate read_estimate(const std::filesystem::path& file);

/// Through the scene's first camera, with the settings that it asks for.
Estimate render_estimate(const Scene& scene, const DeviceInfo& device);

/// Averaged over square blocks of `side` pixels.
Estimate in_blocks(const Estimate& estimate, int side);

struct Agreement {
    double p_value = 1;  // the chance that two renders of one scene would disagree as much, anywhere
    std::string worst;   // the block that disagrees most, and both its values
};

/// A z-test on each colour channel of each block of `side` pixels, combined by Šidák's correction.
Agreement test_agreement(const Estimate& ours, const Estimate& theirs, int side);

/// The level at which each of `tests` must be made for all of them together to be at `level`.
double sidak_level(double level, double tests);

}  // namespace tintype::test
