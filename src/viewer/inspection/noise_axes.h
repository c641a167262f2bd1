#pragma once

#include <optional>
#include <vector>

#include "session/noise_forecast.h"
#include "viewer/inspection/color_scale.h"

namespace tintype::viewer {

/// A plot of noise against time. Both are logarithmic, so that converging is a straight line.
struct NoiseAxes {
    ColorScale seconds, percent;  // for their mapping alone
    std::vector<Tick> time_ticks, noise_ticks;
    std::vector<NoiseReading> points;
    std::optional<NoiseReading> arrival;  // at a target that is yet to be reached
};

/// Unset until there is a reading with any noise.
std::optional<NoiseAxes> noise_axes(const NoiseForecast& forecast, std::optional<double> target_percent);

}  // namespace tintype::viewer
