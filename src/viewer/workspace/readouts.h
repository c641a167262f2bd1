#pragma once

#include <string>

#include "session/noise_forecast.h"
#include "viewer/workspace/viewer_state.h"

// The state in words and figures.

namespace tintype::viewer {

/// Names something that is biased or for the display only, for as long as it is in effect.
struct Badge {
    std::string text, tip;
};

/// "box.toml - 1280x720 - 64 spp (paused) - Tintype", with the figures of the picture on show.
std::string window_title(const ViewerState& state, const RenderStatus& status, const FilmStatus& shown);

/// "12%", "3.4%", "0.56%".
std::string format_noise(double percent);

/// The samples, the noise and the time.
std::string progress_summary(const FilmStatus& film);

struct Estimate {
    double seconds_left = 0;
    double done = 0;  // from 0 to 1
};

/// Towards the limit that will be reached first. Unset without one, or while it is too soon to tell.
std::optional<Estimate> estimate_for(const StopLimits& limits, const FilmStatus& film, const NoiseForecast& forecast);

/// For the settings that bias the render.
std::vector<Badge> badges_of(const ViewerState& state);

}  // namespace tintype::viewer
