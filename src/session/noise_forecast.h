#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "render/engine.h"

namespace tintype {

struct NoiseReading {
    double seconds = 0;  // spent rendering, from any fixed start
    double samples = 0;  // Progress::mean_samples
    double percent = 0;
    bool is_blur = false;  // that was the greater error
};

inline NoiseReading reading_of(Noise noise, const Progress& progress) {
    return {progress.seconds, progress.mean_samples, noise.greater_percent(), noise.is_mostly_blur()};
}

/// Predicts when one render's noise will reach a target, from how it has fallen so far.
class NoiseForecast {
public:
    /// Readings may come at any rate. One that has no more samples than the last is ignored.
    void add(const NoiseReading& reading);

    /// The samples a pixel, in all, at which the noise will be `percent`. Unset before the first reading.
    std::optional<double> samples_for(double percent) const;

    /// From the last reading: zero if the target is met, and unset before the second reading.
    std::optional<double> seconds_left(double percent) const;

    /// The last reading, and earlier ones at least 2% apart in samples.
    const std::vector<NoiseReading>& history() const { return history_; }

private:
    std::vector<NoiseReading> history_;
};

}  // namespace tintype
