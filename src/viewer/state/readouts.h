#pragma once

#include <string>

#include "viewer/state/viewer_state.h"

// The state in words and figures.

namespace tintype::viewer {

/// Names something that is biased or for the display only, for as long as it is in effect.
struct Badge {
    std::string text, tip;
};

/// "box.toml - 1280x720 - 64 spp (paused) - Tintype", with the figures of the picture on show.
std::string window_title(const ViewerState& state, const RenderStatus& status, const Film& shown);

/// From 0 to 1, towards the nearest limit. Unset without one.
std::optional<double> completion(const StopLimits& limits, const Film& film);

}  // namespace tintype::viewer
